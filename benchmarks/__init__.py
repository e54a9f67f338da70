"""Paired measurements of the solver against C++ baselines and other programs."""
