"""`Study` and `train`: what a user makes, saves and reports."""
