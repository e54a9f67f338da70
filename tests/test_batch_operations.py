"""A batch does what its states do, and refuses what they would."""

import copy
import pickle
import signal
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pytest

from quartofour import (
    Batch,
    Four,
    IllegalMoveError,
    InvalidPositionError,
    Limit,
    Player,
    Quarto,
    Solver,
    _counting as counting,
    _machine,
    count_positions,
    parse,
    positions,
)

from . import twin
from .helpers import ENDLESS, WON_QUARTO
from .mixtures import STARTS, mixture

each_start = pytest.mark.parametrize("start", STARTS)
DTYPES = ["i1", "u1", "<i2", ">i2", "u4", ">i8", "u8", "O"]


def actions_of(state):
    return list(map(state.action, state.legal_moves()))


@each_start
def test_each_row_is_read_as_its_state(start):
    batch = mixture(start)
    states, viewers = list(batch), np.arange(len(batch)) // 3 % 2
    assert Batch(states) == batch and list(batch.canonical()) == [s.canonical() for s in states]
    twins = [twin.parse(state.notation()) for state in states]
    assert batch.player.tolist() == [position.player for position in twins]
    assert batch.is_over.tolist() == [not position.legal_moves() for position in twins]
    assert batch.winner.tolist() == [-1 if p.winner is None else p.winner for p in twins]
    assert [list(np.flatnonzero(row)) for row in batch.action_mask()] == [*map(actions_of, states)]
    assert np.array_equal(batch.to_array(), [state.to_array() for state in states])
    assert np.array_equal(batch.to_array(player=1), [s.to_array(player=1) for s in states])
    seen = [state.to_array(player=viewer) for state, viewer in zip(states, viewers, strict=True)]
    assert np.array_equal(batch.to_array(player=viewers), seen)


@each_start
def test_each_row_plays_as_its_state(start):
    batch = mixture(start)
    actions = batch.random_actions(1)
    assert np.array_equal(actions == -1, batch.is_over)
    played = [s if s.is_over else s.play(a) for s, a in zip(batch, actions, strict=True)]
    assert list(batch.play(actions)) == played
    restarted = batch.replace(batch.is_over, parse(start))
    assert list(restarted) == [parse(start) if state.is_over else state for state in batch]


@pytest.mark.parametrize("start", ["quarto squares calls", "four"])
def test_a_batch_too_large_to_keep_its_actions_does_the_same(start, monkeypatch):
    small = mixture(start)
    mask, actions = small.action_mask(), small.random_actions(1)
    monkeypatch.setattr("quartofour._batch.batch.MOST_BYTES_KEPT", 0)
    large = small[:]
    assert np.array_equal(large.action_mask(), mask) and large.play(actions) == small.play(actions)
    assert np.array_equal(large.random_actions(1), actions) and large._legal is None


@pytest.mark.parametrize("text", [WON_QUARTO, "0123/..../..../.... 4 calls missed", ENDLESS])
def test_only_legal_actions_play(text):
    batch, played = Batch([state := parse(text)]), []
    for action in range(-2, state.ACTION_COUNT + 70):
        try:
            batch.play([action])
        except IllegalMoveError:
            continue
        played.append(action)
    assert played == actions_of(state)


@each_start
def test_unique_keeps_the_first_of_each_class(start):
    batch = mixture(start)
    batch = batch.transform(batch.symmetry_count - 1)[0] + batch
    firsts = {}
    for state in batch:
        firsts.setdefault(state.canonical(), state)
    assert list(batch.unique()) == list(firsts.values())
    unique, inverse = batch.unique(return_inverse=True)
    assert list(unique[inverse]) == [firsts[state.canonical()] for state in batch]


@each_start
def test_children_come_in_order_of_row_and_action(start):
    batch = mixture(start)[::5] + mixture(start)[mixture(start).is_over]
    children, rows, actions = batch.children()
    expected = [
        (state.play(move), row, state.action(move))
        for row, state in enumerate(batch)
        for move in state.legal_moves()
    ]
    assert list(zip(children, rows, actions, strict=True)) == expected


@each_start
def test_rows_are_replaced_by_those_of_another_batch(start):
    batch, mask = mixture(start), np.arange(len(mixture(start))) % 3 == 0
    expected = [batch[~row if is_chosen else row] for row, is_chosen in enumerate(mask)]
    assert list(batch.replace(mask, batch[::-1])) == expected


@each_start
def test_notations_parse_back(start):
    assert Batch(map(parse, mixture(start).notations())) == mixture(start)


@pytest.mark.parametrize("text", [WON_QUARTO, "RRg c1"])
def test_random_actions_are_even_and_seeded(text):
    actions = actions_of(state := parse(text))
    batch = Batch.repeat(state, 400 * len(actions))
    counts = Counter(batch.random_actions(7).tolist())
    assert sorted(counts) == actions and 300 < min(counts.values()) < max(counts.values()) < 500
    generator = np.random.default_rng(7)
    assert np.array_equal(batch.random_actions(generator), batch.random_actions(np.int8(7)))
    assert not np.array_equal(batch.random_actions(generator), batch.random_actions(7))
    assert not np.array_equal(batch.random_actions(), batch.random_actions())


@pytest.mark.parametrize(
    ("start", "plies"), [("quarto", 9), ("quarto torus calls", 8), ("four size=4", 3)]
)
def test_random_batches_are_unfinished_and_quiet_if_asked(start, plies):
    def wins_at_once(state):
        return any(state.play(move).winner is not None for move in state.legal_moves())

    plain, quiet = (Batch.random(parse(start), plies, 60, seed=1, quiet=q) for q in (False, True))
    assert not (plain + quiet).is_over.any() and set((plain + quiet).player) == {plies % 2}
    assert any(map(wins_at_once, plain)) and not any(map(wins_at_once, quiet))
    assert {s for s in plain if not wins_at_once(s)} <= set(quiet)  # each row's first game is one
    assert plain[:9] == Batch.random(parse(start), plies, 9, seed=1)
    assert plain != Batch.random(parse(start), plies, 60, seed=2)


@pytest.mark.parametrize(
    ("start", "plies", "quiet"),
    [("quarto", 10**30, False), ("four shapes=2", 1, False), ("four shapes=2", 0, True)],
)
def test_random_positions_that_do_not_exist(start, plies, quiet):
    assert len(Batch.random(parse(start), plies, 0, quiet=quiet)) == 0
    with pytest.raises(ValueError, match=f"after {plies} plies"):
        Batch.random(parse(start), plies, 10**6, quiet=quiet)


@each_start
def test_positions_are_the_classes_at_a_depth(start):
    level = {parse(start).canonical()}
    for depth in range(3):
        batch = positions(parse(start), depth)
        assert set(batch) == level and len(batch) == len(level)
        assert count_positions(parse(start), depth) == len(level)
        children = (s.play(move) for s in level for move in s.legal_moves() if depth < 2)
        level = {child.canonical() for child in children if not child.is_over}
    assert len(positions(parse(start), 10**30)) == 0


def test_indexing_is_that_of_a_list_or_an_array():
    batch = mixture("four-beginner")
    states = np.array(list(batch))
    assert [batch[i] for i in (0, -1, np.uint8(7), np.array(9))] == [*states[[0, -1, 7, 9]]]
    for key in (slice(3, None, 2), slice(None, None, -3), slice(5, 2), [4, -1, 4], batch.is_over):
        assert isinstance(batch[key], Batch) and list(batch[key]) == list(states[key])
    for key in (len(batch), -len(batch) - 1, [0, 2**70], np.array([2**64 - 1], "u8"), [True]):
        with pytest.raises(IndexError):
            batch[key]
    for key in (1.0, [1.0], "a", None, True, (0, 1), [[0]]):
        with pytest.raises((TypeError, ValueError)):
            batch[key]


@pytest.mark.parametrize("start", [Quarto(squares=True), Four()])
def test_an_empty_batch_keeps_its_game(start):
    batch = pickle.loads(pickle.dumps(Batch([start])[[]]))
    assert batch == Batch.repeat(start, 0) != Batch.repeat(Quarto(), 0)
    assert batch.to_array().shape == (0, *start.to_array().shape) and batch.winner.shape == (0,)
    labels = Solver().label(batch, actions=True)
    assert batch.action_mask().shape == labels.action_values.shape == (0, start.ACTION_COUNT)
    assert batch.play([]).replace([], start).unique().canonical().transform([])[0] == batch
    assert batch.children()[0] == batch.replace([], batch) == batch and batch.notations() == []
    assert batch.unique(return_inverse=True)[1].shape == Player().choose_actions(batch).shape


def test_a_batch_shows_its_size_and_equals_no_list():
    batch = Batch([Four()])
    assert repr(batch) == "<Batch of 1 Four position, from '- -'>" and batch != [Four()]
    assert repr(batch[:0]) == "<Batch of 0 Four positions>"


def test_numbers_among_names_stay_numbers():
    boards = [[3, *["."] * 15], ["1010", *["."] * 15]]
    assert [state.board[0] for state in Batch.from_boards(boards, empty=".")] == [3, 10]


def test_a_batch_is_immutable():
    batch = Batch.repeat(Quarto(), 2)
    batch.player[:] = batch.winner[:] = batch.is_over[:] = 1
    assert (batch.player.any(), batch.is_over.any(), batch.winner.max()) == (False, False, -1)
    assert copy.deepcopy(batch) is batch and len({batch, Batch([Quarto()] * 2)}) == 1
    with pytest.raises(AttributeError, match="immutable"):
        batch._rows = b""


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_whole_numbers_are_read(dtype):
    batch, actions = Batch.repeat(parse(WON_QUARTO), 3), [0, 19, 60]
    strided = np.repeat(np.array(actions[::-1], dtype), 2)[::-2]
    assert list(batch.play(strided)) == [batch[0].play(action) for action in actions]
    assert batch.transform(strided)[0] == batch.transform(actions)[0]


FINISHED = parse("0123/..../..../.... -")
REFUSALS = [
    (lambda b: b.play([0, 2, -1]), IllegalMoveError, "row 1: action 2 is illegal"),
    (lambda b: b.play([-1, 2, -1]), IllegalMoveError, "row 0: -1 is only for a finished game"),
    (lambda b: b.play([0, 0, 0]), IllegalMoveError, "row 2: .* the game is over"),
    (lambda b: b.play([0, 2**32, -1]), IllegalMoveError, "row 1: actions run from 0 to 305"),
    (lambda b: b.play([0, 2**80, -1]), IllegalMoveError, "row 1: actions run from"),
    (lambda b: b.play(np.array([0, 0, 2**64 - 1], "u8")), IllegalMoveError, "row 2"),
    (lambda b: b.play([0, None, -1]), TypeError, "row 1"),
    (lambda b: b.play(np.ma.array([0, 0, -1], mask=[0, 1, 0])), ValueError, "row 1"),
    (lambda b: b.play([0.0, 0.0, -1.0]), TypeError, "whole numbers, not float64"),
    (lambda b: b.play([False] * 3), TypeError, "whole numbers, not bool"),
    (lambda b: b.play([0, 0]), ValueError, r"\(3,\), not \(2,\)"),
    (lambda b: b.play([[0], [0], [-1]]), ValueError, r"\(3,\), not \(3, 1\)"),
    (lambda b: b.transform([0, 12288, -1]), ValueError, "row 1: ks must be from 0 to 12287"),
    (lambda b: b[0].transform(12288), ValueError, "from 0 to 12287"),
    (lambda b: b.to_array(player=[0, 1, 256]), ValueError, "row 2"),
    (lambda b: b[0].to_array(player=2), ValueError, "0 and 1"),
    (lambda b: b.replace([0, 0, 1], Quarto()), TypeError, "True or False"),
    (lambda b: b.replace([True], Quarto()), ValueError, "shape"),
    (lambda b: b.replace(b.is_over, Quarto(calls=True)), ValueError, "one set of options"),
    (lambda b: b.replace(b.is_over, Batch.repeat(Four(), 3)), ValueError, "one game"),
    (lambda b: b.replace(b.is_over, b[:2]), ValueError, "as many rows as this one, 3, not 2"),
    (lambda b: b + Batch([Four()]), ValueError, "one game"),
    (lambda b: b.random_actions(1.5), TypeError, "seed"),
    (lambda b: b.random_actions(-1), ValueError, "seed must be at least 0"),
    (lambda b: b.play([0, [1, 2], -1]), ValueError, "one flat list"),
    (lambda b: b + list(b), TypeError, "unsupported operand"),
    (lambda b: delattr(b, "_rows"), AttributeError, "immutable"),
    (lambda b: Batch.from_bytes(b.to_bytes(), "quarto"), TypeError, "Quarto or Four"),
    (lambda b: Batch([*b, Quarto(torus=True)]), ValueError, "row 3: .* one set of options"),
    (lambda b: Batch([Four(), Four.beginner()]), ValueError, "row 1"),
    (lambda b: Batch([*b, "quarto"]), TypeError, "row 3"),
    (lambda b: Batch([]), ValueError, "repeat"),
    (lambda b: Batch(b[0]), TypeError, "several"),
    (lambda b: Batch.repeat("quarto", 1), TypeError, "parse"),
    (lambda b: Batch.repeat(b[0], -1), ValueError, "at least 0"),
    (lambda b: Batch.repeat(b[0], 10**30), MemoryError, "MB"),
    (lambda b: Batch.random(Four(), 3, 10**13), MemoryError, "10,000,000,000,000 positions"),
]


@pytest.mark.parametrize(("call", "error", "message"), REFUSALS)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call(Batch([parse(WON_QUARTO), parse(WON_QUARTO), FINISHED]))


def numbers_of(batch):
    numbers = [[-1 if p is None else p for p in (*state.board, state.hand)] for state in batch]
    return np.array(numbers)[:, :16], np.array(numbers)[:, 16]


@pytest.mark.parametrize("dtype", ["i1", ">i4", "f2", ">f8", "O"])
def test_boards_are_read_in_any_layout(dtype):
    batch = mixture("quarto squares torus attributes=colour")
    boards, hands = (numbers.astype(dtype) for numbers in numbers_of(batch))
    options = {"squares": True, "torus": True, "attributes": ["colour"]}
    columns_first = np.asfortranarray(boards.reshape(-1, 4, 4))
    assert Batch.from_boards(columns_first, hands, **options) == batch
    assert Batch.from_boards(boards[::-2], hands[::-2], **options) == batch[::-2]
    assert Batch.from_boards(boards + 1, hands + 1, empty=0, **options) == batch


def test_boards_are_read_with_any_naming():
    batch = Batch.random(Quarto(), 8, 5000, seed=1)[::-1]
    boards, hands = numbers_of(batch[:50])
    for names, options in [
        ([*range(16), np.nan], {}),
        ([*range(16), None], {}),
        ([*range(30, 14, -1), 99], {"pieces": range(30, 14, -1), "empty": 99}),
        ([*"ABCDEFGHIJKLMNOP."], {"pieces": "ABCDEFGHIJKLMNOP", "empty": "."}),
    ]:
        names = np.array(names)
        assert Batch.from_boards(names[boards], names[hands], **options) == batch[:50]
    assert Batch.from_boards(np.ma.masked_less(boards, 0), hands.tolist()) == batch[:50]
    assert Batch.from_boards(boards, calls=True)[0] == Quarto.from_board(boards[0], calls=True)
    boards, hands = np.tile(boards, (100, 1)), np.tile(hands, 100)  # more than is read at once
    assert Batch.from_boards(boards, hands) == batch[np.arange(5000) % 50]


@pytest.mark.parametrize(("dtype", "empty"), [("i1", -1), (">f4", np.nan), ("O", None)])
def test_boards_of_bits(dtype, empty):
    def bits_of(piece):
        return [empty] * 4 if piece is None else [piece >> bit & 1 for bit in (3, 2, 1, 0)]

    batch = Batch.random(Quarto(), 7, 30, seed=1)
    boards = np.array([list(map(bits_of, state.board)) for state in batch], dtype, order="F")
    hands = np.array([bits_of(state.hand) for state in batch], dtype)
    assert Batch.from_boards(boards[::-1], hands[::-1]) == batch[::-1]
    assert Batch.from_boards(boards.reshape(-1, 4, 4, 4), [state.hand for state in batch]) == batch
    is_empty = [[[piece is None] * 4 for piece in state.board] for state in batch]
    assert Batch.from_boards(np.ma.array(boards, mask=is_empty), hands) == batch
    boards[7, 0] = 0, 1, 2, 0
    with pytest.raises(InvalidPositionError, match="row 7: a1 holds"):
        Batch.from_boards(boards, hands)


@pytest.mark.parametrize(
    ("board", "hand", "message"),
    [
        ([16], 1, "a1 holds '16"),
        ([0, 0.5], 1, "b1 holds '0.5"),
        ([256 + 3], 1, "a1 holds"),
        ([3, 3], 1, "piece 3 is used twice"),
        ([3], 3, "the piece in hand"),
        ([3], -2, "the hand holds"),
        ([0, 1, 2, 3], 4, "play after a win"),
    ],
)
def test_the_first_bad_board_is_named(board, hand, message):
    boards = [[-1] * 16, (board + [-1] * 16)[:16], [99] * 16]
    with pytest.raises(InvalidPositionError, match=f"row 1: {message}"):
        Batch.from_boards(boards, [0, hand, 0])


@pytest.mark.parametrize(
    ("boards", "hands"),
    [([-1] * 16, [0]), ([[-1] * 16], [0, 1]), ([[-1] * 16, [0]], [1, 1]), ([[1j] * 16], [0])],
)
def test_boards_of_the_wrong_form_are_refused(boards, hands):
    with pytest.raises((ValueError, TypeError), match="boards must|hands must"):
        Batch.from_boards(boards, hands)


def test_a_quarto_position_takes_sixteen_bytes():
    Batch.random(Quarto(), 1, 1)  # loads NumPy's generators
    tracemalloc.start()
    batch = Batch.random(Quarto(), 1, 10**5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 16 <= peak / len(batch) < 17


def test_every_system_tells_its_free_memory():
    assert _machine.ALWAYS_FITS < _machine.spare_memory() < _machine.UNKNOWN_MEMORY


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports what is in use")
def test_what_is_in_use_is_not_free(tmp_path, monkeypatch):
    import resource

    monkeypatch.setattr(_machine, "CGROUP", tmp_path)
    for name, text in {"max": "9000", "current": "8000", "stat": "inactive_file 500"}.items():
        (tmp_path / f"memory.{name}").write_text(text)
    assert _machine.spare_memory() == 1500
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (2**20, -1))  # less than Python holds
    assert _machine.spare_memory() == 0


def test_what_the_memory_cannot_hold_is_refused(monkeypatch):
    for module in (_machine, counting):
        monkeypatch.setattr(module, "spare_memory", lambda: 6 * 10**6)
    with pytest.raises(MemoryError, match="arrays of 10,000 positions would take 61 MB"):
        Batch.repeat(Four(), 10_000).to_array()
    with pytest.raises(MemoryError, match="2,400,000 children would take"):
        Batch.repeat(Quarto().play(":0"), 10_000).children()
    assert len(positions(Quarto(), 5)) == 82_197 + 6402 + 2959  # it only just fits
    with pytest.raises(MemoryError, match="more than 93,750 positions after 6 moves"):
        count_positions(Quarto(), 9)
    assert counting.first_crowded_depth(Quarto(), 9, 93_750) == 6
    monkeypatch.setattr(counting, "first_crowded_depth", lambda *_: None)
    with pytest.raises(MemoryError, match="after 6 moves"):
        positions(Quarto(), 9)


def test_finished_games_do_not_hide_a_crowded_depth():
    # With 7 pieces placed there are about 5 × 10⁸ classes, and with 8 about 4 × 10⁹.
    assert counting.first_crowded_depth(Quarto(), 12, 10**9) == 9
    # Nearly every game of FOUR's smallest board ends early, and then the sample tells nothing.
    assert counting.first_crowded_depth(Four(size=3), 20, 10**7) is None


@pytest.mark.skipif(sys.platform == "win32", reason="it has no alarm signal")
@pytest.mark.parametrize(
    "call",
    [
        lambda: Batch.random(Four(), 20, 10**6, quiet=True),
        lambda: positions(Four(), 5),
        lambda: Solver().label(Batch.repeat(parse(ENDLESS), 9)),
        lambda: Solver(threads=2).label(Batch.repeat(parse(ENDLESS), 9), actions=True),
        lambda: Player(level=2, limit=Limit(nodes=0)).choose_actions(Batch.repeat(Four(), 10**6)),
        lambda: Player(level=4, limit=None).choose_actions(Batch.repeat(parse(ENDLESS), 999)),
    ],
)
def test_long_loops_obey_an_interrupt(call):
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
