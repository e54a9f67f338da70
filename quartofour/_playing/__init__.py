"""The built-in players, other people's agents and engines, and tournaments between them."""
