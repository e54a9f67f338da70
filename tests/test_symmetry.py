"""`transform` gives the twin's symmetries, and `canonical` picks one state from each class."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from quartofour import Batch, Labels, Solver, count_positions, parse

from . import strategies, twin
from .mixtures import STARTS, mixture

each_game = pytest.mark.parametrize("game", ["quarto", "four"])
some = settings(max_examples=40, deadline=None)
few = settings(max_examples=15, deadline=None)


def canonical(position):
    return parse(position.notation()).canonical()


def classes_after(states):
    children = (state.play(move) for state in states for move in state.legal_moves())
    return {child.canonical() for child in children if not child.is_over}


@each_game
@few
@given(data=st.data())
def test_canonical_is_an_image(game, data):
    position = data.draw(strategies.POSITIONS[game])
    assert twin.parse(canonical(position).notation()) in position.images()


@each_game
@some
@given(data=st.data())
def test_images_share_their_canonical_state(game, data):
    position = data.draw(strategies.POSITIONS[game])
    state = canonical(position)
    generator = data.draw(st.randoms(use_true_random=True))
    for symmetry in generator.sample(range(position.symmetry_count), 12):
        assert canonical(position.image(symmetry)) == state
    assert state.canonical() == state
    assert parse(state.notation()) == state


@pytest.mark.parametrize(
    ("text", "symmetries"),
    [
        ("..4./..../3b../.c85 2", 32 * 384),
        ("0.../.3../..5./...9 - squares", 8 * 384),  # symmetric in itself, so images tie
        ("RR./Rg./.gB c3", 8 * 24),
        ("RggB a1 size=5", 8 * 24),
    ],
)
def test_all_images_of_one_position(text, symmetries):
    position = twin.parse(text)
    assert position.symmetry_count == symmetries
    assert len({canonical(image) for image in position.images()}) == 1


def test_squares_has_fewer_symmetries():
    corner, centre = (twin.parse(f"{rows}/..../.... 1") for rows in ("0.../....", "..../.0.."))
    assert canonical(corner) == canonical(centre)
    assert canonical(replace(corner, squares=True)) != canonical(replace(centre, squares=True))


def test_the_last_piece_is_part_of_the_position():
    assert parse("RR./Rg./.gB c3").canonical() != parse("RR./Rg./.gB a1").canonical()


def test_the_last_piece_breaks_a_tie():
    # A flip and a swap of colours exchange the two single cells.
    assert parse("RggB a1").canonical() == parse("RggB d1").canonical()


@pytest.mark.parametrize(
    ("start", "counts"), [("quarto", [1, 8, 148]), ("four", [4, 50]), ("four-beginner", [3, 30])]
)
def test_known_numbers_of_classes(start, counts):
    states = {parse(start)}
    for count in counts:
        states = classes_after(states)
        assert len(states) == count


@each_game
@few
@given(data=st.data())
def test_count_positions_counts_canonical_states(game, data):
    state = parse(data.draw(strategies.POSITIONS[game]).notation())
    assert count_positions(state, 0) == (0 if state.is_over else 1)
    children = classes_after([state])
    assert count_positions(state, 1) == len(children)
    if len(children) <= 30:
        assert count_positions(state, 2) == len(classes_after(children))


@pytest.mark.parametrize("start", STARTS)
def test_transforms_are_all_of_the_twins_symmetries(start):
    state = max(mixture(start), key=lambda state: len(set(state.notation())))
    position, count = twin.parse(state.notation()), state.symmetry_count
    assert count == position.symmetry_count and state.transform(0)[0] == state
    images = set(Batch.repeat(state, count).transform(np.arange(count))[0])
    assert set(Batch(images).canonical()) == {state.canonical()}
    for symmetry in np.random.default_rng(1).integers(0, count, 200):
        assert parse(position.image(int(symmetry)).notation()) in images


@pytest.mark.parametrize("start", STARTS)
def test_a_mapped_action_leads_to_the_image_of_the_child(start):
    batch, generator = mixture(start), np.random.default_rng(1)
    ks = generator.integers(0, batch.symmetry_count, len(batch))
    images, mapped = batch.transform(ks)
    for state, k, image, actions in zip(batch, ks, images, mapped, strict=True):
        alone = state.transform(k)
        assert alone[0] == image == parse(image.notation()) and np.array_equal(alone[1], actions)
        legal = np.flatnonzero(state.action_mask())
        assert np.array_equal(np.flatnonzero(actions != -1), legal)
        assert np.array_equal(state.transform(0)[1][legal], legal)
        children = Batch.repeat(state, len(legal)).play(legal).transform(k)[0]
        assert children == Batch.repeat(image, len(legal)).play(actions[legal])


@pytest.mark.parametrize(
    ("start", "plies"),
    [
        ("quarto", 12),
        ("quarto squares calls", 12),
        ("quarto torus attributes=height,fill", 12),
        ("quarto squares attributes=colour,shape,fill", 12),
        ("four size=5", 5),
    ],
)
def test_every_symmetry_keeps_each_actions_value(start, plies):
    solver, batch = Solver(), Batch.random(parse(start), plies, 20, seed=1, quiet=True)
    labels = solver.label(batch, actions=True)
    row = np.argmax([len(set(values)) for values in labels.action_values])
    values, count = labels.action_values[row], batch.symmetry_count
    legal = values != Labels.ILLEGAL
    assert len(set(values[legal])) > 1
    images, mapped = Batch.repeat(batch[row], count).transform(np.arange(count))
    found = solver.label(images, actions=True).action_values
    assert np.all(np.take_along_axis(found, mapped[:, legal], axis=1) == values[legal])
    assert np.all(solver.label(images).value == labels.value[row])  # this is never made canonical
