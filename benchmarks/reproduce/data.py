"""The open corpora that stand in for the papers', each as its training and test examples."""

import random
from pathlib import Path
from typing import Any

from benchmarks.harness import corpora
from tkcore.reading.read import read, read_like
from tkcore.reading.treebank import Treebank

Banks = tuple[Treebank, Treebank]


def role_file(part: str) -> Path:
    return corpora() / "srl" / f"ewt-{part}.gold_conll.gz"


def questions(tree: str = "constituency") -> Banks:
    folder = corpora() / "qc"
    return _both(folder / "qc_train.tsv", folder / "qc_test.tsv", label="coarse", tree=tree)


def relations() -> Banks:
    folder = corpora() / "semeval2010"
    return _both(folder / "train.spacy.json.gz", folder / "test.spacy.json.gz", task="relations")


def roles(size: int | None = None, *, flat_features: bool = False) -> Banks:
    train, test = _both(role_file("train"), role_file("test"), task="roles", flat_features=flat_features)
    return (train if size is None else sample(train, size)), test


def _both(train: Path, test: Path, **options: Any) -> Banks:
    bank = read(train, **options)
    return bank, read_like(bank, test)


def sample(bank: Treebank, size: int) -> Treebank:
    """A seeded random sample, in random order."""
    print(f"Training on a random {size:,} of {len(bank):,} examples.\n")
    return bank.take(random.Random(0).sample(range(len(bank)), size))
