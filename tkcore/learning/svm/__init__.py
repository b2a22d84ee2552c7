"""The solvers: kernel SVMs, and linear ones over sparse vectors."""
