"""Compile the fast code while the first visitor is still choosing data."""

import threading

from tkcore.studies.warmup import is_compiled, warm_up

_compiling = threading.Event()


def start_compiling() -> threading.Thread:
    """Call once, when the server starts. Where the code is already compiled, this only loads it."""
    if not is_compiled():
        _compiling.set()
    thread = threading.Thread(target=_compile, name="warm-up", daemon=True)
    thread.start()
    return thread


def _compile() -> None:
    try:
        warm_up()
    finally:
        _compiling.clear()


def is_compiling() -> bool:
    return _compiling.is_set()
