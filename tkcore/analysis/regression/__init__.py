"""Mixed logistic regression on a table of sites."""
