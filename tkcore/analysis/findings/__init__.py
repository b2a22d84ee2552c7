"""Findings: candidates chosen without the labels, tested on every document. docs/method.md has the method."""
