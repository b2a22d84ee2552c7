"""Kernel SVMs, MLin, LOpt, Split, tuning, evaluation and the sweep."""
