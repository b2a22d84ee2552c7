"""Starting with nothing compiled, and starting again."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.harness import timed
from benchmarks.speed.rows import Row


def cold_start() -> Iterator[Row]:
    command = [sys.executable, "-c", "from tkcore.studies.warmup import warm_up; warm_up()"]
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        cold, warm = (timed(lambda: subprocess.run(command, env=environment, check=True), n) for n in (1, 3))
    yield Row("First start, compiling every kernel", cold, f"later starts: {warm}")
