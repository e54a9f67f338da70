"""Every sentence of an explanation is read back, and checked against the twin."""

import json
import pickle
import random
import re
from dataclasses import replace

import pytest

from quartofour import Four, IllegalMoveError, Limit, Quarto, Solver, parse

from . import strategies, twin
from .helpers import ENDLESS, WON_QUARTO, run
from .twin.four import beside
from .twin.quarto import CELL_NAMES

SOLVER = Solver()
COLOURS = {"red": "R", "green": "G", "blue": "B", "yellow": "Y"}
SHAPES = {"single": "1", "domino": "2", "L": "3L", "square": "4O"}
TRAIT = "short|tall|light|dark|round|square|solid|hollow"
NAMES = {1: "win", 0: "draw", -1: "loss"}
GAME = ":5 a3:8 c4:b b1:0 a4:3 c2:1 d1:d c1:c b3:6 b2:2 a1:a d3:e"
CHECKS, USED = {}, set()


def reads(pattern):
    return lambda check: CHECKS.setdefault(pattern, check)


def outcome_of(position, move=None):
    value, distance = twin.solve(position.play(move) if move else position)
    if move:
        value, distance = -value, distance is not None and distance + 1
    return NAMES[value] + (f" in {distance}" if value else "")


def value_of(position, move):
    return -twin.solve(position.play(move))[0]


def cells_in(text):
    return tuple(CELL_NAMES.index(name) for name in re.findall(r"\b[a-d][1-4]\b", text))


def pieces_in(text):
    return [int(digit, 16) for digit in re.findall(r"\b[0-9a-f]\b", text)]


def traits_with(position, piece, cell, line):
    return position.shared_traits(replace(position, hand=piece).board_after(cell), line)


def is_deadly(position, piece):
    given = replace(position, hand=piece)
    return any(given.completes_line(cell) for cell in range(16) if position.board[cell] is None)


def unplaced(position):
    return [piece for piece in range(16) if piece not in position.board]


def can_win_at_once(position):
    return any(position.play(move).winner is not None for move in position.legal_moves())


class Reader:
    """It follows the line that the text is about."""

    def __init__(self, position, moves):
        self.root, self.move = position, moves[0]
        self.follow(moves)

    def follow(self, moves):
        self.moves, self.positions = moves, [self.root]
        for move in moves:
            assert move in self.positions[-1].legal_moves()
            self.positions.append(self.positions[-1].play(move))
        self.end, self.accounted = self.positions[-1], set()

    def is_side(self, who, position):
        return (who == "you") == (position.player == self.root.player)

    @reads(r"(\S+) is a mistake: it turns a (.*) into a (.*)")
    def mistake(self, move, before, after):
        assert value_of(self.root, move) < twin.solve(self.root)[0]
        return (before, after) == (outcome_of(self.root), outcome_of(self.root, move))

    @reads(r"(\S+) keeps the (\w+)")
    def keeps(self, move, value):
        return NAMES[value_of(self.root, move)] == value == NAMES[twin.solve(self.root)[0]]

    @reads(r"(\S+) wins at once")
    def wins(self, move):
        self.follow([move])
        return self.end.winner == self.root.player

    @reads(r"(\S+) is a good move: it keeps a (.*)")
    def good(self, move, after):
        assert value_of(self.root, move) == twin.solve(self.root)[0] >= 0
        return after == outcome_of(self.root, move)

    @reads(r"The position is already lost, and (\S+) leads to a (.*)")
    def lost(self, move, after):
        return twin.solve(self.root)[0] == -1 and after == outcome_of(self.root, move)

    @reads(r"(\S+) (wins sooner|holds out longer), with a (.*)")
    def better(self, move, how, result):
        assert (how == "wins sooner") == result.startswith("win")
        assert result != outcome_of(self.root, self.move)
        return result == outcome_of(self.root, move) == outcome_of(self.root)

    @reads(r"The reply (\S+) (punishes it|is best)")
    def reply(self, move, effect):
        assert effect == "is best" or twin.solve(self.positions[1])[0] == 1
        return move == self.moves[1]

    @reads(r"Best play goes on with (.*)")
    def goes_on(self, moves):
        return moves.split() == self.moves[2:]

    @reads(r"The board is then full, and nobody has won")
    def draw(self):
        return self.end.placed == 16 and self.end.winner is None

    @reads(r"The last placement completed a line without a call, so (you|your opponent) claims? it")
    def claim(self, who):
        return self.end.mark == "claimed" and self.is_side(who, self.positions[-2])

    @reads(r"Piece (.) on (..) completes (.*)")
    def completes(self, piece, cell, lines):
        [cell], parts = cells_in(cell), re.split(r", and (?=[a-d][1-4])", lines)
        said = [(cells_in(part), tuple(re.findall(TRAIT, part))) for part in parts]
        assert self.positions[-2].board[cell] is None and self.end.board[cell] == int(piece, 16)
        return said == [line for line in self.end.winning_lines if cell in line[0]]

    @reads(r"(?:Here|Once (you|your opponent) places? piece (.) on (..)), (.*)")
    def threats(self, who, piece, cell, threats):
        before, after = self.positions[-3:-1]
        if who:
            assert self.is_side(who, before) and before.hand == int(piece, 16)
            assert after.board == before.board_after(*cells_in(cell))
        for part in threats.split("piece")[:-1]:
            (gap, *line), traits = cells_in(part), set(re.findall(TRAIT, part))
            assert tuple(line) in after.lines and after.board[gap] is None
            found = {p: traits_with(after, p, gap, line) for p in unplaced(after)}
            assert traits == set().union(*found.values()) != set()
            self.accounted |= {piece for piece in found if found[piece]}
        return self.accounted == {p for p in unplaced(after) if is_deadly(after, p)}

    @reads(r"Piece (.) is such a piece, but (.*) would complete no line")
    def had_a_safe_piece(self, given, safe):
        assert int(given, 16) == self.positions[-2].hand in self.accounted
        return set(pieces_in(safe)) == {*unplaced(self.positions[-2])} - self.accounted

    @reads(r"The only piece left to give, (.), is such a piece")
    @reads(r"Every piece left to give \((.*)\) has one of those traits")
    def had_none(self, pieces):
        return pieces_in(pieces) == unplaced(self.positions[-2]) == sorted(self.accounted)

    @reads(r"No other cell leaves a safe piece either")
    def nowhere(self):
        before = self.positions[-3]
        return all(can_win_at_once(before.play(move)) for move in before.legal_moves())

    @reads(r"After (\S+), (you|your opponent) ha(?:ve|s) no (move|piece left)")
    def stuck(self, move, who, what):
        assert (what == "move") == bool(hand_of(self.end))
        return move == self.moves[-1] and self.end.is_over and self.is_side(who, self.end)

    @reads(r"The (\w+) (\w+) that was just played bars its own colour and shape, and so (.*)")
    def barred(self, colour, shape, pieces):
        last = self.end.last
        said = {(COLOURS[c], SHAPES[s]) for c, s in re.findall(r"the (\w+) (\w+)", pieces)}
        self.accounted |= said
        assert (last.colour, last.shape) == (COLOURS[colour], SHAPES[shape])
        return all(last.is_like(*piece) for piece in said)

    @reads(r"The (\w+) (\w+) has no room beside the others within (.)×(.) cells")
    def no_room(self, colour, shape, *sizes):
        self.accounted.add((COLOURS[colour], SHAPES[shape]))
        return not self.end.places(SHAPES[shape]) and {*sizes} == {str(self.end.size)}

    @reads(r"Wherever the (\w+) (\w+) fits, it touches (.*)")
    def touches(self, colour, shape, likes):
        self.accounted.add((COLOURS[colour], SHAPES[shape]))
        named = re.findall(r"another (\w+)", likes)
        assert {*named} <= {colour, shape}
        like = [COLOURS[colour] * (colour in named), SHAPES[shape] * (shape in named)]
        near = beside(c for piece in self.end.pieces if piece.is_like(*like) for c in piece.cells)
        places = self.end.places(SHAPES[shape])
        return places and all(place & near for place in places)

    def read(self, paragraph):
        for sentence in re.split(r"\.(?: |$)", paragraph)[:-1]:
            [(pattern, match)] = [(p, m) for p in CHECKS if (m := re.fullmatch(p, sentence))]
            assert CHECKS[pattern](self, *match.groups()), (self.root.notation(), sentence)
            USED.add(pattern)


def hand_of(position):
    used = {(p.colour, p.shape) for p in position.pieces if p.owner == position.player}
    return {(colour, shape) for colour in "RGBY" for shape in position.shapes} - used


def check(position, move):
    why = SOLVER.explain(parse(position.notation()), move)
    moves = [move, *map(str, why.line)]
    assert why.before.verdict == outcome_of(position)
    assert why.after.verdict == outcome_of(position, move)
    for paragraph in why.text.splitlines():
        reader = Reader(position, moves)
        reader.read(paragraph)
    assert reader.moves == moves
    assert reader.end.is_over
    for later, best in zip(reader.positions[1:], moves[1:], strict=False):
        assert outcome_of(later, best) == outcome_of(later)
    if isinstance(position, twin.Four):
        assert reader.accounted == hand_of(reader.end)


def test_every_statement_holds_by_the_twin():
    generator = random.Random(1)
    positions = [
        position
        for start in strategies.QUARTO_STARTS
        for seed in range(16)
        for position in strategies.random_game(start, seed, silent=seed % 2).positions[13:-1]
    ]
    for start in twin.Four(size=3), twin.Four(size=4, shapes=("2", "3L", "4O")):
        positions += [p for s in range(4) for p in strategies.random_game(start, s).positions[2:-1]]
    positions += strategies.random_game(twin.Four(size=4, shapes=("1", "2")), 2).positions[-3:-1]
    for position in positions:
        moves = position.legal_moves()
        for move in generator.sample(moves, min(len(moves), 3)):
            check(position, move)
    assert set(CHECKS) == USED


@pytest.mark.parametrize("start", strategies.QUARTO_STARTS, ids=lambda start: start.notation())
def test_threats_and_safe_pieces(start):
    games = (strategies.random_game(start, seed, silent=True) for seed in range(15))
    for position in (position for game in games for position in game.positions[:-1]):
        state, board = parse(position.notation()), position.board
        threats = [
            (gap, line, position.shared_traits(board, [*filled, filled[0]]))
            for line in position.lines
            for gap in line
            if len(filled := [cell for cell in line if board[cell] is not None]) == 3
            and gap not in filled
            and any(traits_with(position, piece, gap, line) for piece in unplaced(position))
        ]
        assert state.threats == tuple(sorted(threats))
        assert [*state.safe_pieces] == [p for p in state.pieces_left if not is_deadly(position, p)]


def test_what_is_unproven_gets_an_estimate_and_no_reason():
    state = parse(ENDLESS)
    why = SOLVER.explain(state, state.legal_moves()[0], limit=Limit(nodes=2000))
    assert (why.line, why.after.value) == ((), None)
    assert re.fullmatch(r"The value of \S+ is not proven\. .* \d+% to win \(unproven\)\.", why.text)
    why = Solver(book=False).explain(Quarto(), ":0", limit=Limit(nodes=100))
    assert why.text == "The value of :0 is not proven."


def test_the_book_proves_a_mistake_without_a_line():
    why = SOLVER.explain(Four.beginner(), "R:a1", limit=Limit(nodes=1000))
    assert (why.before.value, why.after.value, why.after.distance) == (1, -1, None)
    assert why.text.startswith("R:a1 is a mistake: it turns a win into a loss.")
    assert why.text.endswith("The line to the end was out of reach.")


def test_an_illegal_move_is_refused():
    with pytest.raises(IllegalMoveError):
        SOLVER.explain(parse(WON_QUARTO), "c1:7")


def test_a_notebook_shows_the_text_and_two_pictures():
    why = SOLVER.explain(parse(WON_QUARTO), "b1:7")
    assert why._repr_html_().count("<svg") == 2 and why.text.splitlines()[0] in why._repr_html_()
    assert pickle.loads(pickle.dumps(why)) == why


def test_a_review_names_the_position_the_player_and_the_reply():
    *_, good, mistake, _ = SOLVER.review(Quarto(), GAME)
    assert (mistake.player, good.player, good.reply) == (0, 1, None)
    assert SOLVER.solve(mistake.state.play(mistake.move).play(mistake.reply)).value == -1


def test_the_commands():
    text = Solver().explain(parse(WON_QUARTO), "b1:7").text
    assert run("explain", WON_QUARTO, "b1:7", "--threads", 1).stdout == text + "\n"
    printed = json.loads(run("explain", WON_QUARTO, "b1:7", "--json").stdout)
    assert (printed["before"]["value"], printed["after"]["value"]) == (1, 0)
    review = run("review", "quarto", *GAME.split(), "--explain").stdout
    assert "    a1:a is a mistake: it turns a draw into a loss in 6." in review
    assert review.count("is a mistake") == review.count("  mistake: ") == 2
    assert "No other cell leaves" in run("play", WON_QUARTO, stdin="hint\n").stdout.replace(
        "\n", " "
    )
