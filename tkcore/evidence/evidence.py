"""The evidence for an experiment's fragments: their ranking, their matches, and whether they hold."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.evidence import comparison
from tkcore.evidence.explanation import Explanation, explain, held_out_predictions
from tkcore.evidence.matches.concordance import Concordance
from tkcore.evidence.matches.occurrences import Occurrences
from tkcore.evidence.mined.confirmation import ALONE, TOO_RARE, judge
from tkcore.evidence.mined.mined_list import MinedList
from tkcore.evidence.mined.ranking import Ranking, RankingOptions
from tkcore.evidence.mined.significance import lean_test
from tkcore.evidence.statistics import describe, rate
from tkcore.evidence.subsets import SubsetName, Subsets, find_subsets
from tkcore.fragments.feature import (
    Feature,
    FlatFeature,
    checked_feature,
)
from tkcore.kernels.kind import Shape
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.linearising import model_of
from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import labels_of, root_of
from tkcore.trees.tree import Tree

_COLUMNS = [
    *("class", "rank", "feature", "weight", "linear_weight", "frequency", "mark", "p", "q"),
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
    """Does no work until it is asked something, and then matches the fragments once."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.bank, self.kernel = experiment.bank, experiment.settings.kernel
        self.classes = list(experiment.outcome.names)
        self.occurrences = Occurrences(self.bank, self.kernel, experiment.shown.train)
        self._roots = lru_cache(maxsize=8)(self.occurrences.roots)
        self._model_of = lru_cache(maxsize=None)(partial(model_of, experiment))

    @cached_property
    def subsets(self) -> Subsets:
        return find_subsets(self.experiment)

    def source(self, term: int) -> str:
        """Which of an example's trees a term's features are from, or "" if the kernel has only one."""
        if term == FlatFeature.term:
            return "flat feature"
        terms = self.kernel.terms
        return f"{self.bank.source_names[terms[term].slot]} ({terms[term].name})" if terms[1:] else ""

    def ranking(self, label: str, options: RankingOptions | None = None) -> Ranking:
        self.experiment.outcome.number(label)
        ranking = self.mined_list.marked(label, options or RankingOptions())
        return Ranking(ranking.rows[_COLUMNS], ranking.hidden, ranking.notes + self._untestable(label))

    def held_out_amount(self, label: str) -> str:
        """What a class's marks rest on, such as "4 documents"."""
        cells = self.subsets.held_out
        own = cells.labels == label
        count = own.sum() if cells.has_documents else np.diff(cells.members.indptr)[own].sum()
        return f"{count:,} {'document' if cells.has_documents else 'tree'}{'' if count == 1 else 's'}"

    def _untestable(self, label: str) -> list[str]:
        """A note if too little was held out to confirm any of a class's fragments."""
        rows = self.mined_list.rows
        marks = self.mined_list.marks["mark"][rows.index[rows["class"] == label]]
        if marks.empty or (marks != TOO_RARE).any():
            return []
        whole = ", keeping documents whole" if self.subsets.held_out.has_documents else ""
        return [
            f"With {self.held_out_amount(label)} of this class kept out of training, nothing can be "
            f"confirmed for it. Train again with a larger share held out{whole}."
        ]

    def statistics(self, feature: Feature, subset: SubsetName = "all") -> pd.DataFrame:
        """One row a class, each against all the others."""
        tally = getattr(self.subsets, subset).tally(self._presence(feature))
        labels = [*self.classes, *sorted(set(tally.cells.labels) - set(self.classes))]
        table = pd.concat([describe(tally.contrast(label, _ONLY)) for label in labels], ignore_index=True)
        table.insert(0, "class", labels)
        if not self.subsets.all.has_documents:
            table[["documents", "of_documents", "dispersion"]] = np.nan
        return table

    def concordance(self, feature: Feature, classes: Collection[str] | None = None) -> Concordance:
        """Every match, in corpus order, in these classes or in all."""
        found = Concordance(self.experiment, self.occurrences, feature, *self._roots(feature))
        if classes is None:
            return found
        codes, names = self._label_codes
        return found.take(np.array([name in classes for name in names])[codes[found.positions]])

    def mined(self, label: str, feature: Feature) -> pd.Series | None:
        """The fragment's weights and training figures, if it was mined for this class."""
        rows = self.mined_list.rows
        rows = rows[(rows["class"] == label) & (rows["feature"] == feature)]
        return rows.iloc[0] if len(rows) else None

    def verdict(self, label: str, feature: Feature) -> Verdict:
        """A fragment that was not mined for the class is tested alone, the way that it leans in training."""
        presence, mined = self._presence(feature), self.mined(label, feature)
        held_out = self.subsets.held_out.tally(presence).contrast(label, _ONLY)
        if mined is not None:
            against, judged = mined["weight"] < 0, self.mined_list.marks.loc[mined.name]
        else:
            training = self.subsets.training.tally(presence).contrast(label, _ONLY)
            against = rate(training.inside)[0] < rate(training.outside)[0]
            judged = judge(lean_test(held_out, np.array([-1 if against else 1]), ALONE.shuffles), ALONE).iloc[
                0
            ]
        rates = float(rate(held_out.inside)[0]), float(rate(held_out.outside)[0])
        return Verdict(judged["mark"], judged["p"], judged["q"], bool(against), *rates)

    def variants(self, label: str, feature: Feature, options: RankingOptions) -> pd.DataFrame:
        """The whole entry that a fragment stands under in a ranking. Empty if it is not in the ranking."""
        mined = self.mined(label, feature)
        ranking = self.ranking(
            label, replace(options, against=mined is not None and bool(mined["weight"] < 0))
        )
        return ranking.unfold(0 if mined is None else ranking.rows["rank"].get(mined.name, 0))

    def feature(self, typed: str, term: int = 0, gapped: bool = False) -> Feature:
        """What a user typed, spelt as the study writes it if it was mined. Bad brackets are refused."""
        feature = checked_feature(typed, term, self.kernel, gapped)
        if isinstance(feature, FlatFeature):
            return feature
        text = " ".join(filter(None, feature.text.replace("\n", " ").replace("\t", " ").split(" ")))
        wanted, start = Tree(text), f"({root_of(text)}"
        mined = self.experiment.fragments["feature"]
        alike = dict.fromkeys(
            each.text for each in mined if each.term == term and each.text.startswith(start)
        )
        if text not in alike:
            text = next((each for each in alike if Tree(each) == wanted), text)
        return replace(feature, text=text)

    def why_unmatched(self, feature: Feature) -> str:
        """Help with a typed fragment that matches nothing."""
        if isinstance(feature, FlatFeature):
            return "No example has this feature."
        known = set(self.occurrences.forest(feature).labels)
        by_lower_case = {label.lower(): label for label in sorted(known)}
        for label in labels_of(feature.text):
            if label.lower() in by_lower_case and label not in known:
                return f"No tree has “{label}”, but some have “{by_lower_case[label.lower()]}”."
            if label not in known:
                return f"No tree has “{label}”, or this study's view hides it."
        return f"No tree matches this fragment. {_WHAT_MATCHES[self.occurrences.kernel(feature).kind.shape]}"

    def compare_classes(self, first: str, second: str) -> pd.DataFrame:
        return comparison.compare_classes(self.mined_list, first, second)

    def class_profiles(self, top: int = 4) -> tuple[pd.DataFrame, pd.DataFrame]:
        return comparison.class_profiles(self.mined_list, top)

    def explain(self, example: Treebank | int, label: str | None = None) -> Explanation:
        """A new tree by the shown model, or the test tree at a position by the model of its own fold."""
        if isinstance(example, Treebank):
            return explain(self.experiment, self.experiment.linearised(), example, label)
        fold = next((fold for fold in self.experiment.folds if example in fold.test), self.experiment.shown)
        return explain(self.experiment, self._model_of(fold), self.bank.take([example]), label)

    def held_out_predictions(self) -> pd.DataFrame:
        return held_out_predictions(self.experiment)

    def _presence(self, feature: Feature) -> sparse.csr_array:
        present = np.zeros((len(self.bank), 1), np.float32)
        present[self._roots(feature)[0]] = 1
        return sparse.csr_array(present)

    @cached_property
    def mined_list(self) -> MinedList:
        return MinedList(self.experiment, self.occurrences, self.subsets)

    @cached_property
    def _label_codes(self) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(np.array(self.bank.labels, object))
