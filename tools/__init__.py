"""What makes the things that are shipped: kernels, weights, books and wheels."""
