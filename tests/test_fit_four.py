"""The fitting of FOUR's move network."""

import random

import numpy as np
import pytest

from quartofour import Four, Solver, random_positions
from quartofour._four.kernel import WEIGHTS, kernel
from quartofour._kernels.search import Search, Table

pytest.importorskip("torch")

from tools.fit_four import HIDDEN, RANK, Experiment, outputs_of
from tools.training import torch


class RankedExperiment(Experiment):
    def choose(self, ranks):
        self.ranks = []
        for index in super().choose(ranks):
            self.ranks.append(ranks[index])
            yield index


@pytest.fixture(scope="module")
def experiments():
    table, generator, found = Table(2**20), random.Random(1), {}
    search = Search(table, 1)
    for state in random_positions(Four(), 17, 12, seed=1):
        experiment = RankedExperiment(generator, table, search)
        kernel.survey(search, state._packed, experiment)
        if experiment.actions:
            found[state] = experiment
    assert len(found) > 5
    return found


def test_a_trial_says_whether_its_move_wins(experiments):
    solver = Solver(book=False)
    for state, experiment in experiments.items():
        values = [solver.solve(state._after(a), distance=False).value for a in experiment.actions]
        assert experiment.trials["wins"][: len(values)].tolist() == [v < 0 for v in values]


def test_the_kernel_computes_the_fitters_network(experiments):
    weights = torch.tensor(np.fromfile(WEIGHTS, np.int8).reshape(-1, HIDDEN)).float()
    for experiment in experiments.values():
        ranks = outputs_of(weights, experiment.trials[None])[0, :, RANK].tolist()
        assert ranks[: len(experiment.ranks)] == experiment.ranks
