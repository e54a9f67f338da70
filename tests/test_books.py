"""The opening books against the search."""

import random
from functools import cache

import pytest

from quartofour import Four, Limit, Quarto, Solver, parse, random_positions
from quartofour._four.book import PROOFS
from quartofour._proofs.files import read_proof
from quartofour._quarto.book import BOOKS, Book, path_of, write_book
from tools import make_book

from . import twin
from .helpers import check_line

PROOF = PROOFS[Four.beginner()]


@pytest.mark.parametrize("calls", [False, True])
@pytest.mark.parametrize("squares", [False, True])
def test_a_sample_is_solved_again(squares, calls):
    book, search = Solver(), Solver(book=False)
    states = list(random_positions(Quarto(squares=squares, calls=calls), 5, 400, seed=1))
    decisive = [state for state in states if (book.solve(state).distance or 0) > 1]
    assert decisive
    for state in states[:10] + decisive[:8]:
        stored, found = book.solve(state), search.solve(state)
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
    assert sum(path_of(parse(name)).stat().st_size for name in BOOKS) < 2_000_000


def test_making_a_book_resumes_after_a_torn_line(tmp_path, capsys):
    states = {state.canonical() for state in random_positions(Quarto(), 5, 4, seed=2)}
    work = tmp_path / "work.tsv"
    entries = make_book.solve_level(states, Solver(book=False), work)
    work.write_text(work.read_text()[:-2])
    assert make_book.solve_level(states, Solver(book=False), work).keys() == entries.keys()
    assert "1 of 4 positions" in capsys.readouterr().out
    write_book(tmp_path / "book.bin", entries)
    for state, entry in entries.items():
        assert Book(tmp_path / "book.bin").entry(state) == entry
        assert Book(path_of(Quarto())).entry(state).distance == entry.distance


@cache
def proof_rows():
    return read_proof(PROOF, parse)


def test_the_shipped_proof_holds():
    report = Solver().verify("four-beginner", sample=0)
    assert (report.state, report.bounds, report.fault) == (Four.beginner(), (1, 1), None)
    assert PROOF.stat().st_size < 3_000_000
    leaves = [row for row in proof_rows() if row.is_leaf]
    for row in sorted(leaves, key=lambda row: -len(row.state.pieces))[:5]:
        assert Solver(book=False).solve(row.state, distance=False).value == row.lowest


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
