"""The tab of a fragment's evidence that has its curve and its rivals."""
