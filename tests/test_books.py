"""The opening books against the search."""

import random
from functools import cache

import pytest

from benchmarks.strength import play_game
from quartofour import Four, Limit, Player, Quarto, Solver, parse, random_positions, replay
from quartofour._four import book
from quartofour._four.book import proof_of
from quartofour._four.pieces import count_placed, pack
from quartofour._proofs.files import read_proof
from quartofour._quarto.book import BOOKS, Book, path_of, write_book
from quartofour._quarto.kernel import RULES_BYTE
from tools.books import Strategy, WorkLog, solve_level

from . import twin
from .helpers import ROOT, check_line

PROOF = proof_of("four-beginner")
BEGUN_PROOF = ROOT / "proofs" / "four-8.tsv.gz"


@pytest.mark.parametrize("calls", [False, True])
@pytest.mark.parametrize("squares", [False, True])
def test_a_sample_is_solved_again(squares, calls):
    with_book, search = Solver(), Solver(book=False)
    states = list(random_positions(Quarto(squares=squares, calls=calls), 5, 400, seed=1))
    decisive = [state for state in states if (with_book.solve(state).distance or 0) > 1]
    assert decisive
    for state in states[:10] + decisive[:8]:
        stored, found = with_book.solve(state), search.solve(state)
        assert (stored.value, stored.distance) == (found.value, found.distance)
        assert search.solve(state.play(stored.best_move), distance=False).value == -found.value
        check_line(stored)


@pytest.mark.parametrize("squares", [False, True])
@pytest.mark.parametrize("plies", range(5))
def test_openings_need_no_search_and_follow_from_their_moves(squares, plies):
    solver = Solver()
    for state in random_positions(Quarto(squares=squares), plies, 3, seed=plies):
        assert solver.solve(state, distance=False).nodes == 0
        solution, analysis = solver.solve(state), solver.analyse(state)
        for best in (next(iter(analysis.values())), analysis[solution.best_move]):
            assert (best.value, best.distance) == (solution.value, solution.distance)


def test_a_dead_line_is_searched():
    solution = Solver().solve(parse("0123/..../..../.... 4 calls"), distance=False)
    assert solution.nodes > 0


def test_the_books_are_small():
    assert (
        sum(path_of(parse(name)._packed[RULES_BYTE]).stat().st_size for name in BOOKS) < 2_000_000
    )


def test_making_a_book_resumes_after_a_torn_line(tmp_path, capsys):
    states = {state.canonical() for state in random_positions(Quarto(), 5, 4, seed=2)}
    work = tmp_path / "work.tsv"
    entries = solve_level(states, Solver(book=False), work)
    work.write_text(work.read_text()[:-2])
    assert solve_level(states, Solver(book=False), work).keys() == entries.keys()
    assert "1 of 4 positions" in capsys.readouterr().out
    write_book(tmp_path / "book.bin", {state._packed: e for state, e in entries.items()})
    for state, entry in entries.items():
        assert Book(tmp_path / "book.bin").entry(state._packed) == entry
        assert Book(path_of(0)).entry(state._packed).distance == entry.distance


@cache
def proof_rows():
    return read_proof(PROOF)


def test_the_shipped_proof_holds():
    report = Solver().verify("four-beginner", sample=0)
    assert (report.state, report.bounds, report.fault) == (Four.beginner(), (1, 1), None)
    assert PROOF.stat().st_size < 3_000_000
    leaves = [row for row in proof_rows() if row.is_leaf]
    for row in sorted(leaves, key=lambda row: -len(row.state.pieces))[:5]:
        assert Solver(book=False).solve(row.state, distance=False).value == row.lowest


def test_the_begun_proof_of_size_eight_holds():
    report = Solver().verify(BEGUN_PROOF, sample=1, seed=1)
    assert (report.state, report.bounds, report.holds) == (Four(size=8), (-1, 1), True)


def test_the_begun_proof_of_size_eight_refutes_the_replies_that_the_manual_lists():
    wins = {
        "G:a0,b0": "B:a-1,b-1,a0,b0",
        "G:a-1,b-1,a0": "B:y0,z0,y1,z1",
        "G:c0,d0,c1": "B:b-1,c-1,b0,c0",
        "G:c1,d1,c2": "B:d-1,e-1,d0,e0",
        "G:c2,d2,c3": "B:c4,d4,c5,d5",
    }
    square = Four(size=8).play("R:a1,b1,a2,b2")
    rows = {row.state: row for row in read_proof(BEGUN_PROOF)}
    for reply, win in wins.items():
        row = rows[square.play(reply).play(win).canonical()]
        assert (row.lowest, row.highest, row.is_leaf) == (-1, -1, False), reply


def test_the_proof_of_size_seven_holds_and_refutes_every_first_piece_without_a_search():
    start = Four(size=7)
    report = Solver().verify("four size=7", sample=3, seed=1)
    assert (report.state, report.bounds, report.fault) == (start, (-1, -1), None)
    assert report.holds and not report.proven
    analysis = Solver().analyse(start, distance=False)
    found = {(len(move.cells), after.value, after.nodes) for move, after in analysis.items()}
    assert found == {(cells, -1, 0) for cells in (1, 2, 3, 4)}


def test_the_beginner_game_is_won_by_the_l_alone_without_a_search():
    analysis = Solver().analyse(Four.beginner(), distance=False)
    found = {(len(move.cells), after.value, after.nodes) for move, after in analysis.items()}
    assert found == {(1, -1, 0), (2, -1, 0), (3, 1, 0)}


@pytest.mark.parametrize("seed", range(3))
def test_a_hurried_winner_follows_the_proof(seed):
    rows = {row.state: row for row in proof_rows()}
    state, generator = Four.beginner(), random.Random(seed)
    while not rows[state.canonical()].is_leaf:
        state = state.play(Solver().solve(state, limit=Limit(nodes=1000)).best_move)
        row = rows[state.canonical()]
        assert row.highest == -1
        if row.is_leaf:
            break
        state = state.play(generator.choice(state.legal_moves()))
    assert len(state.pieces) >= 4


def test_the_proof_is_the_beginner_games_book():
    rows = proof_rows()
    lost = next(row for row in rows if row.highest == -1).state
    won = next(row for row in rows if row.lowest == 1 and not row.is_leaf).state
    for state, value in ((lost, -1), (won, 1)):
        image = twin.parse(state.notation()).image(101)
        solution = Solver().solve(parse(image.notation()), distance=False)
        assert (solution.value, solution.nodes) == (value, 0)
    after = Solver().solve(solution.state.play(solution.best_move), distance=False)
    assert (after.value, after.nodes) == (-1, 0)
    assert Solver(book=False).solve(won, limit=Limit(nodes=100)).value is None


LOST_BY_THE_BOOK = replay(Four.beginner(), "R:a1,a2,b2 G:b3,c3 Y:d3,d4,e4")[-1]


@pytest.mark.parametrize("name", book.NAMES)
def test_the_book_has_a_move_for_each_win_of_the_proof_and_each_move_leads_to_a_loss(name):
    rows = read_proof(proof_of(name))
    for row in random.Random(1).sample([row for row in rows if row.lowest == row.highest], 300):
        image = row.state.transform(101)[0]
        solution = Solver(memory=1).solve(image, distance=False, limit=Limit(nodes=0))
        assert (solution.value, solution.nodes) == (row.lowest, 0)
        if row.lowest == 1:
            assert image.play(solution.best_move)._book_value() == -1
    stored = book.rows_of(name)
    starts = range(0, len(stored), book.ROW_BYTES)
    assert (
        max(count_placed(stored[at : at + book.ROW_BYTES - 2]) for at in starts) <= book.MOST_PIECES
    )


@pytest.mark.parametrize("name", book.NAMES)
@pytest.mark.parametrize("seed", range(2))
def test_a_proven_win_is_played_to_the_end(name, seed):
    assert {found.value for found in play_game(Four.parse(name), 3, seed)} == {1}


@pytest.mark.parametrize(
    "state",
    [
        replay(Four.beginner(), "B:a1,b1,a2 R:y2,z2 Y:z3,a3,z4 G:d3")[-1],
        parse("..GG/.yG./.y../BBr./B... c4 size=7 shapes=1,2,3L"),
    ],
)
def test_level_five_keeps_the_wins_that_are_hard_to_find(state):
    chosen = Player(limit=Limit(nodes=1000), seed=1).decide(state)
    assert chosen.value == 1
    assert Solver().solve(state.play(chosen.best_move), limit=Limit(nodes=0)).value == -1


def test_a_move_of_the_book_is_played_at_once():
    for start in Four.beginner(), Four(size=7).play("R:a1"), Quarto(torus=True).play(":0"):
        chosen = Player(limit=Limit(seconds=60)).decide(start)
        assert (chosen.value, chosen.nodes) == (1, 0)


def test_no_estimate_contradicts_a_loss_that_the_book_knows():
    solver, limit = Solver(), Limit(nodes=1)
    analysis = solver.analyse(LOST_BY_THE_BOOK, distance=False, limit=limit)
    assert {(found.value, found.estimate, found.nodes) for found in analysis.values()} == {
        (-1, -1, 0)
    }
    labels = solver.label([LOST_BY_THE_BOOK], actions=True, limit=limit)
    assert set(labels.action_values[0]) == {-1, labels.ILLEGAL}
    for move in LOST_BY_THE_BOOK.legal_moves():
        assert solver.solve(LOST_BY_THE_BOOK.play(move), limit=limit).estimate > 0.99


def test_the_book_calls_no_position_won_that_is_not():
    """Positions with the pieces of a won one, but another last piece, are mostly unknown to it."""
    generator, search, known = random.Random(1), Solver(book=False), 0
    lost = [row.state for row in proof_rows() if row.highest == -1 and len(row.state.pieces) == 7]
    for state in generator.sample(lost, 10):
        won = state.play(generator.choice(state.legal_moves()))
        for piece in won.pieces:
            if piece.player == won.last.player:
                other = Four._of(pack(won.size, won.shapes, won.pieces, piece))
                if other._book_value() is not None:
                    assert search.solve(other, distance=False).value == other._book_value()
                    known += 1
    assert 10 <= known < 30


def test_a_strategy_gets_the_hard_replies_and_resumes(tmp_path):
    start, proof, work = parse("four size=5 shapes=1,2,3L"), tmp_path / "proof.tsv", tmp_path / "w"
    Solver().prove(start, export=proof)
    first = Strategy(WorkLog(work), easy_nodes=100)
    first.add_proof(proof)
    solver = Solver()
    for state, action in first.actions.items():
        lost = state if action == book.LOST else state.play(action)
        assert solver.solve(lost, distance=False).value == -1
    hard = {won for won, nodes in first.costs.items() if nodes > 100}
    assert len(hard) > 1 and hard <= first.actions.keys()
    size, second = work.stat().st_size, Strategy(WorkLog(work), easy_nodes=100)
    second.add_proof(proof)
    assert (second.actions, work.stat().st_size) == (first.actions, size)


def test_a_work_log_with_windows_line_ends_loses_only_its_torn_line(tmp_path):
    path = tmp_path / "work"
    path.write_bytes(b"a\t1\r\nb\t22\r\nc\t3")
    WorkLog(path).add("d", 4)
    assert WorkLog(path) == {"a": (1,), "b": (22,), "d": (4,)}
