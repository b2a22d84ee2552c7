"""The mined fragments, matched once against every tree, with their training figures and held-out marks."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.evidence.matches.occurrences import Occurrences
from tkcore.evidence.matches.vocabulary import Vocabulary
from tkcore.evidence.mined.confirmation import REST, SHORTLIST, SHORTLIST_LENGTH, TOO_RARE, Family, judge
from tkcore.evidence.mined.held_out import held_out_amount
from tkcore.evidence.mined.ranking import Ranking, RankingOptions, measure, rank
from tkcore.evidence.mined.significance import Test, lean_test
from tkcore.evidence.subsets import Subsets
from tkcore.evidence.tally import Tally
from tkcore.fragments.feature import Feature, Fragment
from tkcore.learning.experiments.experiment import Experiment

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

    def marked(self, label: str, options: RankingOptions, top: int | None = None) -> Ranking:
        """A ranking with what the held-out trees say of each row, or of those that `Ranking.top` shows."""
        ranking = self.ranking(label, options)
        rows = ranking.rows
        is_entry = rows["role"] == "entry"
        if top is not None and is_entry.sum() >= top:
            rows = rows[rows["rank"] <= top]
            marks = self._marks_of(rows.index[is_entry[rows.index]])
        else:
            marks = self._marks_of(rows.index)
        return Ranking(rows.join(marks)[_COLUMNS], ranking.hidden, ranking.notes + self._untestable(label))

    @cached_property
    def marks(self) -> pd.DataFrame:
        """The mark, p and q of every row. They do not depend on how a list is filtered or ordered."""
        rest = pd.concat(self._rows.values()).drop(self._shortlist_marks.index)
        return pd.concat([self._shortlist_marks, self._judge(rest, REST)])

    @cached_property
    def _shortlist_marks(self) -> pd.DataFrame:
        shortlists = []
        for label in self.classes:
            own, chosen = self._rows[label], list[int]()
            for against in (False, True):
                ranked = self.ranking(label, RankingOptions(against=against)).rows
                chosen += ranked.index[ranked["role"] == "entry"][:SHORTLIST_LENGTH].tolist()
            shortlists.append(own.loc[sorted(chosen), ["class", "column", "weight"]])
        return self._judge(pd.concat(shortlists), SHORTLIST)

    def _marks_of(self, rows: pd.Index) -> pd.DataFrame:
        """The rest, which is nearly everything, is tested only if one of these rows is in it."""
        is_shortlisted = rows.isin(self._shortlist_marks.index).all()
        return (self._shortlist_marks if is_shortlisted else self.marks).loc[rows]

    def _untestable(self, label: str) -> list[str]:
        """A note if too little was held out to confirm any of a class's fragments."""
        own = self._rows[label].index
        likeliest = own.intersection(self._shortlist_marks.index)
        if own.empty or any((self._marks_of(rows)["mark"] != TOO_RARE).any() for rows in (likeliest, own)):
            return []
        amount = held_out_amount(self._subsets, label)
        whole = ", keeping documents whole" if self._subsets.held_out.has_documents else ""
        return [
            f"With {amount} of this class kept out of training, nothing can be confirmed for it. "
            f"Train again with a larger share held out{whole}."
        ]

    def _rank(self, label: str, options: RankingOptions) -> Ranking:
        self._experiment.outcome.number(label)
        sides = self._matched.training.contrast(label, np.zeros(0, int))
        return rank(self._rows[label], sides, self._matched.nesting, self._vocabulary, options)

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
