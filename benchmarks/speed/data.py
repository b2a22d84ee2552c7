"""The corpora, as the benchmarks use them."""

import csv

import numpy as np
import pandas as pd

import tkcore
from benchmarks.harness import corpora
from tkcore.labels.outcomes import Classes
from tkcore.learning.labelled import Labelled
from tkcore.reading.treebank import Treebank
from tkcore.trees.example import Examples

TREE_COLUMN = {"sst": "constituency", "pt": "grct"}


def questions(kernel: str, part: str) -> tuple[list[str], list[str]]:
    """QC's trees as the strings in its file, and their classes."""
    table = pd.read_csv(corpora() / "qc" / f"qc_{part}.tsv", sep="\t", quoting=csv.QUOTE_NONE)
    return table[TREE_COLUMN[kernel]].tolist(), table["coarse"].tolist()


def question_data(kernel: str) -> Labelled:
    trees, labels = questions(kernel, "train")
    classes, y = np.unique(labels, return_inverse=True)
    return Labelled(Examples.of(trees), y, Classes.of(classes.tolist()), np.arange(len(y)))


def icepahc_periods() -> Treebank:
    return tkcore.read(corpora() / "icepahc", label=r"(\d{4})\.", bins=[1400, 1700])


def propbank(part: str, task: str) -> Treebank:
    return tkcore.read(corpora() / "srl" / f"ewt-{part}.gold_conll.gz", task=task)
