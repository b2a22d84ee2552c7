"""The evidence for an experiment's fragments: their ranking, their matches, and whether they hold."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.common.errors import InputError
from tkcore.evidence.matches.concordance import Concordance
from tkcore.evidence.matches.occurrences import Occurrences
from tkcore.evidence.mined.confirmation import ALONE, TOO_RARE, judge
from tkcore.evidence.mined.mined_list import Catalogue
from tkcore.evidence.mined.ranking import Ranking, RankingOptions
from tkcore.evidence.mined.significance import lean_test
from tkcore.evidence.statistics import describe, rate
from tkcore.evidence.subsets import find_parts
from tkcore.fragments.mining import FLAT
from tkcore.kernels.kind import Shape
from tkcore.learning.experiments.experiment import Experiment
from tkcore.trees.brackets import labels_of
from tkcore.trees.tree import Tree

Part = Literal["all", "training", "held_out"]
_COLUMNS = [
    *("class", "rank", "fragment", "tree", "weight", "linear_weight", "frequency", "mark", "p", "q"),
    *("trees", "other_trees", "documents", "rate", "other_rate", "log_ratio", "keyness", "steadiness"),
    *("size", "depth", "root", "words", "pattern", "role", "filler"),
]
_WHAT_MATCHES = {
    Shape.SUBTREES: "With this study's kernel a fragment must be a complete subtree, down to its words.",
    Shape.PRODUCTIONS: "With this study's kernel the top node needs all its children, in order, and every "
    "other node needs all or none.",
    Shape.SUBSEQUENCES: "Children may be left out, but those that are given must be in the trees' order.",
}
_ONLY = np.zeros(1, int)


class Verdict(NamedTuple):
    """What held-out data says of one fragment and class. The rates are per 1,000 held-out trees."""

    mark: str
    p: float
    q: float
    against: bool
    rate: float
    other_rate: float


class Evidence:
    """Matches the fragments once, at first need. `tree` is a fragment's term in the kernel sum, or `FLAT`."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.occurrences = Occurrences(experiment)
        self.parts = find_parts(experiment)
        self._roots = lru_cache(maxsize=8)(self.occurrences.roots)

    def gapped(self, tree: int = 0) -> bool:
        """Whether a match may skip children."""
        return tree != FLAT and self.occurrences.kernel(tree).kind.skips_children

    def source(self, tree: int) -> str:
        """Which of an example's trees a fragment is from, or "" if the kernel has only one."""
        terms = self.experiment.settings.kernel_sum.terms
        if tree == FLAT:
            return "flat feature"
        return (
            f"{self.experiment.bank.tree_names[terms[tree].tree]} ({terms[tree].name})" if terms[1:] else ""
        )

    def check_class(self, label: str) -> None:
        if label not in (classes := self.experiment.classes):
            raise InputError(f"there is no class {label!r}; the classes are {', '.join(classes)}")

    def check_tree(self, tree: int) -> None:
        kernel = self.experiment.settings.kernel_sum
        if tree not in range(FLAT if kernel.vector else 0, len(kernel.terms)):
            raise InputError(f"this study has no tree number {tree!r}")

    def ranking(self, label: str, options: RankingOptions | None = None) -> Ranking:
        self.check_class(label)
        ranking = self.catalogue.ranking(label, options or RankingOptions())
        rows = ranking.rows.join(self.catalogue.marks)[_COLUMNS]
        return Ranking(rows, ranking.hidden, ranking.notes + self._untestable(label))

    def held_out_amount(self, label: str) -> str:
        """What a class's marks rest on, such as "4 documents"."""
        cells = self.parts.held_out
        own = cells.labels == label
        count = own.sum() if cells.has_documents else np.diff(cells.members.indptr)[own].sum()
        return f"{count:,} {'document' if cells.has_documents else 'tree'}{'' if count == 1 else 's'}"

    def _untestable(self, label: str) -> list[str]:
        """A note if too little was held out to confirm any of a class's fragments."""
        rows = self.catalogue.rows
        marks = self.catalogue.marks["mark"][rows.index[rows["class"] == label]]
        if marks.empty or (marks != TOO_RARE).any():
            return []
        whole = ", keeping documents whole" if self.parts.held_out.has_documents else ""
        return [
            f"With {self.held_out_amount(label)} of this class kept out of training, nothing can be "
            f"confirmed for it. Train again with a larger share held out{whole}."
        ]

    def statistics(self, fragment: str, tree: int = 0, part: Part = "all") -> pd.DataFrame:
        """One row a class, each against all the others."""
        tally = getattr(self.parts, part).tally(self._presence(fragment, tree))
        labels = [*self.experiment.classes, *sorted(set(tally.cells.labels) - set(self.experiment.classes))]
        table = pd.concat([describe(tally.contrast(label, _ONLY)) for label in labels], ignore_index=True)
        table.insert(0, "class", labels)
        if not self.parts.all.has_documents:
            table[["documents", "of_documents", "dispersion"]] = np.nan
        return table

    def concordance(
        self, fragment: str, tree: int = 0, classes: Collection[str] | None = None
    ) -> Concordance:
        """Every match, in corpus order, in these classes or in all."""
        found = Concordance(self.experiment, self.occurrences, fragment, tree, *self._roots(fragment, tree))
        if classes is None:
            return found
        codes, names = self._label_codes
        return found.take(np.array([name in classes for name in names])[codes[found.positions]])

    def mined(self, label: str, fragment: str, tree: int = 0) -> pd.Series | None:
        """The fragment's weights and training figures, if it was mined for this class."""
        rows = self.catalogue.rows
        rows = rows[(rows["class"] == label) & (rows["tree"] == tree) & (rows["fragment"] == fragment)]
        return rows.iloc[0] if len(rows) else None

    def verdict(self, label: str, fragment: str, tree: int = 0) -> Verdict:
        """A fragment that was not mined for the class is tested alone, the way that it leans in training."""
        presence, mined = self._presence(fragment, tree), self.mined(label, fragment, tree)
        held_out = self.parts.held_out.tally(presence).contrast(label, _ONLY)
        if mined is not None:
            against, judged = mined["weight"] < 0, self.catalogue.marks.loc[mined.name]
        else:
            training = self.parts.training.tally(presence).contrast(label, _ONLY)
            against = rate(training.inside)[0] < rate(training.outside)[0]
            judged = judge(lean_test(held_out, np.array([-1 if against else 1]), ALONE.shuffles), ALONE).iloc[
                0
            ]
        rates = float(rate(held_out.inside)[0]), float(rate(held_out.outside)[0])
        return Verdict(judged["mark"], judged["p"], judged["q"], bool(against), *rates)

    def variants(self, label: str, fragment: str, tree: int, options: RankingOptions) -> pd.DataFrame:
        """The whole entry that a fragment stands under in a ranking. Empty if it is not in the ranking."""
        mined = self.mined(label, fragment, tree)
        ranking = self.ranking(
            label, replace(options, against=mined is not None and bool(mined["weight"] < 0))
        )
        return ranking.unfold(0 if mined is None else ranking.rows["rank"].get(mined.name, 0))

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

    def why_unmatched(self, fragment: str, tree: int = 0) -> str:
        """Help with a typed fragment that matches nothing."""
        known = set(self.occurrences.forest(tree).labels)
        by_lower_case = {label.lower(): label for label in sorted(known)}
        for label in labels_of(fragment):
            if label.lower() in by_lower_case and label not in known:
                return f"No tree has “{label}”, but some have “{by_lower_case[label.lower()]}”."
            if label not in known:
                return f"No tree has “{label}”, or this study's view hides it."
        return f"No tree matches this fragment. {_WHAT_MATCHES[self.occurrences.kernel(tree).kind.shape]}"

    def _presence(self, fragment: str, tree: int) -> sparse.csr_array:
        present = np.zeros((len(self.experiment.bank), 1), np.float32)
        present[self._roots(fragment, tree)[0]] = 1
        return sparse.csr_array(present)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.experiment, self.occurrences, self.parts)

    @cached_property
    def _label_codes(self) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(np.array(self.experiment.bank.labels, object))
