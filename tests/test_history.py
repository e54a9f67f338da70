"""After `clear`, one thread repeats its nodes and moves, whatever it did before."""

import json
import os
import sys

import pytest

from quartofour import BUILD, Four, Limit, Solver, _kernels, parse
from quartofour._kernels.search import IS_CHECKING

from . import history
from .helpers import WON_QUARTO, run


def test_the_build_in_use():
    found = history.differences(30)
    assert found["differences"] == [] and found["jobs"] > 1000


@pytest.mark.parametrize("build", [name for name in _kernels.usable_builds() if name != BUILD])
def test_the_other_builds(build):
    rounds = 2 if build == "portable" else 30  # that one is compiled in a hurry, and is slow
    result = run(rounds, command=[sys.executable, "-m", "tests.history"], QUARTOFOUR_BUILD=build)
    found = json.loads(result.stdout)
    assert (found["build"], found["differences"]) == (build, [])


def test_labels_that_take_no_search_leave_no_nodes_for_the_next_call():
    solver, state = Solver(book=False), parse(WON_QUARTO)
    solver.label([parse("012./..../..../.... 3")] * 5)
    assert solver.solve(state).nodes == Solver(book=False).solve(state).nodes


def test_a_search_that_never_ran_has_no_leads_from_an_earlier_one():
    state, engine = Four().play("R:a1"), Solver(book=False)._searcher
    for is_cancelled in False, True:
        with engine.search(Limit(nodes=500)) as search:
            if is_cancelled:
                search.cancel()
            state._kernel.answer(search, state._packed, 99)
            assert bool(state._leads(search)) != is_cancelled


def test_only_the_flag_gives_the_checking_build():
    assert ("-DCHECKING" in os.environ.get("QUARTOFOUR_FLAGS", "")) == IS_CHECKING
