"""The `tkcore` program: one command in a process of its own."""

import gc
import sys

from tkcore.cli.main import main

# Python looks for garbage after every 700 new objects, but modules and trees are not garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def program() -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = main()
    gc.freeze()  # The process is ending, so a last search would free nothing that matters.
    return status


if __name__ == "__main__":
    sys.exit(program())
