"""The model as a user sees it: its fragments in order, and the reasons for a prediction."""
