"""Measurements of the solver. `python -m benchmarks --help` lists them."""
