"""From the kernels' yes and no to solutions, analyses, reviews and counts."""
