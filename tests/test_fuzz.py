"""The quick form of `python -m tests.fuzz`."""

import pytest

from .fuzz import FUZZERS, fuzz

ROUNDS = {"positions": 1000, "checkpoints": 60}


@pytest.mark.parametrize("name", FUZZERS)
def test_spoilt_input_is_read_rightly_or_refused(name):
    outcomes = fuzz(name, ROUNDS.get(name, 200))
    assert outcomes["read"] and outcomes["refused"]
