"""The errors. Each is also a name of `quartofour` itself."""

from ._phrases import Phrase


class NotationError(ValueError):
    """Text that is not notation."""


class InvalidPositionError(ValueError):
    """A position that breaks the rules, such as one that uses a piece twice."""


class IllegalMoveError(ValueError):
    """A `move` that the position does not allow, for the given `reason`."""

    def __init__(self, reason: str = "", *, move: object = None) -> None:
        illegal = Phrase("{move} is illegal: {reason}", move=move, reason=reason)
        super().__init__(reason if move is None else illegal)
        self.reason = reason
        """The rule that the move breaks. From a state's method, it does not name the move."""


class CheckpointError(ValueError):
    """A file that is damaged, of a newer format, or not a checkpoint of this proof."""


class ProofError(ValueError):
    """A proof file that cannot be read, or does not hold."""


class WorkerError(OSError):
    """Workers that cannot go on: their scheduler is gone, they keep dying, or they differ."""


class AgentError(RuntimeError):
    """An agent or an outside engine that crashed, stayed silent, or chose no legal move."""


class ContradictionError(RuntimeError):
    """Answers of the solver that cannot all be true: a fault of the package, or of the machine.

    The message names the position. Trust nothing more from that solver before its `clear`.
    """
