"""Fast exact solvers for the board games Quarto and FOUR."""

from . import _kernels
from ._batch import Batch, positions
from ._core.errors import (
    CheckpointError,
    IllegalMoveError,
    InvalidPositionError,
    NotationError,
    ProofError,
)
from ._core.games import random_positions, replay
from ._core.limit import Limit
from ._core.saving import OutputFile
from ._core.solution import ReviewedMove, Solution
from ._core.state import Move, State
from ._four import Four, FourMove, FourPiece
from ._lists import ListedPosition, read_positions
from ._parse import parse
from ._player import Player
from ._proofs.prover import ProofSolution
from ._proofs.verify import Verification
from ._quarto import Quarto, QuartoMove
from ._records import read_game, write_game
from ._solver import Solver
from ._solving.analysis import Analysis
from ._solving.counting import count_positions, divide, perft
from ._solving.labelling import Labels
from ._solving.remote import WorkerError

__version__ = "0.3.0"

BUILD = _kernels.BUILD
"""The name of the kernels' build that is in use."""

__all__ = [
    "BUILD",
    "Analysis",
    "Batch",
    "CheckpointError",
    "Four",
    "FourMove",
    "FourPiece",
    "IllegalMoveError",
    "InvalidPositionError",
    "Labels",
    "Limit",
    "ListedPosition",
    "Move",
    "NotationError",
    "OutputFile",
    "Player",
    "ProofError",
    "ProofSolution",
    "Quarto",
    "QuartoMove",
    "ReviewedMove",
    "Solution",
    "Solver",
    "State",
    "Verification",
    "WorkerError",
    "count_positions",
    "divide",
    "parse",
    "perft",
    "positions",
    "random_positions",
    "read_game",
    "read_positions",
    "replay",
    "write_game",
]

# Tracebacks and pickles use the public names, so the private modules are free to move.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
