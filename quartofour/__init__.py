"""Fast exact solvers for the board games Quarto and FOUR.

Make a position with `Quarto`, `Four` or `parse`, and hand it to a `Solver`. Beside the errors that
each call lists, an argument of the wrong type is a `TypeError`, one out of range is a `ValueError`,
and a file that cannot be read or written is an `OSError`.
"""

import os as _os
import sys as _sys

try:
    from . import _kernels
except ImportError as _error:
    # The package is imported before the command starts, so the command cannot report this itself.
    _program = (
        _sys.orig_argv[-len(_sys.argv)] if _sys.argv[:1] == ["-m"] else "".join(_sys.argv[:1])
    )
    if _os.path.splitext(_os.path.basename(_program))[0] != "quartofour":
        raise
    print(f"quartofour: error: {_error}", file=_sys.stderr)
    raise SystemExit(2) from None

from . import _pickling
from ._batch.batch import Batch, positions
from ._batch.labels import Labels
from ._counting import count_positions, divide, perft
from ._four import Four, FourMove, FourPiece
from ._io.game_files import read_game, write_game
from ._io.lists import ListedPosition, read_positions
from ._io.parse import parse
from ._io.saving import OutputFile
from ._machine import usable_cores
from ._model.limit import Limit
from ._model.replay import random_positions, replay
from ._model.solution import ReviewedMove, Solution
from ._model.state import Move, State
from ._playing.agents import RandomPlayer, ask
from ._playing.external import ExternalPlayer
from ._playing.player import Player
from ._playing.standings import Standing, Tournament, TournamentGame
from ._playing.tournament import tournament
from ._proofs.prove import ProofSize
from ._proofs.prover import ProofSolution
from ._proofs.verify import Verification
from ._puzzles import Puzzle, puzzles
from ._quarto import Quarto, QuartoMove
from ._solver import Solver
from ._solving.analysis import Analysis
from ._solving.review import Explanation
from .errors import (
    AgentError,
    CheckpointError,
    ContradictionError,
    IllegalMoveError,
    InvalidPositionError,
    NotationError,
    ProofError,
    WorkerError,
)

__version__ = "0.4.0"

BUILD = _kernels.BUILD
"""The kernels' build in use, which is "avx512", "avx2", "sse4", "neon" or "portable".

The import chooses the fastest for this processor, unless `QUARTOFOUR_BUILD` names another.
"""

__all__ = [
    "BUILD",
    "AgentError",
    "Analysis",
    "Batch",
    "CheckpointError",
    "ContradictionError",
    "Explanation",
    "ExternalPlayer",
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
    "ProofSize",
    "ProofSolution",
    "Puzzle",
    "Quarto",
    "QuartoMove",
    "RandomPlayer",
    "ReviewedMove",
    "Solution",
    "Solver",
    "Standing",
    "State",
    "Tournament",
    "TournamentGame",
    "Verification",
    "WorkerError",
    "ask",
    "count_positions",
    "divide",
    "parse",
    "perft",
    "positions",
    "puzzles",
    "random_positions",
    "read_game",
    "read_positions",
    "replay",
    "tournament",
    "usable_cores",
    "write_game",
]

# Stored pickles call these two functions by these names.
_from_bytes, _new = _pickling._from_bytes, _pickling._new
_pickling.register({name: globals()[name] for name in __all__})
