"""Arrays, pictures, the adapters and the examples."""

import pickle
import runpy
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from quartofour import Four, IllegalMoveError, Quarto, Solver, parse

from . import strategies
from .helpers import ROOT, WON_QUARTO

SHAPES = {"quarto": ((4, 4, 13), 306), "four": ((11, 11, 51), 3872)}
OPENSPIEL_GAMES = {
    "quartofour_quarto": Quarto(),
    "quartofour_quarto(squares=True,calls=True)": Quarto(squares=True, calls=True),
    "quartofour_four": Four(),
    "quartofour_four(size=7,shapes=1_2_3L)": Four.beginner(),
    "quartofour_four(shapes=1_2)": Four(shapes=("1", "2")),
    "quartofour_four(shapes=2_)": Four(shapes=("2",)),
}


def labels_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("game", SHAPES)
@given(data=st.data())
@settings(max_examples=30)
def test_arrays_have_fixed_shapes_and_tell_positions_apart(game, data):
    state = parse(data.draw(strategies.POSITIONS[game]).notation())
    mask, moves = state.action_mask(), state.legal_moves()
    assert (state.to_array().shape, len(mask)) == SHAPES[game]
    assert tuple(map(state.move, np.flatnonzero(mask))) == moves
    assert list(map(state.action, moves)) == list(np.flatnonzero(mask))
    children = [child for child in map(state.play, moves) if not child.is_over]
    assert len({child.to_array().tobytes() for child in children}) == len(set(children))


def test_the_documented_planes():
    quarto = parse(WON_QUARTO + " calls").to_array()
    assert list(quarto[2, 1]) == [1, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0, 1, 0]
    four = parse("RRg c1 size=3 shapes=1,2").to_array()
    assert list(np.flatnonzero(four[2, 4, :12])) == [1, 4, 9, 10, 11]
    assert list(np.flatnonzero(four[0, 0]) - 12) == [0, 4, 5, 8, 9, 12, 13] + [
        *(16, 17, 21, 24, 25, 28, 29, 32)
    ]
    assert four[:, :, 11].sum() == 3 * 5


@pytest.mark.parametrize("game", SHAPES)
@given(data=st.data())
@settings(max_examples=20)
def test_pictures_name_every_piece(game, data):
    state = parse(data.draw(strategies.POSITIONS[game]).notation())
    labels = labels_of(state._repr_svg_())
    for letter in set(rows := state.notation().split()[0]) - set("./-"):
        assert labels.count(letter) >= rows.count(letter)


def test_an_analysed_picture_gives_each_move_its_value():
    state = parse("RRg c1 size=4 shapes=1,2,3L")
    analysis = Solver().analyse(state)
    labels = labels_of(analysis.svg())
    for move, solution in analysis.items():
        verdict = f"{'win' if solution.value == 1 else 'loss'} in {solution.distance}"
        assert labels[labels.index(str(move)) + 1] == verdict


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("text", ["quarto", "quarto squares calls", "four", WON_QUARTO])
def test_pettingzoos_own_tests(text):
    from pettingzoo.test import api_test, seed_test

    from quartofour.pettingzoo import env

    api_test(env(parse(text)), num_cycles=100)
    seed_test(lambda: env(parse(text)), num_cycles=50)


def test_pettingzoo_checks_moves_and_rewards_the_winner():
    from quartofour.pettingzoo import env

    game = env(start := parse("012./..../..../.... 3"))
    game.reset()
    with pytest.raises(IllegalMoveError):
        game.step(0)
    game.step(start.action("d1"))
    assert game.rewards == {"player_0": 1, "player_1": -1}


@pytest.mark.parametrize("name", OPENSPIEL_GAMES)
def test_openspiels_own_test_and_its_mcts_bot(name):
    import pyspiel
    from open_spiel.python.algorithms import mcts

    import quartofour.openspiel  # noqa: F401

    game, position = pickle.loads(pickle.dumps(pyspiel.load_game(name))), OPENSPIEL_GAMES[name]
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    generator, state = np.random.RandomState(1), game.new_initial_state()
    bot = mcts.MCTSBot(
        game, 2, 8, mcts.RandomRolloutEvaluator(1, generator), random_state=generator
    )
    while not state.is_terminal():
        state.apply_action(action := bot.step(state))
        position = position.play(action)
    assert position.is_over and state.returns()[1 - position.player] == (
        position.winner is not None
    )


@pytest.mark.parametrize(
    ("extra", "module"), [("pettingzoo", "pettingzoo"), ("openspiel", "pyspiel")]
)
def test_a_missing_package_names_its_extra(extra, module):
    code = f"import sys; sys.modules['{module}'] = None; import quartofour.{extra}"
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert f"quartofour[{extra}]" in errors


def test_solving_loads_neither_numpy_nor_rich():
    code = f"""
import sys, quartofour._cli
quartofour._cli.main(["solve", "{WON_QUARTO}"])
print(sorted({{"numpy", "rich"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("[]\n")


def test_the_labelling_example(tmp_path):
    runpy.run_path(str(ROOT / "examples/label_positions.py"))["main"](tmp_path / "labels.npz", 50)
    labels = np.load(tmp_path / "labels.npz")
    assert labels["positions"].shape == (50, 4, 4, 13)
    assert labels["masks"][np.arange(50), labels["actions"]].all()
    assert {0, 1} <= set(labels["values"]) <= {-1, 0, 1}


def test_the_grading_example(capsys):
    runpy.run_path(str(ROOT / "examples/grade_agent.py"), run_name="__main__")
    thrown, won = (int(word) for word in capsys.readouterr().out.split() if word.isdecimal())
    assert 0 < thrown < won
