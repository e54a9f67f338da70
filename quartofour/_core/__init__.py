"""What both games and all generic code stand on. It names no game."""
