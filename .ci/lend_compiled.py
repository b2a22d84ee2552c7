"""Copy a checkout's compiled code to the cache of the installed package, to save compiling it twice.

Usage: lend_compiled.py CHECKOUT FUNCTION_TO_LEAVE_OUT. A file's name holds its key, so none can be stale.
"""

import shutil
import sys
from pathlib import Path

import tkcore.studies.warmup  # noqa: F401
from tkcore.common.jit import COMPILED

checkout, left_out = sys.argv[1:]
for function in COMPILED:
    *package, module = function.__module__.split(".")
    name = f"{module}.{function.__name__}"
    if name != left_out:
        for file in Path(checkout, *package, "__pycache__").glob(f"{name}-*.nb[ic]"):
            shutil.copy(file, function._cache.cache_path)
