"""Streamlit's command, but each training waits until a file named after its trees' file exists.

A test can then reload, cancel or kill at a known moment of a real job, however fast the machine is.
While a file named `bug` exists, listing the studies fails as a bug would make it.
"""

import time
from pathlib import Path

from streamlit.web.cli import main

from tkcore.learning.training import Training
from tkcore.server.shelf import Shelf

_run, _listings = Training.run, Shelf.listings


def _run_after_gate(training, runner):
    waiting = runner.progress.part(0.0, 0.1, "held at the gate")
    while not Path(f"{Path(training.parts.bank.contexts[0].file).stem}.go").exists():
        waiting.update(0.5)
        time.sleep(0.02)
    return _run(training, runner.part(0.1, 1.0))


def _listings_unless_bug(shelf):
    if Path("bug").exists():
        raise ZeroDivisionError("planted")
    return _listings(shelf)


if __name__ == "__main__":
    Training.run, Shelf.listings = _run_after_gate, _listings_unless_bug
    main()
