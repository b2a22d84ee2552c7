"""Training and testing on a treebank: folds, scores, tuning and the sweep."""
