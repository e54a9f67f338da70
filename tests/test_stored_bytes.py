"""`to_bytes` and pickles: a format that stays, and a check that is as strict as `parse`."""

import pickle
import random

import pytest

from quartofour import Batch, Four, InvalidPositionError, Quarto, parse

from .mixtures import STARTS, mixture

# Format 1. These must open for good.
QUARTO = b"quarto 1\n" + bytes.fromhex("0a000c0000000000 f0ff f0ff 04 01 31 01")
FOUR = b"four 1\n\x07\x07\x14" + bytes(3) + b"\3\0\0" + bytes(3 * 18) + b"\1\2\0" + bytes(3 * 11)
STORED = {
    "0123/..../..../.... 4 squares torus attributes=height,colour,shape calls missed": QUARTO,
    "RRg c1 size=7 shapes=1,2,3L": FOUR,
}


@pytest.mark.parametrize("text", STORED)
def test_the_first_format_opens(text):
    state, stored = parse(text), STORED[text]
    assert type(state).from_bytes(stored) == state and state.to_bytes() == stored
    rows = stored.split(b"\n", 1)[1] * 2
    assert list(Batch.from_bytes(stored + rows, type(state))) == [state] * 2


@pytest.mark.parametrize("start", STARTS)
def test_pickles_come_back_by_public_names(start):
    for thing in (mixture(start), *mixture(start)):
        stored = pickle.dumps(thing)
        assert pickle.loads(stored) == thing and b"quartofour._" not in stored


@pytest.mark.parametrize("start", STARTS)
def test_changed_bytes_open_only_if_they_are_a_position(start):
    generator, outcomes = random.Random(1), set()
    for state in generator.choices(mixture(start), k=500):
        game, stored = type(state), bytearray(state.to_bytes())
        first = stored.index(b"\n") + 1
        for _ in range(generator.choice([1, 1, 2])):
            used = [
                at for at in range(first, len(stored)) if stored[at] or generator.random() < 0.2
            ]
            at = generator.choice(used)
            stored[at] = (stored[at] + generator.choice([-2, -1, 1, 2, 16, 128])) % 256
        try:
            unchecked = game._of(bytes(stored[first:]))
            is_position = parse(unchecked.notation()) == unchecked
        except (ValueError, IndexError):
            is_position = False
        outcomes.add(is_position)
        if is_position:
            assert game.from_bytes(stored) == unchecked
        else:
            with pytest.raises(InvalidPositionError, match="damaged"):
                game.from_bytes(stored)
    assert outcomes == {False, True}


def test_other_bytes_are_refused():
    for stored in (b"", FOUR, QUARTO[:-1], QUARTO + QUARTO[-16:], QUARTO.replace(b" 1", b" 2", 1)):
        with pytest.raises(InvalidPositionError):
            Quarto.from_bytes(stored)
    with pytest.raises(TypeError):
        Four.from_bytes(99)
    with pytest.raises(InvalidPositionError, match="row 1"):
        Batch.from_bytes(QUARTO + QUARTO[-16:] + Quarto().to_bytes()[-16:], Quarto)


@pytest.mark.parametrize("text", STORED)
def test_a_batch_that_is_cut_anywhere_is_refused(text):
    state, (line, row) = parse(text), STORED[text].split(b"\n", 1)
    stored = Batch([state] * 2).to_bytes()
    assert stored == line.replace(b"1", b"2 2\n") + 3 * row  # format 2 must open for good, too
    assert list(Batch.from_bytes(stored, type(state))) == [state] * 2
    for damaged in (stored + row, *(stored[:length] for length in range(len(stored)))):
        with pytest.raises(InvalidPositionError):
            Batch.from_bytes(damaged, type(state))
