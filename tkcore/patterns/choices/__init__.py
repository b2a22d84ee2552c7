"""Choices: of the places that have some properties, those that have or lack another."""
