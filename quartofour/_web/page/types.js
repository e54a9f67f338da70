// What the server sends, and what the page asks of a game. Each game's folder has its own parts.

/**
 * @typedef {object} Move
 * @property {string} text Its notation.
 *
 * @typedef {object} Position
 * @property {string} game
 * @property {string} notation
 * @property {number} player
 * @property {boolean} over
 * @property {number | null} winner
 * @property {Move[]} moves The legal ones.
 * @property {object} options
 *
 * @typedef {object} Step
 * @property {Move | null} move
 * @property {Position} position After the move.
 * @property {string} record The game's file, up to here.
 * @property {Proof} [proof] Of the solver's own move.
 *
 * @typedef {{value: number | null, distance: number | null}} Proof For the player who moved.
 * @typedef {{how: string, winner: number | null, cause?: string}} Ending Off the board, as by a resignation. A forfeit has a cause.
 * @typedef {Line & {continues?: boolean, names?: string[], seats?: number[], ending?: Ending}} Reading Of some text.
 * @typedef {{board: string, options: any}} Draft A position that is being set up.
 *
 * @typedef {{start: string, moves: string[]}} Line How a request names a position.
 * @typedef {string | object} Attempt A move's notation, or its parts. It may be illegal.
 *
 * @typedef {object} Value For the player to move: 1 is a win, 0 a draw and -1 a loss.
 * @property {[number, number]} bounds The lowest and highest value that is still possible.
 * @property {number | null} distance
 * @property {boolean} [maybeSooner] Whether a win may take fewer moves than its distance.
 * @property {number | null} estimate
 *
 * @typedef {object} Analysis
 * @property {(Value & {move: string})[]} values Best first.
 * @property {Move[]} line
 * @property {boolean} [done]
 *
 * @typedef {(string | {isMover: boolean, verb: string, third: string})[]} Reason
 *   Text, with a gap for each player who is the subject of a verb. `third` is its third person.
 *
 * @typedef {object} Explanation Of a move, for its player.
 * @property {Value} before
 * @property {Value} after
 * @property {Move | null} best
 * @property {Step[]} steps Best play after the move, as far as it is proven.
 * @property {Reason} reason Why that ends the game.
 * @property {Reason} missed The same for a win at once, if the move missed one.
 *
 * @typedef {object} Study A lesson, as the address holds it.
 * @property {"why" | "learn" | "puzzle"} kind
 * @property {number} count The step on show in a refutation, or a puzzle's length.
 * @property {boolean} [isBetter] Whether Why? shows the better move's line.
 *
 * @typedef {{value: number | null, estimate: number | null}} Outlook
 *
 * @typedef {object} Judgement Of a played move, for its player.
 * @property {Outlook} before
 * @property {Outlook} after
 * @property {Move | null} better It would have kept the value, which this move is proven to lose.
 * @property {Move | null} preferred It has a far higher estimate.
 * @property {boolean} [isRough] Whether it is from a review that has not finished.
 */

/**
 * @typedef {{namespace: string, name: string, attributes: Attributes, children: (Tag | string)[]}} Tag
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes
 * @typedef {Tag | string | null | undefined | false} Child
 */

/**
 * @typedef {object} Scene What a game draws.
 * @property {string} prompt What to do next, or how the game ended.
 * @property {Child} board
 * @property {Child} tray
 *
 * @typedef {object} Host What a table or an editor may ask of the page.
 * @property {(attempt: Attempt) => void} play
 * @property {() => void} changed Draws the page again.
 * @property {(selector: string) => void} focus Moves the focus there, once the page is drawn.
 */

/**
 * @template P, M
 * @typedef {object} Turn What a table shows.
 * @property {P} position
 * @property {M | null} last The move that led here.
 * @property {P} start The game's first position.
 * @property {boolean} open Whether a person may move.
 * @property {number} viewer The player to move, or the person who waits for the solver.
 * @property {boolean} isStudied Whether it is under analysis, or in a lesson.
 * @property {boolean} showsThreats
 * @property {Map<string, Value> | null} values By move, best first.
 * @property {M | null} preview A move that is pointed at in a list.
 * @property {string[]} names The players'.
 */

/**
 * @template P, M
 * @typedef {object} Table A board to play on.
 * @property {(turn: Turn<P, M>) => Scene} draw
 * @property {boolean} isHalfMade
 * @property {() => void} reset Forgets a move that is half made.
 * @property {(key: string) => boolean} [press] Says whether the key was of use.
 */

/**
 * @typedef {object} Editor A board to set up by hand.
 * @property {(draft: Draft) => Scene} draw
 * @property {(draft: Draft) => object} parts For the server to judge.
 * @property {string} empty The text of a board with no pieces.
 * @property {boolean} isHalfMade
 * @property {() => void} reset Puts back the piece that is held.
 * @property {(key: string) => boolean} [press]
 */

/**
 * @template P, M, O
 * @typedef {object} Game
 * @property {string} title
 * @property {string} summary
 * @property {O} options The usual ones.
 * @property {(host: Host) => Table<P, M>} table
 * @property {(host: Host, change: (board: string) => void) => Editor} editor
 * @property {(position: P) => string} draftOf The text of its board, to be set up further.
 * @property {(text: string) => boolean} isDraft
 * @property {(options: O, change: (options: O) => void) => Child} optionsForm
 * @property {(options: O) => string[]} optionWords
 * @property {(move: M) => Child[]} moveLabel
 * @property {(move: M) => string} moveWords
 * @property {(move: M) => string} hintWords Part of a move.
 * @property {number} longestPuzzle The longest that is found in a few seconds.
 * @property {boolean} hasThreats
 * @property {() => Child} emblem
 * @property {() => Child} legend The pieces, for the rules.
 */

export {};
