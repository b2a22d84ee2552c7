"""Find the pieces of syntax that set groups of parse trees apart."""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

# Imported on first use, so that `tkcore --help` does not wait for Numba and scikit-learn.
_HOMES = {
    "Example": "trees.example",
    "InputError": "common.errors",
    "Tree": "trees.tree",
    "Treebank": "trees.treebank",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tkcore' has no attribute {name!r}")
    return getattr(import_module(f"tkcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
