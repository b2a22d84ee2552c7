"""SVM-Light-TK on question classification: six one-vs-all models, one process at a time."""

import os
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Timing, timed
from benchmarks.speed.data import questions

_KERNEL_FLAG = {"sst": "1", "pt": "3"}


class PeerRun(NamedTuple):
    training: Timing | None
    classifying: Timing | None
    accuracy: str


@cache
def run_peer(kernel: str) -> PeerRun:
    """Run once, since it takes minutes. Without SVMLIGHT_TK there are no timings."""
    if not (binaries := os.environ.get("SVMLIGHT_TK")):
        return PeerRun(None, None, "")
    (trees, labels), (test_trees, test_labels) = questions(kernel, "train"), questions(kernel, "test")
    classes = sorted(set(labels))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in classes:
            _write(folder / f"{name}.train", trees, [label == name for label in labels])
        _write(folder / "test", test_trees, [False] * len(test_trees))

        def for_each_class(program: str, arguments: str) -> None:
            for name in classes:
                command = [str(Path(binaries, program).resolve()), *arguments.format(name).split()]
                subprocess.run(command, cwd=folder, check=True, capture_output=True)

        options = f"-t 5 -F {_KERNEL_FLAG[kernel]} -L 0.4 -M 0.4 -c 10 -m 2000 "
        training = timed(lambda: for_each_class("svm_learn", options + "{0}.train {0}.model"), 1)
        classifying = timed(lambda: for_each_class("svm_classify", "test {0}.model {0}.scores"), 1)
        scores = np.array([np.loadtxt(folder / f"{name}.scores") for name in classes])
    accuracy = np.mean(np.array(classes)[scores.argmax(axis=0)] == test_labels)
    return PeerRun(training, classifying, f"{100 * accuracy:.1f}")


def _write(file: Path, trees: list[str], members: list[bool]) -> None:
    lines = (f"{1 if member else -1} |BT| {tree} |ET|\n" for tree, member in zip(trees, members, strict=True))
    # The peer needs a space between a label and its first child, which QC's dependency trees lack.
    file.write_text(re.sub(r"(?<=[^ )])\(", " (", "".join(lines)), encoding="utf-8")
