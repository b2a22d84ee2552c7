"""The test: ways to shuffle an outcome, each with the statistic that goes with it."""
