"""python -m benchmarks.speed [SECTION...]"""

import argparse
import os
import platform
from collections.abc import Callable, Iterator

from benchmarks.harness import print_table
from benchmarks.speed import growth, large, questions, start
from benchmarks.speed.rows import HEADER, Row
from tkcore.studies.warmup import warm_up

TARGETS: dict[str, Callable[[], Iterator[Row]]] = {
    "training": questions.training,
    "classifying": questions.classifying,
    "threads": questions.threads,
    "mining": questions.mining,
    "sweep": questions.sweep,
    "roles": large.roles,
    "boundaries": large.boundaries,
    "split": large.split,
    "million": large.million,
    "start": start.cold_start,
}
CURVES = {"growth": growth.report}


def main() -> None:
    names = [*TARGETS, *CURVES]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"all by default: {', '.join(names)}")
    chosen = parser.parse_args().sections or names
    if unknown := set(chosen) - set(names):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    warm_up()
    print_table(HEADER, (row for name in chosen if name in TARGETS for row in TARGETS[name]()))
    for name in chosen:
        if name in CURVES:
            CURVES[name]()


if __name__ == "__main__":
    main()
