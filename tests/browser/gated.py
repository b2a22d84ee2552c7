"""Streamlit's command, but each training waits until a file named after its study exists.

A test can then reload, cancel or kill at a known moment of a real job, however fast the machine is.
While a file named `bug` exists, listing the studies fails as a bug would make it.
"""

import time
from pathlib import Path

from streamlit.web.cli import main

from tkcore.server.shelf import Shelf
from tkcore.studies.training import Training

_run, _listings = Training.run, Shelf.listings


def _run_after_gate(training, progress, **options):
    waiting = progress.part(0.0, 0.1, "held at the gate")
    while not Path(f"{training.name}.go").exists():
        waiting.update(0.5)
        time.sleep(0.02)
    return _run(training, progress.part(0.1, 1.0), **options)


def _listings_unless_bug(shelf):
    if Path("bug").exists():
        raise ZeroDivisionError("planted")
    return _listings(shelf)


if __name__ == "__main__":
    Training.run, Shelf.listings = _run_after_gate, _listings_unless_bug
    main()
