"""Quarto: its positions, moves, notation, pictures and books."""

from .notation import QuartoMove
from .state import Quarto

__all__ = ["Quarto", "QuartoMove"]
