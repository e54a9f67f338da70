"""FOUR: its positions, pieces, notation, pictures and book."""

from . import game
from .pieces import FourMove, FourPiece
from .position import Four

Four._game = game

__all__ = ["Four", "FourMove", "FourPiece"]
