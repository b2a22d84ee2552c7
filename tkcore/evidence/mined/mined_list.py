"""The mined fragments, matched once against every tree, with their training figures and held-out marks."""

from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from tkcore.evidence.matches.occurrences import Occurrences
from tkcore.evidence.matches.vocabulary import Vocabulary
from tkcore.evidence.mined.confirmation import REST, SHORTLIST, SHORTLIST_LENGTH, Family, judge
from tkcore.evidence.mined.ranking import Ranking, RankingOptions, measure, rank
from tkcore.evidence.mined.significance import Test, lean_test
from tkcore.evidence.subsets import Subsets
from tkcore.fragments.feature import (
    Fragment,
)
from tkcore.learning.experiments.experiment import Experiment


class MinedList:
    """`rows` has one row for each class and feature. Its `column` indexes the tallies."""

    def __init__(self, experiment: Experiment, occurrences: Occurrences, subsets: Subsets) -> None:
        self._experiment, self._vocabulary = experiment, Vocabulary(experiment.bank)
        self.classes = list(experiment.outcome.names)
        mined = experiment.fragments["feature"].tolist()
        distinct = sorted(dict.fromkeys(mined), key=lambda feature: feature.term)
        presence = occurrences.presence(distinct)
        self.training, self._held_out = subsets.training.tally(presence), subsets.held_out.tally(presence)
        self._nesting = occurrences.nesting(distinct)
        columns = {feature: column for column, feature in enumerate(distinct)}
        self.rows = self._measured(experiment.fragments.assign(column=[columns[each] for each in mined]))
        self.ranking = lru_cache(maxsize=128)(self._rank)

    def _measured(self, rows: pd.DataFrame) -> pd.DataFrame:
        terms = self._experiment.settings.kernel.terms
        rows["words"] = [
            self._vocabulary.words(feature.text, bare, terms[feature.term].slot == 0)
            if isinstance(feature, Fragment)
            else ()
            for feature, bare in zip(rows["feature"].tolist(), rows["words"].tolist(), strict=True)
        ]
        measured = []
        for label in self.classes:
            own = rows[rows["class"] == label]
            contrast = self.training.contrast(label, own["column"].to_numpy(int))
            measured.append(own.assign(**measure(contrast, own["weight"].to_numpy(float))))
        return pd.concat(measured)

    def _rank(self, label: str, options: RankingOptions) -> Ranking:
        sides = self.training.contrast(label, np.zeros(0, int))
        return rank(self.rows[self.rows["class"] == label], sides, self._nesting, self._vocabulary, options)

    def marked(self, label: str, options: RankingOptions) -> Ranking:
        """A ranking with what the held-out trees say of each row."""
        ranking = self.ranking(label, options)
        return ranking._replace(rows=ranking.rows.join(self.marks))

    @cached_property
    def marks(self) -> pd.DataFrame:
        """The mark, p and q of every row. They do not depend on how a list is filtered or ordered."""
        shortlisted = pd.Series(False, self.rows.index)
        for label in self.classes:
            for against in (False, True):
                ranked = self.ranking(label, RankingOptions(against=against)).rows
                shortlisted.loc[ranked.index[ranked["role"] == "entry"][:SHORTLIST_LENGTH]] = True
        return pd.concat(
            [self._judge(self.rows[shortlisted], SHORTLIST), self._judge(self.rows[~shortlisted], REST)]
        )

    def _judge(self, rows: pd.DataFrame, family: Family) -> pd.DataFrame:
        test = Test(np.ones(len(rows)), np.ones(len(rows)))
        columns, signs = rows["column"].to_numpy(int), np.sign(rows["weight"].to_numpy(float))
        for label, own in rows.groupby("class").indices.items():
            contrast = self._held_out.contrast(str(label), columns[own])
            test.p[own], test.best[own] = lean_test(contrast, signs[own], family.shuffles)
        return judge(test, family).set_axis(rows.index)
