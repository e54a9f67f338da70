"""Keeps a proof's file fresh, and never loses what that file proved before."""

from __future__ import annotations

import logging
import os
from pathlib import Path
from time import monotonic

from .._io.saving import JOURNAL_SUFFIXES, OutputFile, beside, identity_of, real_path
from .._model.state import AnyState
from ..errors import ProofError
from .files import MOST_LINES, ProofRow, content_of, read_proof
from .tree import Fact, Tree

SECONDS_BETWEEN_EXPORTS = 300
MOST_SHARE = 0.05  # of the time, for the exports of a large proof

log = logging.getLogger("quartofour")


def check_apart(export: Path, checkpoint: Path) -> None:
    own_files = [beside(real_path(checkpoint), end) for end in ("", *JOURNAL_SUFFIXES)]
    is_linked = os.path.isfile(export) and identity_of(export) == identity_of(checkpoint)
    if is_linked or real_path(export) in own_files:
        raise ValueError("the export would overwrite the checkpoint; give it another file")


class Export:
    """Making one fails if the path cannot be written."""

    def __init__(self, path: Path) -> None:
        self._file = OutputFile(path)
        self._written: bytes | None = None
        self._due_at = monotonic() + SECONDS_BETWEEN_EXPORTS

    def refresh(self, tree: Tree) -> None:
        """Write if it is time. A failure must not end the proof."""
        if (started := monotonic()) >= self._due_at and not self._file.is_stream:
            try:
                self.write(tree)
            except OSError as error:
                log.warning("%s; the proof goes on", error)
            pause = (monotonic() - started) / MOST_SHARE
            self._due_at = monotonic() + max(SECONDS_BETWEEN_EXPORTS, pause)

    def write(self, tree: Tree) -> None:
        file, rows = self._file, list(tree.rows())
        if not tree.root.is_settled and not file.is_stream and self._proves_more(file.path, tree):
            file = OutputFile(file.path.with_name(f"new-{file.path.name}"))
            log.warning("%s holds other work, so this goes to %s", self._file.path, file.path)
        content = content_of(rows, is_packed=file.path.suffix == ".gz")
        file.write(content, is_replaceable=lambda old: self._is_replaceable(old, tree))
        self._written = content
        if len(rows) + 2 > MOST_LINES:
            log.warning("%s is too large to be read again; keep the checkpoint", file.path)

    def _proves_more(self, path: Path, tree: Tree) -> bool:
        rows = not self._is_our_last(path) and rows_about(tree.root.state, path, allow_remarks=True)
        return bool(rows and not knows_leaves(tree, rows))

    def _is_replaceable(self, path: Path, tree: Tree) -> bool:
        if self._is_our_last(path):
            return True
        rows = rows_about(tree.root.state, path, allow_remarks=False)
        return bool(rows and knows_leaves(tree, rows))

    def _is_our_last(self, path: Path) -> bool:
        try:
            is_as_long = self._written is not None and path.stat().st_size == len(self._written)
            return is_as_long and path.read_bytes() == self._written
        except OSError:
            return False


def rows_about(root: AnyState, path: Path, *, allow_remarks: bool) -> list[ProofRow]:
    """No rows, unless the file is a whole proof file of this position."""
    try:
        rows = read_proof(path, allow_remarks=allow_remarks)
    except (ProofError, OSError):
        return []
    return rows if rows[0].state.canonical() == root else []


def knows_leaves(tree: Tree, rows: list[ProofRow]) -> bool:
    """Whether the tree knows the root's claim, and that of every leaf.

    A leaf that the root does not lead to is separate work, which no export would hold.
    """
    in_proof = {tree.root.state}
    for row in rows:
        state = row.state.canonical()
        is_known = state in in_proof and implies(tree.fact_of(state), row)
        if (row.is_leaf or row is rows[0]) and not is_known:
            return False
        if state in in_proof and not row.is_leaf:
            in_proof.update(state._distinct_children())
    return True


def implies(fact: Fact, row: ProofRow) -> bool:
    return row.lowest <= fact.lowest and fact.highest <= row.highest
