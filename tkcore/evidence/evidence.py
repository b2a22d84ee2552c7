"""The evidence for an experiment's fragments: their ranking, their matches, and whether they hold."""

from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.common.errors import InputError
from tkcore.evidence import confirmation
from tkcore.evidence.concordance import Concordance
from tkcore.evidence.parts import find_parts
from tkcore.evidence.ranking import Ranking, RankingOptions, measure, rank
from tkcore.evidence.search import FLAT, Search
from tkcore.evidence.significance import Test, lean_test
from tkcore.evidence.statistics import describe, rate
from tkcore.evidence.tally import Tally
from tkcore.evidence.vocabulary import Vocabulary
from tkcore.kernels import KERNELS
from tkcore.learning.experiment import Experiment
from tkcore.trees.tree import Tree

Part = Literal["all", "training", "held_out"]
_ONLY = np.zeros(1, int)


class Verdict(NamedTuple):
    """What held-out data says of one fragment and class. One that was not `mined` for it is tested alone."""

    mark: str
    p: float
    q: float
    against: bool
    mined: bool
    rate: float
    other_rate: float


class _Counts(NamedTuple):
    """The mined fragments, matched against every tree. `distinct` lists them in column order."""

    distinct: pd.DataFrame
    training: Tally
    held_out: Tally
    nesting: sparse.csr_array


class Evidence:
    """Matches the fragments once, at first need. `tree` is a fragment's term in the kernel sum, or `FLAT`."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.search = Search(experiment)
        self.parts = find_parts(experiment)
        self._vocabulary = Vocabulary(experiment.bank)
        self._ranked = lru_cache(maxsize=128)(self._rank)
        self._presence = lru_cache(maxsize=8)(lambda fragment, tree: self.search.presence([fragment], tree))

    def gapped(self, tree: int = 0) -> bool:
        """Whether a match may skip children."""
        return tree != FLAT and KERNELS[self.search.kernel(tree).name].skips_children

    def ranking(self, label: str, options: RankingOptions | None = None) -> Ranking:
        if label not in self.experiment.classes:
            raise InputError(f"there is no class {label!r}; the classes are {', '.join(self.experiment.classes)}")
        ranking = self._ranked(label, options or RankingOptions())
        notes = list(ranking.notes)
        if label not in self.parts.held_out.labels:
            unit = "document" if self.parts.training.has_documents else "tree"
            notes.append(f"No {unit} of this class was kept out of training, so nothing can be confirmed for it.")
        rows = ranking.rows.drop(columns=["column", "score"]).join(self._marks)
        return Ranking(rows, ranking.hidden, notes)

    def statistics(self, fragment: str, tree: int = 0, part: Part = "all") -> pd.DataFrame:
        """One row a class, each against all the others."""
        tally = getattr(self.parts, part).tally(self._presence(fragment, tree))
        labels = [*self.experiment.classes, *sorted(set(tally.cells.labels) - set(self.experiment.classes))]
        table = pd.concat([describe(tally.contrast(label, _ONLY)) for label in labels], ignore_index=True)
        table.insert(0, "class", labels)
        if not self.parts.all.has_documents:
            table[["documents", "of_documents", "dispersion"]] = np.nan
        return table

    def concordance(self, fragment: str, tree: int = 0, classes: Collection[str] | None = None) -> Concordance:
        """Every match, in corpus order, in these classes or in all."""
        found = Concordance(self.experiment, self.search, fragment, tree, *self.search.roots(fragment, tree))
        if classes is None:
            return found
        codes, names = self._label_codes
        return found.take(np.array([name in classes for name in names])[codes[found.positions]])

    def verdict(self, label: str, fragment: str, tree: int = 0) -> Verdict:
        presence = self._presence(fragment, tree)
        held_out = self.parts.held_out.tally(presence).contrast(label, _ONLY)
        rates = float(rate(held_out.inside)[0]), float(rate(held_out.outside)[0])
        rows = self.candidates
        rows = rows[(rows["class"] == label) & (rows["tree"] == tree) & (rows["fragment"] == fragment)]
        if len(rows):
            against, judged = rows["weight"].iloc[0] < 0, self._marks.loc[rows.index[0]]
        else:
            training = self.parts.training.tally(presence).contrast(label, _ONLY)
            against = rate(training.inside)[0] < rate(training.outside)[0]
            test = lean_test(held_out, np.array([-1 if against else 1]), confirmation.ALONE.shuffles)
            judged = confirmation.judge(test, confirmation.ALONE).iloc[0]
        return Verdict(judged["mark"], judged["p"], judged["q"], bool(against), len(rows) > 0, *rates)

    def spelling(self, typed: str, tree: int = 0) -> str:
        """A typed fragment as the study writes it, if it was mined. Raises `InputError` on bad brackets."""
        text = " ".join(filter(None, typed.replace("\n", " ").replace("\t", " ").split(" ")))
        mined = self.experiment.fragments
        mined = mined.loc[mined["tree"] == tree, "fragment"]
        if tree == FLAT or (mined == text).any():
            return typed if tree == FLAT else text
        wanted = Tree(text)
        alike = mined[mined.str.startswith(f"({wanted.nodes().labels[0]}")].unique()
        return next((fragment for fragment in alike if Tree(fragment) == wanted), text)

    @cached_property
    def counts(self) -> _Counts:
        distinct = self.experiment.fragments[["tree", "fragment"]].drop_duplicates()
        distinct = distinct.sort_values("tree", kind="stable", ignore_index=True)
        terms = [(rows["fragment"].tolist(), int(tree)) for tree, rows in distinct.groupby("tree")]
        blocks = [self.search.presence(*term) for term in terms]
        presence = sparse.hstack([sparse.csr_array((len(self.experiment.bank), 0), dtype=np.float32), *blocks], "csr")
        nesting = sparse.block_diag([sparse.csr_array((0, 0)), *(self.search.nesting(*t) for t in terms)], "csr")
        return _Counts(distinct, self.parts.training.tally(presence), self.parts.held_out.tally(presence), nesting)

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Every mined fragment with its training figures, and its `column` in `counts`."""
        columns = self.counts.distinct.rename_axis("column").reset_index()
        rows = self.experiment.fragments.merge(columns, how="left", on=["tree", "fragment"])
        terms = self.experiment.settings.kernel_sum.terms
        rows["words"] = [
            () if tree == FLAT else self._vocabulary.words(fragment, bare, terms[tree].tree == 0)
            for fragment, bare, tree in zip(*(rows[name].tolist() for name in ("fragment", "words", "tree")), strict=True)
        ]
        measured = []
        for label in self.experiment.classes:
            own = rows[rows["class"] == label]
            contrast = self.counts.training.contrast(label, own["column"].to_numpy(int))
            measured.append(own.assign(**measure(contrast, own["weight"].to_numpy(float))))
        return pd.concat(measured)

    def _rank(self, label: str, options: RankingOptions) -> Ranking:
        own = self.candidates[self.candidates["class"] == label]
        sides = self.counts.training.contrast(label, _ONLY[:0])
        return rank(own, sides, self.counts.nesting, self._vocabulary, options)

    @cached_property
    def _marks(self) -> pd.DataFrame:
        """The mark, p and q of every candidate. They do not depend on how a list is filtered or ordered."""
        shortlisted = pd.Series(False, self.candidates.index)
        for label in self.experiment.classes:
            for against in (False, True):
                rows = self._ranked(label, RankingOptions(against=against)).rows
                shortlisted[rows.index[rows["role"] == "entry"][: confirmation.SHORTLIST_LENGTH]] = True
        families = (shortlisted, confirmation.SHORTLIST), (~shortlisted, confirmation.REST)
        return pd.concat([self._judge(self.candidates[chosen], family) for chosen, family in families])

    def _judge(self, rows: pd.DataFrame, family: confirmation.Family) -> pd.DataFrame:
        test = Test(np.ones(len(rows)), np.ones(len(rows)))
        columns, signs = rows["column"].to_numpy(int), np.sign(rows["weight"].to_numpy(float))
        for label, own in rows.groupby("class").indices.items():
            contrast = self.counts.held_out.contrast(str(label), columns[own])
            test.p[own], test.best[own] = lean_test(contrast, signs[own], family.shuffles)
        return confirmation.judge(test, family).set_axis(rows.index)

    @cached_property
    def _label_codes(self) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(np.array(self.experiment.bank.labels, object))
