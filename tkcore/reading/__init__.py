"""From a corpus to a treebank: `tkcore.read`, its options, and what to suggest and warn of."""
