"""How a feature changes with a number, and the rivals that it competes with."""
