"""The mined fragments, matched once against every tree, with their training figures and held-out marks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.listing.confirmation import REST, SHORTLIST, SHORTLIST_LENGTH, TOO_RARE, Family, judge
from tkcore.learning.listing.held_out import held_out_amount
from tkcore.learning.listing.ranking import Ranking, RankingOptions, measure, rank
from tkcore.learning.listing.significance import Test, lean_test
from tkcore.learning.listing.subsets import Subsets
from tkcore.patterns.occurrences import Occurrences
from tkcore.patterns.pattern import Feature, Fragment
from tkcore.patterns.tally import Tally
from tkcore.patterns.vocabulary import Vocabulary

_COLUMNS = [
    *("class", "rank", "feature", "weight", "linear_weight", "frequency", "mark", "p", "q"),
    *("trees", "other_trees", "documents", "rate", "other_rate", "log_ratio", "keyness", "steadiness"),
    *("size", "depth", "root", "words", "pattern", "role", "filler"),
]


class _Matched(NamedTuple):
    """`columns` has one for each of the experiment's fragments. It indexes the others."""

    columns: np.ndarray
    words: np.ndarray
    training: Tally
    held_out: Tally
    nesting: sparse.csr_array


class MinedList:
    """Does no work until it is asked something."""

    def __init__(self, experiment: Experiment, occurrences: Occurrences, subsets: Subsets) -> None:
        self._experiment, self._occurrences, self._subsets = experiment, occurrences, subsets
        self.classes = list(experiment.outcome.names)
        self.ranking = lru_cache(maxsize=128 + 2 * len(self.classes))(self._rank)
        self._sides = cache(lambda label: self._matched.training.contrast(label, np.zeros(0, int)))

    @property
    def is_empty(self) -> bool:
        model = self._experiment.shown.model
        return model is None or model.mined.empty

    def has(self, feature: Feature) -> bool:
        """Whether it was mined for any class."""
        return not feature.gapped and feature.text in self.texts(feature.term)

    def texts(self, term: int) -> Collection[str]:
        """Of the features of one term that were mined for any class."""
        return self._texts_by_term.get(term, ())

    def marked(self, label: str, options: RankingOptions) -> Ranking:
        """A ranking with what the held-out trees say of each row."""
        ranking = self.ranking(label, options)
        rows = ranking.rows.join(self.marks)[_COLUMNS]
        return Ranking(rows, ranking.hidden, ranking.notes + self.untestable(label))

    def marks_of(self, rows: Iterable[int]) -> Iterator[tuple[str, float, float]]:
        """As `marks`. The rest, which is nearly everything, is tested only if one of these rows is in it."""
        return (self._shortlist_by_row.get(row) or self._all_by_row[row] for row in rows)

    @cached_property
    def marks(self) -> pd.DataFrame:
        """The mark, p and q of every row. They do not depend on how a list is filtered or ordered."""
        rest = self._to_judge.drop(self._shortlist_marks.index)
        return pd.concat([self._shortlist_marks, self._judge(rest, REST)])

    @cached_property
    def _shortlist_marks(self) -> pd.DataFrame:
        chosen = []
        for label, against in product(self.classes, (False, True)):
            ranked = self.ranking(label, RankingOptions(against=against)).rows
            chosen += ranked.index[ranked["role"] == "entry"][:SHORTLIST_LENGTH].tolist()
        return self._judge(self._to_judge.loc[sorted(chosen)], SHORTLIST)

    @cached_property
    def _to_judge(self) -> pd.DataFrame:
        return self._experiment.fragments[["class", "weight"]].assign(column=self._matched.columns)

    @cached_property
    def _shortlist_by_row(self) -> dict[int, tuple[str, float, float]]:
        return _by_row(self._shortlist_marks)

    @cached_property
    def _all_by_row(self) -> dict[int, tuple[str, float, float]]:
        return _by_row(self.marks)

    def untestable(self, label: str) -> list[str]:
        """A note if too little was held out to confirm any of a class's fragments."""
        shortlisted_first = sorted(self._rows[label].index, key=lambda row: row not in self._shortlist_by_row)
        if not shortlisted_first or any(mark != TOO_RARE for mark, _, _ in self.marks_of(shortlisted_first)):
            return []
        amount = held_out_amount(self._subsets, label)
        whole = ", keeping documents whole" if self._subsets.held_out.has_documents else ""
        return [
            f"With {amount} of this class kept out of training, nothing can be confirmed for it. "
            f"Train again with a larger share held out{whole}."
        ]

    def _rank(self, label: str, options: RankingOptions) -> Ranking:
        self._experiment.outcome.number(label)
        return rank(self._rows[label], self._sides(label), self._matched.nesting, self._vocabulary, options)

    def _judge(self, rows: pd.DataFrame, family: Family) -> pd.DataFrame:
        test = Test(np.ones(len(rows)), np.ones(len(rows)))
        columns, signs = rows["column"].to_numpy(int), np.sign(rows["weight"].to_numpy(float))
        for label, own in rows.groupby("class").indices.items():
            contrast = self._matched.held_out.contrast(str(label), columns[own])
            test.p[own], test.best[own] = lean_test(contrast, signs[own], family.shuffles)
        return judge(test, family).set_axis(rows.index)

    @cached_property
    def _matched(self) -> _Matched:
        model, rows = self._experiment.shown.model, self._experiment.fragments
        # A model's columns are in order of their terms, as `nesting` wants them.
        _, first, columns = np.unique(
            model.mined["column"] if model else [], return_index=True, return_inverse=True
        )
        features, bare = (rows[name].to_numpy()[first].tolist() for name in ("feature", "words"))
        words = np.fromiter(map(self._words, features, bare), object)
        presence = self._occurrences.presence(features)
        tallies = self._subsets.training.tally(presence), self._subsets.held_out.tally(presence)
        return _Matched(columns, words, *tallies, self._occurrences.nesting(features))

    @cached_property
    def _rows(self) -> dict[str, pd.DataFrame]:
        """Each class's fragments with their figures."""
        columns, words = self._matched.columns, self._matched.words
        rows = self._experiment.fragments.assign(column=columns, words=words[columns])
        places, measured = rows.groupby("class").indices, {}
        for label in self.classes:
            own = rows.take(places.get(label, []))
            contrast = self._matched.training.contrast(label, own["column"].to_numpy(int))
            figures = pd.DataFrame(measure(contrast, own["weight"].to_numpy(float)), own.index)
            measured[label] = pd.concat([own, figures], axis=1)
        return measured

    def _words(self, feature: Feature, bare: tuple[str, ...]) -> tuple[str, ...]:
        if not isinstance(feature, Fragment):
            return ()
        is_main_tree = self._experiment.settings.kernel.terms[feature.term].slot == 0
        return self._vocabulary.words(feature.text, bare, is_main_tree)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._experiment.bank)

    @cached_property
    def _texts_by_term(self) -> dict[int, dict[str, None]]:
        """Far quicker to make than the table of fragments."""
        texts: dict[int, dict[str, None]] = defaultdict(dict)
        if model := self._experiment.shown.model:
            mined = model.features.take(np.unique(model.mined["column"]))
            for term, text in zip(mined.terms.tolist(), mined.texts, strict=True):
                texts[term][text] = None
        return texts


def _by_row(marks: pd.DataFrame) -> dict[int, tuple[str, float, float]]:
    figures = zip(marks["mark"].tolist(), marks["p"].tolist(), marks["q"].tolist(), strict=True)
    return dict(zip(marks.index.tolist(), figures, strict=True))
