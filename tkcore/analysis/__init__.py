"""What is counted and tested on a treebank, with no model: findings, cards, curves and tables."""
