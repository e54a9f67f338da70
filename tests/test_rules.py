"""The rules, judged by the twin and by known counts."""

import copy
import csv
import pickle
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from quartofour import (
    Four,
    IllegalMoveError,
    InvalidPositionError,
    Quarto,
    count_positions,
    divide,
    parse,
    perft,
    random_positions,
    replay,
)

from . import strategies, twin

each_game = pytest.mark.parametrize("game", ["quarto", "four"])
many = settings(max_examples=100, deadline=None)
few = settings(max_examples=20, deadline=None)

QUARTO = "..4./..../3b../.c85 2"
FOUR = "RR./Rg./.gB c3"


def names(moves):
    return {str(move) for move in moves}


def assert_agrees(state, position):
    legal = position.legal_moves()
    assert state.notation() == position.notation()
    assert names(state.legal_moves()) == set(legal)
    assert len(state.legal_moves()) == len(legal)
    assert (state.player, state.winner) == (position.player, position.winner)
    assert state.is_over is position.is_over


# Moves and play


@each_game
@many
@given(data=st.data())
def test_positions_agree_with_the_twin(game, data):
    position = data.draw(strategies.POSITIONS[game])
    assert_agrees(parse(position.notation()), position)


@each_game
@few
@given(data=st.data())
def test_every_move_leads_where_the_twin_says(game, data):
    position = data.draw(strategies.POSITIONS[game])
    state = parse(position.notation())
    for move in state.legal_moves():
        assert state.play(move).notation() == position.play(str(move)).notation()
        assert state.move(str(move)) == move
    assert state.notation() == position.notation()


@pytest.mark.parametrize(
    "start", strategies.QUARTO_STARTS + strategies.FOUR_STARTS, ids=lambda start: start.notation()
)
def test_a_whole_game_of_every_variant(start):
    positions, moves = strategies.random_game(start, 1)
    state = parse(start.notation())
    for position, move in zip(positions, moves, strict=False):
        assert_agrees(state, position)
        state = state.play(move)
    assert_agrees(state, positions[-1])
    assert state.legal_moves() == ()


@each_game
@few
@given(data=st.data())
def test_a_played_state_is_like_a_parsed_one(game, data):
    positions, moves = data.draw(strategies.GAMES[game])
    state = parse(positions[0].notation())
    for move in moves:
        state = state.play(move)
        parsed = parse(state.notation())
        assert state == parsed
        assert hash(state) == hash(parsed)
        assert state.legal_moves() == parsed.legal_moves()


@each_game
@few
@given(data=st.data())
def test_moves_of_an_earlier_position_are_checked(game, data):
    positions, _ = data.draw(strategies.GAMES[game])
    ply = data.draw(st.integers(1, len(positions) - 1))
    earlier, state = (parse(position.notation()) for position in positions[ply - 1 : ply + 1])
    legal = set(positions[ply].legal_moves())
    for move in earlier.legal_moves():
        if str(move) not in legal:
            with pytest.raises(IllegalMoveError):
                state.play(move)


@pytest.mark.parametrize(
    ("before", "moves", "after", "player", "winner"),
    [
        ("012./..../..../.... 3", "d1", "0123/..../..../.... -", 1, 0),
        ("01../2.../..../.... 3", "b2:4", "01../23../..../.... 4", 1, None),
        ("01../2.../..../.... 3 squares", "b2", "01../23../..../.... - squares", 1, 0),
        ("012./..../..../.... 3 calls", "d1!", "0123/..../..../.... - calls called", 1, 0),
        ("012./..../..../.... 3 calls", "d1:4", "0123/..../..../.... 4 calls missed", 1, None),
        ("012./..../..../.... 3 calls", "d1:4 !", "0123/..../..../.... - calls claimed", 0, 1),
        ("012./..../..../.... 3 calls", "d1:4 a2:5", "0123/4.../..../.... 5 calls", 0, None),
        ("012./..../..../.... -", ":3", "012./..../..../.... 3", 0, None),
        ("0123/4567/89ab/cde. f calls", "d4", "0123/4567/89ab/cdef - calls", 1, None),
        ("0123/4567/89ab/cde. f calls", "d4!", "0123/4567/89ab/cdef - calls called", 1, 0),
        ("R a1", "G:z0,z1", "g./gR a1", 0, None),
        ("R a1", "G:a-1,a0", "g/g/R a1", 0, None),
        ("R a1", "G:y1,z1", "ggR a1", 0, None),
        ("- - shapes=2", "R:a1,a2", "R/R a1 shapes=2", 1, 0),
    ],
)
def test_worked_examples(before, moves, after, player, winner):
    state = parse(before)
    for move in moves.split():
        state = state.play(move)
    assert (state.notation(), state.player, state.winner) == (after, player, winner)


# Counting


def read_perft_cases():
    with (Path(__file__).parent / "cases" / "perft.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@each_game
def test_perft_cases(game):
    rows = [row for row in read_perft_cases() if row["game"] == game]
    assert len(rows) > 100
    for row in rows:
        assert perft(parse(row["position"]), int(row["depth"])) == int(row["count"]), row


@pytest.mark.parametrize(
    ("start", "counts"),
    [
        ("quarto", [1, 16, 3_840, 806_400, 146_764_800]),
        ("quarto squares", [1, 16, 3_840, 806_400, 146_764_800]),
        ("four", [1, 32, 4_416, 508_032, 65_337_600]),
        ("four-beginner", [1, 28, 2_688, 171_936, 12_670_080]),
    ],
)
def test_perft_from_the_start(start, counts):
    assert [perft(parse(start), depth) for depth in range(len(counts))] == counts


@each_game
@few
@given(data=st.data())
def test_perft_agrees_with_the_twin(game, data):
    position = data.draw(strategies.POSITIONS[game])
    state = parse(position.notation())
    # The twin is too slow to look below many moves.
    for depth in range(3 if len(state.legal_moves()) <= 50 else 2):
        assert perft(state, depth) == twin.perft(position, depth)


@each_game
@few
@given(data=st.data(), depth=st.integers(1, 3))
def test_divide_splits_perft_by_move(game, data, depth):
    state = parse(data.draw(strategies.POSITIONS[game]).notation())
    counts = divide(state, depth)
    assert counts == {move: perft(state.play(move), depth - 1) for move in state.legal_moves()}
    assert sum(counts.values()) == perft(state, depth)


@pytest.mark.parametrize(
    ("start", "counts"),
    [
        ("quarto", [1, 1, 8, 148, 3_382]),
        ("four", [1, 4, 50, 3_016]),
        ("four-beginner", [1, 3, 30, 994]),
    ],
)
def test_count_positions_from_the_start(start, counts):
    assert [count_positions(parse(start), depth) for depth in range(len(counts))] == counts


@pytest.mark.parametrize("function", [perft, divide, count_positions])
def test_a_negative_depth_is_refused(function):
    with pytest.raises(ValueError, match="depth"):
        function(Quarto(), -1)


# Random positions


@pytest.mark.parametrize(
    ("start", "plies", "placed"),
    [
        ("quarto", 13, 12),
        ("quarto squares calls", 9, 8),
        (QUARTO, 3, 9),
        ("four", 12, 12),
        ("four size=4 shapes=1,2,3L", 6, 6),
    ],
)
def test_random_positions_are_unfinished_and_that_far_on(start, plies, placed):
    start = parse(start)
    states = list(random_positions(start, plies, 20, seed=1))
    assert len(states) == 20
    assert len(set(states)) > 10
    options = ("squares", "calls") if isinstance(start, Quarto) else ("size", "shapes")
    for state in states:
        position = twin.parse(state.notation())
        assert position.placed == placed
        assert not position.is_over
        assert all(getattr(state, option) == getattr(start, option) for option in options)


@each_game
def test_random_positions_follow_their_seed(game):
    first, again, other = (list(random_positions(parse(game), 6, 5, seed=s)) for s in (0, 0, 1))
    assert first == again != other


@each_game
def test_random_positions_are_lazy(game):
    states = random_positions(parse(game), 4, 10**12, seed=1)
    assert len(list(islice(states, 3))) == 3


# Game records


def abstract_play_record(moves, x, y):
    """FOUR's moves in one fixed frame, with the first piece's top left corner at (x, y)."""
    bent = {(1, 0): "3", (0, 0): "3(1)", (0, 1): "3(2)", (1, 1): "3(3)"}  # by the missing cell
    record = []
    for move in moves:
        cells = frozenset(map(twin.four.read_cell, move[2:].split(",")))
        up, left = twin.four.to_origin(cells)
        shape = twin.four.shifted(cells, up, left)
        name = "2(1)" if shape == {(0, 0), (1, 0)} else str(len(shape))
        if len(shape) == 3:
            (missing,) = bent.keys() - shape
            name = bent[missing]
        record.append(f"{move[0]}{name},{x - left},{y + up}")
        x, y = x - max(left, 0), y + max(up, 0)
    return record


@each_game
@few
@given(data=st.data())
def test_replay_gives_every_state(game, data):
    positions, moves = data.draw(strategies.GAMES[game])
    states = [parse(position.notation()) for position in positions]
    objects = [state.move(move) for state, move in zip(states, moves, strict=False)]
    for record in (list(moves), " ".join(moves), objects):
        assert list(replay(states[0], record)) == states


@each_game
def test_replay_of_no_moves_gives_the_start(game):
    start = parse(game)
    assert list(replay(start, [])) == list(replay(start, "")) == [start]


@pytest.mark.parametrize(
    ("record", "end"),
    [
        ("R1,5,-7", "R a1"),
        ("G2,0,0", "GG a1"),
        ("G2(1),0,0", "G/G a1"),
        ("B3,0,0", "BB/.B a1"),
        ("B3(1),0,0", ".B/BB b1"),
        ("B3(2),0,0", "B./BB a1"),
        ("B3(3),0,0", "BB/B. a1"),
        ("Y4,0,0", "YY/YY a1"),
        ("R1,0,0 G2(1),0,2", "g/g/R a1"),
        ("R1,3,3 G2,1,3 Y4,0,2 B1,0,3", "bggR/YY../YY.. a1"),
    ],
)
def test_abstract_play_examples(record, end):
    assert list(replay(Four(), record))[-1].notation() == end


@few
@given(strategies.four_games, st.integers(-20, 20), st.integers(-20, 20))
def test_replay_reads_abstract_play_records(game, x, y):
    states = [parse(position.notation()) for position in game.positions]
    record = abstract_play_record(game.moves, x, y)
    assert list(replay(states[0], record)) == states
    assert list(replay(states[0], " ".join(record))) == states


@pytest.mark.parametrize(
    ("start", "record", "cause"),
    [
        ("quarto", ":0 a1:1 a1:2", "a1"),
        ("four", "R:a1 G:b1,c1 G:d1", "colour"),
        ("four", "R1,0,0 G2,1,0 B1,5,0", "touch"),
    ],
)
def test_replay_numbers_the_illegal_move(start, record, cause):
    with pytest.raises(IllegalMoveError, match=r"\b3\b") as error:
        list(replay(parse(start), record))
    assert cause in str(error.value)


# States and moves as values


def test_the_starts():
    assert Quarto().notation() == "..../..../..../.... -"
    assert Quarto(squares=True, calls=True).notation() == "..../..../..../.... - squares calls"
    assert Four().notation() == "- -"
    assert Four.beginner().notation() == "- - size=7 shapes=1,2,3L"
    assert Four(size=7, shapes=("3L", "1", "2")) == Four.beginner()


@pytest.mark.parametrize(
    "call",
    [
        lambda: Quarto(QUARTO),
        lambda: Quarto(True),
        lambda: Four(FOUR),
        lambda: Four(7),
        lambda: Quarto.from_board([-1] * 16, 0, -1),
        lambda: random_positions(Quarto(), 1, 1, 0),
    ],
)
def test_options_are_keyword_only(call):
    with pytest.raises(TypeError):
        call()


@pytest.mark.parametrize(
    ("option", "value"), [("size", 2), ("size", 10), ("shapes", ()), ("shapes", ("1", "4T"))]
)
def test_bad_options_are_refused(option, value):
    with pytest.raises(ValueError, match=option.rstrip("s")):
        Four(**{option: value})


def test_the_parts_of_quarto():
    state = Quarto.parse("012./..../..../.... 3 calls")
    assert (state.hand, state.squares, state.calls) == (3, False, True)
    assert Quarto().hand is None
    moves = [state.move("b3:a"), state.move("d1!"), Quarto().move(":0")]
    parts = [(move.cell, move.give, move.call) for move in moves]
    assert parts == [(9, 10, False), (3, None, True), (None, 0, False)]


def test_the_parts_of_four():
    state = Four.parse(FOUR + " size=7 shapes=3L,2,1")
    assert (len(state.pieces), state.size, state.shapes) == (3, 7, ("1", "2", "3L"))
    assert state.last is not None
    assert Four().last is None
    move = state.move("Y:z1,z2")
    assert (move.colour, len(move.cells)) == ("Y", 2)


@pytest.mark.parametrize(
    ("text", "state_parts", "move_parts"),
    [
        (QUARTO, ["board", "hand", "squares", "calls"], ["cell", "give", "call"]),
        (FOUR, ["pieces", "last", "size", "shapes"], ["colour", "cells"]),
    ],
)
def test_states_and_moves_are_immutable(text, state_parts, move_parts):
    state = parse(text)
    for value, parts in ((state, state_parts), (state.legal_moves()[0], move_parts)):
        for part in parts:
            hash(getattr(value, part))  # a list or a set could be changed in place
            with pytest.raises(AttributeError):
                setattr(value, part, None)
            with pytest.raises(AttributeError):
                delattr(value, part)


@each_game
@few
@given(data=st.data())
def test_states_and_moves_survive_pickling_and_copying(game, data):
    state = parse(data.draw(strategies.POSITIONS[game]).notation())
    for value in (state, *state.legal_moves()[::20]):
        for clone in (pickle.loads(pickle.dumps(value)), copy.copy(value), copy.deepcopy(value)):
            assert clone == value
            assert hash(clone) == hash(value)
            assert str(clone) == str(value)


def test_every_part_of_a_state_counts_for_equality():
    texts = [
        *(QUARTO + options for options in ("", " squares", " calls")),
        "..4./..../3b../.c85 1",
        "..4./..../3b../.c85 -",
        "0123/..../..../.... 4 calls",
        "0123/..../..../.... 4 calls missed",
        "0123/..../..../.... - calls called",
        "0123/..../..../.... - calls claimed",
        *(FOUR + options for options in ("", " size=8", " shapes=1,2,3L")),
        "RR./Rg./.gB a1",
    ]
    for text in texts:
        assert [other for other in texts if parse(other) == parse(text)] == [text]
        assert parse(text) != text


@pytest.mark.parametrize("text", [QUARTO, FOUR])
def test_different_moves_are_unequal(text):
    moves = parse(text).legal_moves()
    assert all(moves.count(move) == 1 for move in moves)


# Boards from other programs

BOARD = [-1, -1, 4, -1, -1, -1, -1, -1, 3, 11, -1, -1, -1, 12, 8, 5]


@pytest.mark.parametrize("blank", [-1, None, float("nan")])
@few
@given(position=strategies.positions_in(strategies.quarto_games).filter(lambda p: not p.calls))
def test_from_board_reads_flat_and_nested_lists(blank, position):
    flat = [blank if piece is None else piece for piece in position.board]
    for board in (flat, [flat[start : start + 4] for start in (0, 4, 8, 12)]):
        state = Quarto.from_board(
            board,
            position.hand,
            squares=position.squares,
            torus=position.torus,
            attributes=position.attributes,
        )
        assert state.notation() == position.notation()


def test_from_board_reads_numpy():
    np = pytest.importorskip("numpy")
    flat = np.array(BOARD)
    square = flat.reshape(4, 4)
    for board in (flat, square.astype(np.int8), np.where(square < 0, np.nan, square)):
        assert Quarto.from_board(board, np.int64(2)) == parse(QUARTO)


def test_from_board_counts_from_one_when_zero_is_empty():
    assert Quarto.from_board([piece + 1 for piece in BOARD], 3, empty=0) == parse(QUARTO)
    assert Quarto.from_board([16] + [0] * 15, 1, empty=0) == parse("f.../..../..../.... 0")


def test_from_board_reads_a_states_own_board():
    state = Quarto.parse(QUARTO)
    assert Quarto.from_board(state.board, state.hand) == state


def test_from_board_says_what_to_do_with_a_hand_already_placed():
    with pytest.raises(InvalidPositionError, match="hand=None"):
        Quarto.from_board(BOARD, 4)


@pytest.mark.parametrize(
    ("board", "hand"),
    [
        (BOARD[:15], 2),
        ([*BOARD, -1], 2),
        ([[-1] * 3] * 3, 2),
        ([16, *BOARD[1:]], 2),
        ([-2, *BOARD[1:]], 2),
        ([0.5, *BOARD[1:]], 2),
        ([4, *BOARD[1:]], 2),
        (BOARD, 16),
    ],
)
def test_from_board_refuses_bad_boards(board, hand):
    with pytest.raises(ValueError, match=r"\w"):
        Quarto.from_board(board, hand)
