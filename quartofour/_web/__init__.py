"""The page in the browser, and the server that answers it. It keeps no game: the page does."""

from .server import PageServer

__all__ = ["PageServer"]
