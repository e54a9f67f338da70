"""Fast exact solvers for the board games Quarto and FOUR."""

from ._counting import count_positions, divide, perft
from ._errors import (
    CheckpointError,
    IllegalMoveError,
    InvalidPositionError,
    NotationError,
    ProofError,
)
from ._four import Four
from ._four_pieces import FourMove, FourPiece
from ._games import parse, random_positions, replay
from ._quarto import Quarto, QuartoMove
from ._solution import Limit, ReviewedMove, Solution
from ._solver import Solver
from ._state import Move, State

__version__ = "0.1.0"

__all__ = [
    "CheckpointError",
    "Four",
    "FourMove",
    "FourPiece",
    "IllegalMoveError",
    "InvalidPositionError",
    "Limit",
    "Move",
    "NotationError",
    "ProofError",
    "Quarto",
    "QuartoMove",
    "ReviewedMove",
    "Solution",
    "Solver",
    "State",
    "count_positions",
    "divide",
    "parse",
    "perft",
    "random_positions",
    "replay",
]

# Tracebacks and pickles use the public names, so the private modules are free to move.
for _name in __all__:
    globals()[_name].__module__ = __name__
