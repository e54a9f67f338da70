"""Many positions at once: `Batch`, its NumPy arguments, and `Solver.label`."""
