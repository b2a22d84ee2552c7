"""Run the papers' experiments on one thread, print their tables and write their curves."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.reproduce import defaults, kernel_speed, learning_curves, linearisation, split
from benchmarks.reproduce.output import with_cpu_seconds

SECTIONS: dict[str, Callable[[Path], None]] = {
    "questions": partial(linearisation.run, linearisation.QUESTIONS),
    "relations": partial(linearisation.run, linearisation.RELATIONS),
    "roles": partial(linearisation.run, linearisation.ROLES),
    "split": split.run,
    "kernels": learning_curves.run,
    "speed": kernel_speed.run,
    "default-relations": defaults.run_relations,
    "default-roles": defaults.run_roles,
    "chain": defaults.run_chain,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reproduce", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--out", type=Path, help="the folder for the curves (default: a new temporary one)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}. Choose from {', '.join(SECTIONS)}")
    folder = arguments.out or Path(tempfile.mkdtemp(prefix="tkcore-reproduction-"))
    folder.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        for name in arguments.sections or SECTIONS:
            print(f"## {name}\n", flush=True)
            _, seconds = with_cpu_seconds(partial(SECTIONS[name], folder))
            print(f"({seconds:.0f} CPU seconds)\n", flush=True)
    print(f"The curves and their data are in {folder}")


if __name__ == "__main__":
    main()
