"""A model trained by SVM-Light-TK, scored and mined as it stands."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError, Skipped, located
from tkcore.common.jit import Floats
from tkcore.common.plain import finite_number
from tkcore.common.progress import Progress
from tkcore.common.runner import Runner
from tkcore.formats.brackets.svmlight import parse_example
from tkcore.formats.corpus import read_corpus
from tkcore.formats.files.sources import Source, Upload
from tkcore.formats.reader import InputFile
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.gram import gram_product
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.labels.outcomes import Classes
from tkcore.learning.experiments.sweep import DEFAULT_VALUES, within_budget
from tkcore.learning.linearise.fragment_model import mlin
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.linearise.mined_svms import mine_model
from tkcore.learning.settings import Settings
from tkcore.learning.svm.kernel_svm import KernelModel
from tkcore.trees.example import Example, Examples

POSITIVE = "+1"
_KERNELS = {"0": "st", "1": "sst", "2": "sst-leaves", "3": "pt"}
# For each flag: what it sets, and the values that mean the same here as there.
_SUPPORTED = {
    "-t": ("kernel type", ("5",)),
    "-C": ("combination of trees and vectors", ("T",)),
    "-F": ("tree kernel", tuple(_KERNELS)),
    "-W": ("pairing of trees", ("S",)),
    "-N": ("normalisation", ("0", "1", "2", "3")),
    "-U": ("parameters for each tree", ("0",)),
}
_DIFFERENCES = {
    "pt": "SVM-Light-TK matches at most 5 children at a time, so scores differ from its own on wider nodes.",
    "st": "SVM-Light-TK's ST kernel differs from the definition where a label is both a word and a phrase.",
}
_HEADER_LINE = re.compile(
    r"(.*?)\s*# (?:kernel parameter (-\w)|(kernel type|number of support|threshold b))?"
)


@dataclass(frozen=True, repr=False)
class ImportedModel:
    """One binary SVM, whose score is Σ α y K + `bias`. `warnings` say where that differs from the tool's."""

    kernel: KernelSum
    support_vectors: Examples
    coefficients: Floats
    bias: float
    warnings: list[str]

    def decision_function(self, X: Any) -> Floats:
        """The score of each tree of X, as `svm_classify` writes it."""
        return self._unbiased(Examples.of(X)) + self.bias

    def score_file(
        self, path: Source, progress: Progress | None = None
    ) -> tuple[pd.DataFrame, list[Skipped]]:
        """The line, label, score and first tree of each example in a file, and what could not be read."""
        corpus = read_corpus(path, progress=(progress or Progress()).part(0, 0.3, "Reading the file"))
        sentences = corpus.sentences
        if not any(sentence.trees for sentence in sentences):
            reason = "this model needs trees in brackets, and the file has none"
            raise InputError(reason, next(iter(corpus.files), None))
        scores = self.decision_function([Example(tuple(sentence.trees.values())) for sentence in sentences])
        rows = [
            (each.line, each.metadata.get("label", ""), score, str(next(iter(each.trees.values()), "")))
            for each, score in zip(sentences, scores, strict=True)
        ]
        return pd.DataFrame(rows, columns=["line", "label", "score", "tree"]), corpus.skipped

    def fragments(
        self, L: float = 25, min_frequency: int = 3, progress: Progress | None = None
    ) -> pd.DataFrame:
        """What the exact miner finds, as in `FragmentClassifier.fragments_`, for the class "+1"."""
        return mlin(self._mine(L, min_frequency, progress)).table([POSITIVE])

    def norm_curve(self, min_frequency: int = 3, progress: Progress | None = None) -> pd.DataFrame:
        """Columns L, fragments and retained_norm, up to the largest L that the mining budget allows."""
        found, values, _ = within_budget(
            DEFAULT_VALUES, lambda kept: self._mine(kept[-1], min_frequency, progress)
        )
        rows = [(L, (kept := found.up_to(L)).sizes()[0], kept.retained_norm()[0]) for L in values]
        return pd.DataFrame(rows, columns=["L", "fragments", "retained_norm"])

    def _unbiased(self, examples: Examples) -> Floats:
        weights = self.coefficients[None]
        return gram_product(self.kernel, examples, self.support_vectors, weights, Runner())[:, 0]

    @cached_property
    def _svm(self) -> KernelModel:
        scores = self._unbiased(self.support_vectors)
        margins = np.sign(self.coefficients) * (scores + self.bias)
        norm = math.sqrt(max(float(self.coefficients @ scores), 0))
        figures = [self.bias, norm, margins.min(), np.median(margins)]
        return KernelModel(np.arange(len(scores)), self.coefficients[None], *np.array(figures)[:, None])

    def _mine(self, L: float, min_frequency: int, progress: Progress | None) -> MinedFeatures:
        settings = Settings(self.kernel, L=L, min_frequency=min_frequency)
        blocks = Blocks(self.kernel, self.support_vectors)
        mined = mine_model(blocks, self._svm, Classes((POSITIVE,)), settings, Runner.of(progress))
        return MinedFeatures.of(self.kernel, [mined])


def load_svmlight_model(path: Source) -> ImportedModel:
    """Open a model file of SVM-Light-TK. A setting that is not supported is refused by its flag."""
    name = path.name if isinstance(path, Upload) else str(path)
    with located(name):
        try:
            data = path.data if isinstance(path, Upload) else Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"the file cannot be read: {error.strerror}") from None
        return _read_model(InputFile(name, data))


def _read_model(file: InputFile) -> ImportedModel:
    lines = file.text.split("\n")
    if not lines[0].startswith("SVM-light Version"):
        raise InputError("this is not an SVM-Light-TK model, whose first line is 'SVM-light Version'", line=1)
    header = _Header(lines)
    for flag, (meaning, values) in _SUPPORTED.items():
        # Only some versions write -U.
        if (flag != "-U" or flag in header.values) and (value := header.text(flag)) not in values:
            reason = f"{flag} {value} ({meaning}) is not supported, only {flag} {' or '.join(values)}"
            raise InputError(reason, line=header.line(flag))
    coefficients, examples, places = _support_vectors(file.name, lines, header.line("threshold b"))
    if len(examples) != (expected := header.number("number of support") - 1) or not examples:
        reason = f"the model should have {expected:g} support vectors but has {len(examples)}"
        raise InputError(f"{reason}: it may be cut short", line=header.line("number of support"))
    support, kernel = Examples.of(examples, places), _KERNELS[header.text("-F")]
    lam, mu = header.number("-L"), header.number("-M") if kernel == "pt" else TreeKernel.mu
    try:
        term = TreeKernel(kernel, lam, mu, normalize=header.text("-N") in ("1", "3"))
    except InputError as error:
        raise InputError(f"-L or -M is not supported: {error.reason}", line=header.line("-L")) from None
    terms = KernelSum([replace(term, tree=slot) for slot in range(len(support.trees))])
    warnings = [warning for warning in (*file.notes, _DIFFERENCES.get(kernel)) if warning]
    return ImportedModel(terms, support, np.array(coefficients), -header.number("threshold b"), warnings)


class _Header:
    def __init__(self, lines: list[str]) -> None:
        self.values: dict[str, tuple[str, int]] = {}
        for number, line in enumerate(lines[1:], 2):
            if "threshold b" in self.values or not (found := _HEADER_LINE.match(line)):
                break
            self.values[(found[2] or found[3] or "").replace("kernel type", "-t")] = (found[1], number)

    def line(self, key: str) -> int:
        if key not in self.values:
            raise InputError(f"the model's header has no line for {key}", line=len(self.values) + 1)
        return self.values[key][1]

    def text(self, key: str) -> str:
        self.line(key)
        return self.values[key][0]

    def number(self, key: str) -> float:
        return _number(self.text(key), self.line(key))


def _number(text: str, line: int) -> float:
    if (number := finite_number(text)) is None:
        raise InputError(f"{text[:40]!r} is not a number", line=line)
    return number


def _support_vectors(name: str, lines: list[str], skip: int) -> tuple[list[float], list[Example], list[str]]:
    coefficients, examples, places = [], [], []
    for number, line in enumerate(lines[skip:], skip + 1):
        if not line.strip():
            continue
        with located(name, number):
            target, trees, _ = parse_example(line)
        if not trees:
            raise InputError("the support vector has no tree", line=number)
        coefficients.append(_number(target, number))
        examples.append(Example(trees))
        places.append(f"on line {number} of {name}")
    return coefficients, examples, places
