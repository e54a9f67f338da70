"""Gymnasium's environments, one game at a time and many."""

import pickle
import runpy
import warnings

import numpy as np
import pytest

from quartofour import AgentError, Batch, Four, NotationError, Player, Quarto, parse

from .helpers import ROOT, WON_QUARTO

gymnasium = pytest.importorskip("gymnasium")
environments = pytest.importorskip("quartofour.gymnasium")

QUARTO, FOUR = "quartofour/Quarto-v0", "quartofour/Four-v0"
GAMES = [(QUARTO, {}), (QUARTO, {"squares": True, "calls": True}), (FOUR, {"size": 4})]
MODES = ["NextStep", "SameStep", "Disabled"]
WIN_IN_ONE = parse("012./..../..../.... 3")  # for player 0
LAST_CELL = parse("0f1e/c3d2/b4a5/879. 6")


def first_move(state):
    return state.legal_moves()[0]


def any_legal(generator, masks):
    return (generator.random(masks.shape) + masks).argmax(axis=-1)


@pytest.mark.parametrize(("name", "options"), [*GAMES, (FOUR, {})])
@pytest.mark.parametrize("opponent", ["random", 1, 3, first_move])
def test_gymnasiums_own_check(name, options, opponent):
    from gymnasium.utils.env_checker import check_env

    if (name, options, opponent) == (FOUR, {}, 3):
        opponent = 2  # level 3 would take seconds
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(name, opponent=opponent, **options).unwrapped)


@pytest.mark.parametrize(("name", "options"), GAMES)
@pytest.mark.parametrize("player", [0, 1])
def test_an_episode_is_a_game_by_the_rules(name, options, player):
    env = gymnasium.make(name, opponent=first_move, player=player, **options)
    generator, rewards = np.random.default_rng(1), set()
    for _ in range(30):
        state = (Quarto if name == QUARTO else Four)(**options)
        state = state.play(first_move(state)) if player else state
        (observation, info), reward, is_over = env.reset(), 0, False
        while True:
            assert np.array_equal(observation, state.to_array(player=player))
            assert np.array_equal(info["action_mask"], state.action_mask()) and not info["illegal"]
            assert np.array_equal(env.unwrapped.action_masks(), state.action_mask())
            assert (reward, is_over) == ({None: 0, player: 1}.get(state.winner, -1), state.is_over)
            if is_over:
                break
            state = state.play(action := any_legal(generator, info["action_mask"]))
            state = state if state.is_over else state.play(first_move(state))
            observation, reward, is_over, is_truncated, info = env.step(action)
            assert is_truncated is False
        rewards.add(reward)
    assert rewards >= {0 if "calls" in options else -1, 1}  # the first move is never a call


def test_a_draw_gives_nothing():
    env = gymnasium.make(QUARTO, player=LAST_CELL.player)
    info = env.reset(options={"position": LAST_CELL})[1]
    assert env.step(env.action_space.sample(info["action_mask"]))[1:3] == (0, True)


@pytest.mark.parametrize("action", [0, -1, 306, 2**70])
def test_an_illegal_action_loses_the_episode(action):
    env = gymnasium.make(QUARTO, player=0).unwrapped
    env.reset()
    _, reward, is_over, _, info = env.step(action)
    assert (reward, is_over, info["illegal"], env.position) == (-1, True, True, Quarto())
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(288)
    envs = gymnasium.make_vec(QUARTO, 2, player=0)
    envs.reset()
    _, rewards, are_over, _, infos = envs.step([288, action])
    assert rewards.tolist() == [0, -1] and envs.positions[1] == Quarto()
    assert are_over.tolist() == infos["illegal"].tolist() == [False, True]


@pytest.mark.parametrize("opponent", ["random", 2])
def test_a_seed_repeats_the_tosses_and_the_opponent(opponent):
    def starts(env, seed):
        return [env.reset(seed=None if n else seed)[0].tobytes() for n in range(20)]

    one, many = (m(QUARTO, opponent=opponent) for m in (gymnasium.make, gymnasium.make_vec))
    for env, seed in (one, 1), (many, 1), (many, [1]):
        first = starts(env, seed)
        assert first == starts(env, seed) != starts(env, 2)
        assert 3 < first.count(Quarto().to_array().tobytes()) < 17 and len(set(first)) > 3


def test_a_position_is_the_start_of_one_episode():
    env = gymnasium.make(QUARTO, player=0).unwrapped
    for given in WIN_IN_ONE, WIN_IN_ONE.notation():
        env.reset(options={"position": given})
        assert env.position == WIN_IN_ONE and env.step(70)[1:3] == (1, True)
    env.reset()
    assert env.position == Quarto()


def test_the_first_step_tells_of_a_game_that_the_opponent_ended_at_once():
    env = gymnasium.make(QUARTO, opponent=2, player=1)
    assert not env.reset(options={"position": WIN_IN_ONE})[1]["action_mask"].any()
    assert env.step(0)[1:3] == (-1, True)
    envs = gymnasium.make_vec(QUARTO, 2, opponent=2, player=1)
    envs.reset(options={"position": [WIN_IN_ONE, ".f../..../..../.... -"]})
    _, rewards, are_over, _, infos = envs.step([0, 288])
    assert (rewards.tolist(), are_over.tolist()) == ([-1, 0], [True, False])
    assert not infos["illegal"].any()


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"position": "four"}, ValueError, "game and options"),
        ({"position": "quarto squares"}, ValueError, "game and options"),
        ({"position": "0123/..../..../.... -"}, ValueError, "over"),
        ({"position": "nonsense"}, NotationError, "nonsense"),
        ({"position": 3}, TypeError, "position"),
        (WON_QUARTO, TypeError, "dict"),
    ],
)
def test_a_bad_start_is_refused(make, options, error, message):
    with pytest.raises(error, match=message):
        make(QUARTO).reset(options=options)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_no_option_is_ignored_without_a_word(make):
    with pytest.warns(UserWarning, match="ignores the option 'postion'; it takes 'position'"):
        make(QUARTO).reset(options={"postion": WON_QUARTO})
    for options, error in [
        ({"size": 7}, TypeError),
        ({"player": 2}, ValueError),
        ({"player": "first"}, TypeError),
        ({"opponent": 6}, ValueError),
        ({"opponent": "strong"}, TypeError),
        ({"game": "chess"}, ValueError),
    ]:
        with pytest.raises(error):
            make(QUARTO, **options)


@pytest.mark.parametrize(("name", "options"), GAMES)
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("player", "steps"), [(0, None), (1, None), (0, 4)])
def test_the_vector_form_does_what_gymnasiums_own_does(name, options, mode, player, steps):
    settings = {"opponent": first_move, "player": player, "max_episode_steps": steps, **options}
    ours = gymnasium.make_vec(name, 5, autoreset_mode=mode, **settings)
    theirs = gymnasium.make_vec(name, 5, "sync", {"autoreset_mode": mode}, **settings)
    assert isinstance(ours, environments.GameVectorEnv)
    for part in "observation_space", "action_space", "single_action_space", "metadata":
        assert getattr(ours, part) == getattr(theirs, part)
    generator, seen = np.random.default_rng(1), set()
    for seed in 1, [1, None, 3, None, 5], [None] * 5:
        check_alike(ours.reset(seed=seed), theirs.reset(seed=seed))
    for envs in ours, theirs:
        with pytest.raises(ValueError, match="3"):
            envs.reset(seed=[1, 2, 3])
    for _ in range(60):
        actions = any_legal(generator, ours.action_masks()) * (generator.random(5) > 0.03)
        check_alike(result := ours.step(actions), theirs.step(actions))
        seen |= {*result[1]}
        if mode == "Disabled" and (ended := result[2] | result[3]).any():
            check_alike(*(envs.reset(options={"reset_mask": ended}) for envs in (ours, theirs)))
        check_alike(ours.call("action_masks"), theirs.call("action_masks"))
    for part in "position", "player", "render_mode", "action_space":
        assert ours.get_attr(part) == theirs.get_attr(part)
    assert seen == {-1, 0, 1} or steps


def check_alike(ours, theirs):
    """Gymnasium fills an info only in the rows that it marks."""
    for mine, other in zip(ours, theirs, strict=True):
        if not isinstance(mine, dict):
            assert np.array_equal(mine, other) and np.asarray(mine).dtype == np.asarray(other).dtype
            continue
        assert mine.keys() == other.keys()
        for key in (key for key in other if not key.startswith("_")):
            rows = other[f"_{key}"]
            assert np.array_equal(mine[f"_{key}"], rows)
            if key == "final_info":
                check_alike([mine[key]], [other[key]])
            else:
                check_alike(mine[key][rows], other[key][rows])


@pytest.mark.parametrize("mode", MODES[:2])
def test_gymnasiums_wrappers_count_the_episodes(mode):
    envs = gymnasium.make_vec(QUARTO, 64, opponent=2, autoreset_mode=mode)
    counted, generator = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs), np.random
    counted.reset(seed=1)
    for _ in range(30):
        counted.step(any_legal(generator.default_rng(1), envs.action_masks()))
    assert np.mean(counted.return_queue) < -0.8 and 2 < max(counted.length_queue) <= 9
    assert 16 < envs.players.sum() < 48


def test_an_opponent_with_choose_actions_is_asked_once_a_step():
    class Counting(Player):
        def choose_actions(self, batch):
            sizes.append(len(batch))
            return super().choose_actions(batch)

    sizes, starts = [], Batch.random(Quarto(), 2, 8, seed=1)
    envs = gymnasium.make_vec(QUARTO, 8, opponent=Counting(level=2), player=0)
    envs.reset(options={"position": starts})
    assert envs.positions == starts
    envs.step(starts.random_actions(1))
    assert sizes == [8]


def test_an_opponent_at_fault_is_named():
    class Idle(Player):
        def choose_actions(self, batch):
            return np.zeros(len(batch), int)

    for make, opponent in (gymnasium.make, lambda state: "a1"), (gymnasium.make_vec, Idle()):
        with pytest.raises(AgentError, match="illegal"):
            make(QUARTO, opponent=opponent, player=1).reset()


def test_the_vector_form_refuses_calls_out_of_order_or_shape():
    envs = gymnasium.make_vec(QUARTO, 2, player=0, autoreset_mode="Disabled")
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([288, 288])
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(ValueError, match="2 games, but 1 position"):
        envs.reset(options={"position": [Quarto()]})
    with pytest.raises(ValueError, match="over"):
        envs.reset(options={"position": Batch([Quarto(), WIN_IN_ONE.play("d1")])})
    envs.reset()
    with pytest.raises(ValueError, match="shape"):
        envs.step([288])
    envs.step([0, 0])
    envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([288, 288])


def test_pictures_and_diagrams(capsys):
    env = gymnasium.make(FOUR, player=1, render_mode="ansi")
    env.reset()
    assert env.render() == str(env.unwrapped.position)
    envs = gymnasium.make_vec(QUARTO, 2, render_mode="rgb_array")
    envs.reset()
    assert np.stack(envs.render()).shape[::3] == (2, 3)
    gymnasium.make_vec(QUARTO, 2, player=0, render_mode="human").reset()
    assert capsys.readouterr().out == f"{Quarto()}\n" * 2


def test_a_pickled_environment_goes_on_alike():
    env = gymnasium.make(QUARTO, opponent=2, player=0)
    env.reset(seed=1)
    assert np.array_equal(pickle.loads(pickle.dumps(env)).step(288)[0], env.step(288)[0])


def test_the_training_example():
    """A forfeit would mean that the masks, the actions or the arrays do not fit the model."""
    pytest.importorskip("sb3_contrib")
    main, results = runpy.run_path(str(ROOT / "examples/train_ppo.py"))["main"], []
    main.__globals__["print"] = lambda result, **_: results.append(result)
    main(1, 4)
    assert [len(result.games) for result in results] == [4, 4]
    assert not any(result.standings["PPO"].forfeits for result in results)
