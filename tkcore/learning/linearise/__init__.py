"""From kernel SVMs to linear classifiers over the fragments that carry them."""
