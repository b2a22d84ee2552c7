"""The dashboard: one script a page, and the widgets that they share."""
