"""Quarto: its positions, moves, notation, pictures and books."""

from . import game
from .moves import QuartoMove
from .position import Quarto

Quarto._game = game

__all__ = ["Quarto", "QuartoMove"]
