"""The package among the tools that users bring: JSON, pandas, PyInstaller and the collector."""

import gc
import json
import subprocess
import sys
import threading

import pytest

from quartofour import Batch, Four, Labels, Limit, Player, Quarto, Solver, parse, read_positions
from quartofour._cli import main
from quartofour._kernels.search import Search

from .helpers import ENDLESS, SMALL_FOUR, WON_QUARTO
from .proofs import RELEASE


def test_to_dict_is_what_the_commands_print(capsys):
    solver, state, proof = Solver(), parse(WON_QUARTO), RELEASE / "proof.tsv.gz"
    results = {
        ("solve", WON_QUARTO): solver.solve(state),
        ("review", WON_QUARTO, "b1:7"): solver.review(state, "b1:7")[0],
        ("verify", str(proof)): solver.verify(proof),
    }
    for call, result in results.items():
        assert main([*call, "--threads", "1", "--json"]) == 0
        work = {"nodes": 0, "seconds": 0}
        assert json.loads(capsys.readouterr().out) | work == result.to_dict() | work
    assert results["solve", WON_QUARTO].to_dict()["best_move"] == "b1:f"
    assert results["verify", str(proof)].to_dict()["proven"] is True


def test_the_blanks_of_pandas_are_empty_cells():
    pd, state = pytest.importorskip("pandas"), parse("012./..../..../.... 3")
    cells = [0, 1, 2] + [pd.NA] * 13
    frame = pd.DataFrame([cells, cells], dtype="Int8")
    assert Quarto.from_board(cells, 3) == Quarto.from_board(cells, 3, empty=pd.NA) == state
    assert Quarto.from_board(frame.iloc[0], 3) == state
    batch = Batch.from_boards(frame, pd.Series([3, pd.NA], dtype="Int8"))
    assert list(batch) == [state, Quarto.from_board(cells, pd.NA)]


def test_a_frozen_program_solves_both_games(tmp_path):
    pytest.importorskip("PyInstaller")
    (tmp_path / "app.py").write_text(
        "from quartofour import *\n"
        "print(*(Solver().solve(s, distance=False).value for s in (Quarto(), Four.beginner())))\n"
    )
    optional = ["--exclude-module=numpy", "--exclude-module=distributed"]  # only to save time
    freeze = [sys.executable, "-m", "PyInstaller", *optional, "app.py"]
    subprocess.run(freeze, cwd=tmp_path, check=True, capture_output=True)
    assert subprocess.check_output([tmp_path / "dist/app/app"], text=True).split() == ["0", "1"]


def fail(*_):
    raise ZeroDivisionError


FEW = Limit(nodes=3000)
USES = {
    "solve": lambda solver, state: solver.solve(state, progress=bool),
    "analyse": lambda solver, state: solver.analyse(state, limit=FEW, on_result=bool),
    "review": lambda solver, state: solver.review(state, [state.legal_moves()[0]], limit=FEW),
    "solve_many": lambda solver, state: list(solver.solve_many([state] * 9)),
    "label": lambda solver, state: solver.label([state] * 9, actions=True),
    "prove": lambda solver, state: solver.prove(state, progress=bool),
    "verify": lambda solver, state: solver.verify(RELEASE / "proof.tsv.gz"),
    "choose": lambda solver, state: Player(solver=solver, limit=FEW).choose(state),
    "failure": lambda solver, state: solver.solve(parse(ENDLESS), progress=fail),
}


@pytest.mark.parametrize("use", USES)
def test_a_dropped_solver_frees_its_memory_without_the_cycle_collector(use):
    def searches():
        return sum(type(thing) is Search for thing in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before, solver = searches(), Solver(threads=2)
        for text in (WON_QUARTO, SMALL_FOUR):
            try:  # noqa: SIM105, for `suppress` would keep the traceback
                USES[use](solver, parse(text))
            except ZeroDivisionError:
                pass
        table = solver._searcher.table
        del solver
        assert (searches(), sys.getrefcount(table)) == (before, 2)
    finally:
        gc.enable()


def test_rows_that_a_stop_has_left_get_no_look_at_their_moves():
    """A look would prove this start, whose first piece ends the game."""
    stop, batch = threading.Event(), Batch.repeat(Four(shapes=["1"]), 3)
    stop.set()
    labels = Solver().label(batch, limit=Limit(stop=stop))
    assert labels.value.tolist() == [Labels.UNPROVEN] * 3
    assert batch.action_mask()[0, labels.best_action[0]]
    assert Solver().label(batch, limit=Limit(nodes=0)).value.tolist() == [1] * 3


class OneLine:
    """A pipe whose writer waits for the answer."""

    def __init__(self, line):
        self._blocks = [f"{line}\n".encode()]

    def read(self, size):
        return self._blocks.pop()


@pytest.mark.parametrize(
    "line", ["..4./..../3b../.c85 4", "..x./..../.... 3", "RRg/RR c9", "RRg c9", "four size=12"]
)
def test_a_first_line_that_is_meant_as_a_position_is_reported_at_once(line):
    entry = next(read_positions(OneLine(line)))
    assert (entry.line, entry.state) == (1, None) and entry.error


@pytest.mark.parametrize("title", ["12/26/2026 export", "../data/positions.csv", "Quarto"])
def test_other_first_lines_may_be_titles(tmp_path, title):
    (path := tmp_path / "list.csv").write_text(f"{title}\nid,position\n1,quarto\n")
    assert [entry.state for entry in read_positions(path)] == [Quarto()]
