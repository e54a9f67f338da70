"""Scripts that make what is shipped: kernels, weights, books and wheels."""
