"""Text and files: positions, lists, game files, and atomic writes."""
