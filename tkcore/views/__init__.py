"""What the model sees of each sentence."""
