"""A finding as a checkpoint's row, and the checks that keep a damaged row out of a proof."""

from __future__ import annotations

import json
import zlib
from typing import Any

from .._kernels.search import NO_ACTION
from .._model.questions import tightened
from .._model.state import AnyState
from .._solving.sampling import Lead
from .jobs import Finding

Record = tuple[Any, ...]  # position, lowest, highest, action and leads, as SQLite gives them
AS_JSON = json.JSONEncoder(default=bytes.hex).encode
OLD_WORK_OF_A_NODE = 15  # before format 3, leads were in the networks' own unit


def checksum_of(*values: object) -> int:
    """CRC-32 of the values as JSON, which writes numbers the same way on every system."""
    return zlib.crc32(AS_JSON(values).encode())


def record_of(finding: Finding) -> Record:
    state, lowest, highest, action, leads = finding
    return state._packed, lowest, highest, action, None if leads is None else AS_JSON(leads)


def state_of(position: Any, root: AnyState) -> AnyState:
    """Before format 3, a position was kept as its notation, which takes far longer to read."""
    kernel = root._kernel
    packed = position if isinstance(position, bytes) else type(root).parse(position)._packed
    is_lawful = len(packed) == kernel.ROW_BYTES and kernel.first_fault(packed, root._packed) is None
    if not is_lawful or packed != kernel.canonical(packed):
        raise ValueError("its position does not belong to this proof")
    return root._of(packed)


def finding_of(record: Record, root: AnyState) -> Finding:
    """Raises `ValueError` or `TypeError` for anything that a proof of the root cannot have kept."""
    position, lowest, highest, action, text = record
    state = state_of(position, root)
    are_whole = type(lowest) is type(highest) is int and -1 <= lowest <= highest <= 1
    if not are_whole or tightened(state, (lowest, highest)) != (lowest, highest):
        raise ValueError("its bounds are impossible")
    if action != NO_ACTION and not is_legal(state, action):
        raise ValueError("its move is illegal")
    if text is None:
        return Finding(state, lowest, highest, action)
    leads = [Lead(*lead) for lead in json.loads(text)]
    is_derived = lowest == highest and not leads and (action != NO_ACTION or lowest < 0)
    is_split = highest - lowest == 2 and all(is_sound(state, lead) for lead in leads)
    if state.is_over or not (is_derived or is_split):
        raise ValueError("its estimates are impossible")
    if isinstance(position, str):
        leads = [Lead(*lead[:2], *(n / OLD_WORK_OF_A_NODE for n in lead[2:])) for lead in leads]
    return Finding(state, lowest, highest, action, leads)


def is_legal(state: AnyState, action: object) -> bool:
    if type(action) is not int or not 0 <= action < state.ACTION_COUNT:
        return False
    return state._kernel.after(state._packed, action) is not None


def is_sound(state: AnyState, lead: Lead) -> bool:
    is_answer = lead.is_won is None or type(lead.is_won) is bool
    has_numbers = lead.proof_number >= 0 <= lead.disproof_number
    return is_answer and has_numbers and is_legal(state, lead.action)
