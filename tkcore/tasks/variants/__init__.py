"""The choice between variants: each place that a query finds is an example of its variant."""
