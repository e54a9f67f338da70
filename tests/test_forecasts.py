"""The size of a proof, the time left, and what happens where a search would take too long."""

import json
import pickle
import random
import re
from statistics import fmean
from types import SimpleNamespace

import pytest

from quartofour import Four, Limit, Player, Quarto, Solver, parse
from quartofour._cli import main
from quartofour._kernels import search as search_module
from quartofour._model.words import duration
from quartofour._proofs import jobs, prover
from quartofour._proofs.files import ProofRow
from quartofour._proofs.tree import Tree
from quartofour._solving import sampling

from .helpers import ENDLESS, SMALL_FOUR, WON_QUARTO
from .proofs import SIZE_5, tiny_jobs  # noqa: F401

MIDDLING = parse("RR/RR a1 size=6")  # lost, in millions of nodes


@pytest.mark.parametrize("text", [SIZE_5, SMALL_FOUR, WON_QUARTO, "0.../.7../..a./.... 3"])
def test_a_proof_that_fits_the_limit_gives_its_real_nodes(text):
    size = Solver().proof_size(parse(text), limit=Limit(nodes=10**8))
    assert (size.nodes, size.error, size.winner) == (Solver().prove(parse(text)).nodes, 0, None)
    assert size.core_seconds > 0 and pickle.loads(pickle.dumps(size)) == size


def test_a_finished_game_costs_nothing():
    assert Solver().proof_size(parse("0123/..../..../.... -")).nodes == 0


def test_a_sample_comes_near_the_real_nodes_and_a_seed_repeats_it():
    limit, real = Limit(nodes=500_000), Solver(book=False).solve(MIDDLING, distance=False).nodes
    first, second = (Solver().proof_size(MIDDLING, limit=limit, seed=1) for _ in range(2))
    assert (first.nodes, first.error) == (second.nodes, second.error)
    assert real / 2 < first.nodes < 2 * real and 0 < first.error < first.nodes
    assert first.winner == 1 - MIDDLING.player


def test_the_mean_of_the_walks_is_the_sum_of_the_leaves(monkeypatch):
    """Whatever the chances of the loser's moves, the weights undo them."""
    costs = dict(enumerate([5, 1, 40, 300]))
    root = Four().play("R:a1")
    actions = root._actions()[: len(costs)]
    leads = [sampling.Lead(action, None, 10 * (1 + action % 3), 1e9) for action in actions]
    search = search_module.Search(search_module.Table(1), 1)
    sampler = sampling.sampler_for(search, root, sampling.Probe(None, -1, leads))
    for index, action in enumerate(actions):
        sampler.probes[root.play(action)] = sampling.Probe(True, -1, [], costs[index])
    sampler.sample()
    assert fmean(sampler.samples) == pytest.approx(sum(costs.values()), abs=3 * sampler.error)
    assert sampler.error < 20


def test_a_few_walks_that_search_nothing_do_not_end_the_sampling():
    search = SimpleNamespace(nodes=0, is_spent=False)
    sampler = sampling.Sampler(search, Four(), 0, random.Random(0))

    def probe(_):
        search.nodes += len(sampler.samples) % 10 > 0
        return sampling.Probe(True, -1, [], 1)

    sampler._probe = probe
    sampler.sample(most_nodes=5000)
    assert search.nodes == 5000


@pytest.mark.parametrize(
    ("loses", "doubted", "candidates", "chosen"),
    [(0, [], 4, 2), (1, [], 4, 1), (0, [2], 4, 1), (0, [0, 1, 2], 3, 3)],
)
def test_the_winner_takes_the_cheapest_proof_unless_risky(
    monkeypatch, loses, doubted, candidates, chosen
):
    monkeypatch.setattr(sampling, "CANDIDATES", candidates)
    root = Four().play("R:a1")
    actions, costs = root._actions()[:4], [900, 500, 100, 700]
    ends = {root.play(action): cost for action, cost in zip(actions, costs, strict=True)}

    def probe(_, state, *__):
        return sampling.Probe(bool(loses) and ends[state] == 100, -1, [], ends[state])

    monkeypatch.setattr(sampling, "probe", probe)
    leads = [sampling.Lead(action, None, 1e9, 10 + index) for index, action in enumerate(actions)]
    for index in doubted:
        leads[index] = leads[index]._replace(proof_number=1)
    search = search_module.Search(search_module.Table(1), 1)
    found, size = sampling.cheapest_win(search, root, sampling.Probe(None, -1, leads), 1e6, 0)
    best = min(found.leads, key=lambda lead: lead.disproof_number)
    assert (found.action, best.action, size) == (actions[chosen], actions[chosen], costs[chosen])


@pytest.mark.parametrize("text", [SIZE_5, "four size=5", "R a1 size=5"])
def test_a_proof_with_sampled_choices_holds(tmp_path, monkeypatch, text):
    choose, choices = jobs.cheapest_win, []
    monkeypatch.setattr(jobs, "LEAST_CHOICE", 0)
    monkeypatch.setattr(jobs, "cheapest_win", lambda *given: choices.append(1) or choose(*given))
    monkeypatch.setattr(prover.Prover, "_job_size", lambda _: (3000, 10_000))
    proven = Solver().prove(parse(text), export=tmp_path / "proof.tsv")
    assert proven.value == Solver().solve(parse(text), distance=False).value
    assert choices and Solver().verify(tmp_path / "proof.tsv").proven


def split(tree, state, *numbers):
    """Gives the first children these proof and disproof numbers."""
    children = state._distinct_children()
    pairs = zip(children.values(), numbers, strict=False)
    tree.learn(jobs.Finding(state, leads=[sampling.Lead(a, None, *n) for a, n in pairs]))
    tree.update()
    return list(children)


@pytest.mark.parametrize(("refutation", "goes_on"), [(1e5, True), (100, False)])
def test_a_begun_reply_is_finished_unless_another_looks_like_a_refutation(refutation, goes_on):
    tree = Tree(Four().play("R:a1"))
    begun, other, *_ = split(tree, tree.root.state, (1000, 1e4), (1000, refutation))
    split(tree, begun, (1e9, 1000))
    first = tree.root.children[0].state
    assert first == (begun if goes_on else other)


def test_of_two_begun_replies_the_one_with_less_work_left_is_finished_first():
    tree = Tree(Four().play("R:a1"))
    barely_begun, nearly_done, *_ = split(tree, tree.root.state, (1000, 1e5), (1000, 1e5))
    split(tree, barely_begun, (1e6, 1000))
    split(tree, nearly_done, (1e9, 10))
    assert tree.root.children[0].state == nearly_done


def test_an_open_row_with_nothing_proven_below_it_is_split_by_a_job_again():
    """Only a job chooses the winner's move by sampling."""
    root = Four(size=8)
    begun, bare = list(root._distinct_children())[:2]
    below, chosen = (list(state._distinct_children())[-1] for state in (begun, bare))
    rows = [ProofRow(state, -1, 1, is_leaf=False) for state in (root, begun, bare, chosen)]
    proof = prover.Prover(Solver()._searcher, root)
    proof.adopt({"file": [*rows, ProofRow(below, 1, 1, is_leaf=True)]}, Limit())
    assert [proof.tree.is_split(row.state) for row in rows] == [True, True, False, False]


def test_a_books_value_decides_who_is_assumed_to_win():
    assert Solver().proof_size(Four(size=7), limit=Limit(nodes=20_000)).winner == 1


@pytest.mark.parametrize("state", [Four(), Quarto(), parse(ENDLESS)])
@pytest.mark.parametrize("nodes", [0, 1, 5000])
def test_any_limit_gives_finite_figures(state, nodes):
    size = Solver().proof_size(state, limit=Limit(nodes=nodes))
    assert size.nodes > 0 < size.error and json.dumps(size.to_dict(), allow_nan=False)


@pytest.mark.parametrize("limit", [None, Limit()])
def test_sampling_needs_a_limit(limit):
    with pytest.raises(ValueError, match="needs a limit"):
        Solver().proof_size(Four(), limit=limit)


@pytest.mark.usefixtures("tiny_jobs")
@pytest.mark.parametrize("flag", ["--checkpoint", "--from"])
def test_a_dry_run_counts_what_is_left_and_changes_no_file(tmp_path, capsys, flag):
    def nodes(*flags):
        capsys.readouterr()
        assert main(["prove", SIZE_5, "--dry-run", "--json", *map(str, flags)]) == 0
        printed = json.loads(capsys.readouterr().out)
        assert list(printed) == ["position", "nodes", "error", "core_seconds", "winner"]
        return printed["nodes"]

    files = {"--checkpoint": tmp_path / "a.db", "--from": tmp_path / "a.tsv"}
    whole = nodes("--checkpoint", files["--checkpoint"], "--export", files["--from"])
    assert list(tmp_path.iterdir()) == []
    options = {"checkpoint": files["--checkpoint"], "export": files["--from"]}
    Solver().prove(parse(SIZE_5), limit=Limit(nodes=whole * 2 // 3), **options)
    before = [file.read_bytes() for file in files.values()]
    assert 0 < nodes(flag, files[flag]) < whole * 2 // 3
    assert [file.read_bytes() for file in files.values()] == before
    Solver().prove(parse(SIZE_5), **options)
    assert nodes(flag, files[flag]) == 0


def test_a_dry_run_in_words(capsys, monkeypatch):
    monkeypatch.setattr(sampling, "Random", lambda seed: random.Random(1))
    assert main(["prove", "four", "--dry-run", "--nodes", "50000"]) == 0
    printed = capsys.readouterr().out
    assert "by sampling, if player" in printed
    assert re.search(r"about [\d,]+ years of one core", printed)


def test_progress_knows_what_is_left_and_the_tree_forgets_the_rest(monkeypatch):
    monkeypatch.setattr(prover, "SECONDS_BETWEEN_REPORTS", 0)
    monkeypatch.setattr(prover.Prover, "_job_size", lambda _: (800_000, 10_000))
    update, live, seen = Tree.update, [], []
    monkeypatch.setattr(Tree, "update", lambda tree: (update(tree), live.append(len(tree._nodes))))
    last = Solver().prove(MIDDLING, progress=seen.append)
    middle = [each for each in seen if 0.1 < each.nodes / last.nodes < 0.8]
    assert len(middle) > 5 and (last.nodes_left, last.seconds_left) == (0, 0)
    assert all(0.5 < each.nodes_left / (last.nodes - each.nodes) < 2 for each in middle)
    assert live[-1] == 1 < max(live)
    assert Solver().prove(Quarto(), limit=Limit(nodes=1000)).nodes_left is None


@pytest.mark.parametrize(("left", "seconds"), [(1e6, 10), (1e10, 10), (4e15, 3e5)])
def test_a_job_lasts_ten_seconds_or_under_a_ten_thousandth_of_the_proof(left, seconds):
    proof = prover.Prover(Solver(memory=1)._searcher, Four())
    proof.tree.root.children = [proof.tree.root]
    proof.tree.root.proof_number = proof.tree.root.disproof_number = left
    assert proof._job_size()[1] == pytest.approx(seconds)  # at a million nodes a second


class Warned(Exception):
    pass


@pytest.fixture
def impatient(monkeypatch):
    """The first warning ends the search, and comes with no wait."""

    def warn(message, *arguments):
        raise Warned(message % arguments)

    monkeypatch.setattr(search_module, "SLOW_SECONDS", 0)
    monkeypatch.setattr(sampling, "SHARE", 1e-12)
    monkeypatch.setattr(sampling.log, "warning", warn)


CALLS = {
    "solve": lambda state: Solver().solve(state),
    "solve_many": lambda state: list(Solver(threads=2).solve_many([state])),
    "analyse": lambda state: Solver().analyse(state, distance=False),
    "label": lambda state: Solver().label([state]),
    "review": lambda state: Solver().review(state, []),
    "explain": lambda state: Solver().explain(state, state.legal_moves()[0]),
    "prove": lambda state: Solver().prove(state),
    "choose": lambda state: Player(limit=None).choose(state),
    "command": lambda state: main(["solve", state.notation()]),
}


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("call", CALLS)
def test_a_search_of_years_says_so(call):
    with pytest.raises(Warned, match=r"may take about [\d,]+ (days|years); --seconds"):
        CALLS[call](Four())


@pytest.mark.usefixtures("impatient")
def test_a_short_or_limited_search_says_nothing():
    assert Solver().solve(parse("RR/R. a1 size=5")).value == -1
    assert Solver().solve(Four(), limit=Limit(nodes=100_000)).value is None
    assert Solver().prove(Four(), limit=Limit(nodes=100_000)).value is None


def test_where_only_the_book_knows_the_value_the_distance_is_left_out(capsys):
    solver, start = Solver(), Four.beginner()
    assert [solver.solve(s).verdict for s in (start, Four(size=7))] == ["win", "loss"]
    assert {found.verdict for found in solver.analyse(start).values()} == {"win", "loss"}
    assert "turns a win into a loss" in solver.explain(start, "R:a1").text
    assert main(["solve", "four-beginner"]) == main(["analyse", "four-beginner"]) == 0
    assert capsys.readouterr().err == ""


def test_a_distance_in_reach_is_still_found_with_the_book():
    state = parse("Grr.../.rr.../.GG.../..bb../..b..r/..GGrr/..GG.. f5 size=7")
    assert state._book_value() == -1 and not sampling.is_distance_out_of_reach(state)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0.1, "1 second"), (80, "80 seconds"), (4000, "70 minutes"), (3.3e9, "100 years")],
)
def test_durations(seconds, words):
    assert duration(seconds) == f"about {words}"
