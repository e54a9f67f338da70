"""FOUR: its positions, pieces, notation, pictures and book."""

from .pieces import FourMove, FourPiece
from .state import Four

__all__ = ["Four", "FourMove", "FourPiece"]
