"""Copy a checkout's compiled code to the cache of the installed package, to save compiling it twice.

Usage: lend_compiled.py CHECKOUT FUNCTION_TO_LEAVE_OUT. A file's name holds its key, so none can be stale.
"""

import inspect
import shutil
import sys
from pathlib import Path

import tkcore.studies.warmup
from tkcore.common.jit import COMPILED

checkout, left_out = sys.argv[1:]
for function in COMPILED:
    source = Path(inspect.getfile(function.py_func)).relative_to(Path(tkcore.__file__).parents[1])
    name = f"{source.stem}.{function.__name__}"
    if name != left_out:
        for file in Path(checkout, source.parent, "__pycache__").glob(f"{name}-*.nb[ic]"):
            shutil.copy(file, function._cache.cache_path)
