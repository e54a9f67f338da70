"""FOUR's positions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from .._core.state import State
from .kernel import kernel
from .notation import HEADER, checked_shapes, checked_size, pack, read_position
from .pieces import COLOURS, SHAPES, FourMove, FourPiece, cell_names, cells_of, extent_of


class Four(State[FourMove]):
    """A position of FOUR. `Four()` is the start, and `Four.parse` reads any other.

    The pieces must fit a box of `size` cells each way, and `shapes` are the ones in play.
    """

    __slots__ = ()

    ACTION_COUNT = kernel.ACTION_COUNT
    _MOVE_TYPE = FourMove

    def __init__(self, *, size: int = 9, shapes: Iterable[str] = SHAPES) -> None:
        object.__setattr__(
            self, "_packed", pack(checked_size(size), checked_shapes(shapes), (), None)
        )

    @classmethod
    def beginner(cls) -> Self:
        """The start of the beginner game: 7×7, without the squares."""
        return cls.parse("four-beginner")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a position such as `RR./Rg./.gB c3`."""
        return cls._of(read_position(text))

    @property
    def size(self) -> int:
        return self._packed[0]

    @property
    def shapes(self) -> tuple[str, ...]:
        return tuple(shape for bit, shape in enumerate(SHAPES) if self._packed[1] >> bit & 1)

    @property
    def pieces(self) -> tuple[FourPiece, ...]:
        """The pieces on the grid, by player, colour and shape."""
        return tuple(self._piece(slot) for slot, form in enumerate(self._forms) if form)

    @property
    def last(self) -> FourPiece | None:
        """The piece that was played last."""
        return None if self._packed[2] == kernel.NO_LAST else self._piece(self._packed[2])

    def pieces_left(self, player: int) -> tuple[tuple[str, str], ...]:
        """The colour and shape of each piece that a player still holds."""
        if player not in (0, 1):
            raise ValueError(f"the players are 0 and 1, not {player!r}")
        return tuple(
            (COLOURS[piece // 4], SHAPES[piece % 4])
            for piece in range(16)
            if self._packed[1] >> piece % 4 & 1 and not self._forms[16 * player + piece]
        )

    @property
    def reach(self) -> tuple[range, range]:
        """The rows and the columns that the next piece may use."""
        cells = [cell for piece in self.pieces for cell in piece.cells]
        if not cells:
            return range(2), range(2)
        rows, columns = (
            range(max(-kernel.MARGIN, extent - self.size), min(extent + kernel.MARGIN, self.size))
            for extent in extent_of(cells)
        )
        return rows, columns

    def notation(self) -> str:
        last = self.last
        words = ["/".join(self._rows()), cell_names(last.cells[:1])] if last else ["-", "-"]
        return " ".join(words + self._options())

    def __str__(self) -> str:
        rows = self._rows()
        lines = [f"{number} {' '.join(row)}" for number, row in enumerate(rows, 1)]
        header = "  " + " ".join("abcdefghi"[: len(rows[0])]) if rows else "(no pieces)"
        return "\n".join([header, *lines, self._caption()])

    @property
    def _forms(self) -> bytes:
        return self._packed[HEADER::3]

    def _piece(self, slot: int) -> FourPiece:
        form, left, top = self._packed[HEADER + 3 * slot :][:3]
        colour = COLOURS[slot // 4 % 4]
        return FourPiece(player=slot // 16, colour=colour, cells=cells_of(form, top, left))

    def _rows(self) -> list[str]:
        letters = {
            cell: piece.colour.lower() if piece.player else piece.colour
            for piece in self.pieces
            for cell in piece.cells
        }
        height, width = extent_of(letters) if letters else (0, 0)
        return [
            "".join(letters.get((row, column), ".") for column in range(width))
            for row in range(height)
        ]

    def _options(self) -> list[str]:
        size = [f"size={self.size}"] if self.size != 9 else []
        return size + ([f"shapes={','.join(self.shapes)}"] if self.shapes != SHAPES else [])

    def _caption(self) -> str:
        last = self.last
        after = f", after {last.colour}:{cell_names(last.cells)}" if last else ""
        return self.status + after + (f" ({' '.join(self._options())})" if self._options() else "")
