"""Tree kernels, their sums, and Gram blocks and rows."""
