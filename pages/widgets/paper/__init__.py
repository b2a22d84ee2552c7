"""The steps of the Paper page."""
