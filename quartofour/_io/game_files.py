"""Records of games: the project's own game files, and Abstract Play's JSON for FOUR.

A game file keeps the players and the result in comments after the moves:

    # player 0: Ada
    # solver for player 1: level 3
    # winner: player 1
    # forfeit: no move in 1 s
"""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

from .._four import Four
from .._model.checks import quoted
from .._model.replay import play_through, replay, split_moves
from .._model.state import AnyState, Move
from .._model.words import player_name, printable
from .._phrases import Phrase
from .._quarto import Quarto
from ..errors import IllegalMoveError, InvalidPositionError, NotationError
from .parse import parse, short_notation
from .text import LINE_END, decoded

FORMAT = 1
LONGEST_GAME = 100_000
HEADER = re.compile(r"#\s*quartofour\s+game\s+(\S+)", re.IGNORECASE)
CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)  # around a game that was pasted from a chat
JSON_START = re.compile(r"^[ \t]*[{\[]", re.MULTILINE)
MOVE_WITH_COLON = re.compile(r"(?:^|\s)(?=(?:1[.)]\s+)?\w{0,2}:)")  # no position has a colon
WORDS_OF_A_START = 40
PLAYERS = player_name(0), player_name(1)
LEVELS = {f"level {level}": level for level in range(1, 6)}
OLD_WORDS = {  # as the page wrote them up to 0.3.0
    "first player": "player 0",
    "second player": "player 1",
    "solver for the first player": "solver for player 0",
    "solver for the second player": "solver for player 1",
}


class Ending(NamedTuple):
    """How a game ended before the rules ended it."""

    how: str  # "resign", "timeout", "draw", "abandoned" or "forfeit"
    winner: int | None
    cause: str = ""  # of a forfeit


@dataclass(frozen=True)
class GameRecord:
    """A game with its players and its ending. Every reader and writer of games uses this."""

    start: AnyState
    moves: Sequence[Move] = ()
    names: tuple[str, ...] = ("", "")  # player 0's first; empty if unknown
    levels: tuple[int, ...] = (0, 0)  # the solver's level on each side, or 0 for anyone else
    ending: Ending | None = None


def write_game(start: AnyState, moves: str | Iterable[Move | str | int]) -> str:
    """The text of a game file: a line each for the format, the `start` and the `moves`.

    The moves are taken and checked as in `replay`, with the same errors.
    """
    return write_record(GameRecord(start, play_through(start, moves)[1]))


def read_game(text: str | bytes) -> tuple[Quarto | Four, list[Move]]:
    """The start and the moves in `text`, a game file or the JSON that Abstract Play offers.

    Bytes may be in UTF-8, UTF-16 with its byte order mark, or Windows-1252.

    Raises:
        NotationError: If it is no game, has another format, or is over 100,000 characters long.
        InvalidPositionError, IllegalMoveError: If the start or a move breaks the rules.

    Example:
        >>> read_game("quarto :7")
        (Quarto.parse('..../..../..../.... -'), [<QuartoMove :7>])
    """
    record = read_record(text)
    assert isinstance(record.start, Quarto | Four)
    return record.start, list(record.moves)


def write_record(record: GameRecord) -> str:
    """The page's Save appends the same comments in JavaScript, as it must work with no server."""
    how, winner, cause = record.ending or ("", None, "")
    notes = [f"{PLAYERS[n]}: {name}" for n, name in enumerate(record.names) if name]
    notes += [f"solver for {PLAYERS[n]}: level {at}" for n, at in enumerate(record.levels) if at]
    if any(record.names) and (end := replay(record.start, record.moves)[-1]).is_over:
        winner = end.winner
        notes += ["a draw"] if winner is None else []
    if winner is not None:
        notes.append(f"winner: {winner_names(record.names)[winner]}")
    if how == "forfeit":
        notes.append(f"forfeit: {cause}".strip())
    lines = [
        f"# quartofour game {FORMAT}",
        short_notation(record.start),
        " ".join(map(str, record.moves)),
        *([] if how in ("", "forfeit") else [how]),
        *(f"# {printable(note)}" for note in notes),
    ]
    return "\n".join([*lines, ""])


def winner_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """What the comment "winner" calls each player: the name, if the names tell them apart."""
    return names if all(names) and names[0] != names[1] else PLAYERS


def read_record(text: str | bytes) -> GameRecord:
    """As `read_game`, but with the players and the ending."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"expected a game's text, not {type(text).__name__}")
    if len(text) > LONGEST_GAME:
        raise NotationError(f"a game has at most {LONGEST_GAME:,} characters")
    text = decoded(text) if isinstance(text, bytes) else text.removeprefix("\ufeff")
    text = CODE_FENCE.sub("", text)
    return read_download(text) if JSON_START.search(text) else read_game_file(text)


def record_of(
    start: AnyState, words: list[str], winner: int | None, forfeit: str | None = None
) -> GameRecord:
    """Play the words, which are moves and perhaps a last one such as "resign"."""
    states, moves = play_through(start, words)
    how = words[len(moves)].strip().lower() if len(moves) < len(words) else ""
    ending = None if forfeit is None else Ending("forfeit", winner, forfeit)
    if how in ("resign", "timeout") and winner is None:
        ending = Ending(how, 1 - states[-1].player)
    elif how:
        ending = Ending(how, None if how == "draw" else winner)
    return GameRecord(start, moves, ending=None if states[-1].is_over else ending)


def read_game_file(text: str) -> GameRecord:
    lines: list[tuple[int, str]] = []
    notes: dict[str, str] = {}
    for number, line in enumerate(LINE_END.split(text), 1):
        if header := HEADER.match(line.strip()):
            if header[1] != str(FORMAT):
                raise NotationError(
                    f"the game has format {header[1]:.20}, but this version reads format {FORMAT}"
                )
            if lines:
                raise NotationError(f"line {number}: a game begins, but other text came first")
        if content := line.partition("#")[0].strip():
            lines.append((number, content))
        elif ":" in line:
            key, _, value = line.partition("#")[2].partition(":")
            notes.setdefault(OLD_WORDS.get(key.strip(), key.strip()), value.strip())
    if not lines:
        raise NotationError("the game is empty; expected a position, and its moves on a new line")
    (number, first), *later = lines
    try:
        start, moves = split_start(first)
    except (NotationError, InvalidPositionError) as error:
        fault = "line {number} must be the start position: {error}"
        raise type(error)(Phrase(fault, number=number, error=error)) from None
    words = split_moves(start, "\n".join([moves, *(content for _, content in later)]))
    names = tuple(notes.get(player, "") for player in PLAYERS)
    levels = tuple(LEVELS.get(notes.get(f"solver for {player}", ""), 0) for player in PLAYERS)
    record = record_of(start, words, winner_in(notes, names), notes.get("forfeit"))
    return replace(record, names=names, levels=levels)


def winner_in(notes: dict[str, str], names: tuple[str, ...]) -> int | None:
    said = notes.get("winner", "")
    for choices, word in (winner_names(names), said), (PLAYERS, OLD_WORDS.get(said, said)):
        if word in choices:
            return choices.index(word)
    return None


def split_start(line: str) -> tuple[Quarto | Four, str]:
    """The longest position at the start of the line, and the moves that follow it."""
    position, *moves = MOVE_WITH_COLON.split(line, maxsplit=1)
    if not position:
        raise NotationError("it holds moves; put the game's name, such as quarto, before them")
    try:
        return parse(position), "".join(moves)
    except (NotationError, InvalidPositionError):
        words = line.split(maxsplit=WORDS_OF_A_START)
        for count in reversed(range(1, len(words))):
            with suppress(NotationError, InvalidPositionError):
                start = parse(" ".join(words[:count]))
                if begins_with_move(start, words[count:WORDS_OF_A_START]):
                    return start, " ".join(words[count:])
        raise


def begins_with_move(start: AnyState, words: list[str]) -> bool:
    """Whether the words begin with a move, legal or not. Other text raises `NotationError`."""
    moves = split_moves(start, " ".join(words))[:1]
    with suppress(IllegalMoveError):
        play_through(start, moves)
    return bool(moves)


# Abstract Play

BEGINNER_NAMES = {"learning game", "simplified"}  # as the site shows it, and as it stores it
STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]')
NESTING, DEEPEST = {"[": 1, "{": 1, "]": -1, "}": -1}, 50


def read_download(text: str) -> GameRecord:
    try:
        download = json.loads(shallow(text))
    except ValueError as error:
        raise NotationError(f"the game begins like JSON, but is none: {error}") from None
    match download:
        case [only]:
            download = only
        case [_, *_]:
            raise NotationError(f"the JSON is a list of {len(download)} items; expected one game")
    match download:
        case {"header": {"game": {"name": str(name)} as game} as header, "moves": list(rounds)}:
            if name.lower() != "four":
                raise NotationError(f"the record is of the game {quoted(name)}; expected Four")
            names, winner = players_in(header)
            record = record_of(start_for(game.get("variants") or []), moves_in(rounds), winner)
            return replace(record, names=names)
    raise NotationError("expected Abstract Play's record, with header.game.name and moves")


def players_in(header: dict[str, Any]) -> tuple[tuple[str, ...], int | None]:
    """The names and the winner. The moves do not tell who won, as one may resign out of turn."""
    match header.get("players"):
        case [dict(first), dict(second)]:
            results = first.get("result"), second.get("result")
            winner = 0 if results == (1, 0) else 1 if results == (0, 1) else None
            return tuple(str(player.get("name") or "") for player in (first, second)), winner
    return ("", ""), None


def shallow(text: str) -> str:
    """Refuse deep nesting, on which the recursive JSON parser would overflow a small stack."""
    steps = (NESTING.get(token, 0) for token in STRING_OR_BRACKET.findall(text))
    if max(accumulate(steps), default=0) > DEEPEST:
        raise ValueError(f"it is nested more than {DEEPEST} deep")
    return text


def start_for(variants: Any) -> Four:
    """The site has one variant, which it names in the player's language."""
    names = variants if isinstance(variants, list) else [variants]
    are_names = all(isinstance(name, str) and name.strip() for name in names)
    if not are_names or (len(names) > 1 and {name.lower() for name in names} - BEGINNER_NAMES):
        raise NotationError(
            f"unknown variants {quoted(str(variants))}; expected none, or one like 'Learning game'"
        )
    return Four.beginner() if variants else Four()


def moves_in(rounds: list[Any]) -> list[str]:
    moves = []
    for number, turns in enumerate(rounds, 1):
        for turn in turns if isinstance(turns, list) else [turns]:
            match turn:
                case str(move) | {"move": str(move)}:
                    moves.append(move)
                case None:
                    pass
                case _:
                    raise NotationError(f"round {number} holds {quoted(str(turn))}, not a move")
    return moves
