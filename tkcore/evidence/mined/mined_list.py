"""The mined fragments, matched once against every tree, with their training figures and held-out marks."""

from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.evidence.matches.occurrences import Occurrences
from tkcore.evidence.matches.vocabulary import Vocabulary
from tkcore.evidence.mined.confirmation import REST, SHORTLIST, SHORTLIST_LENGTH, Family, judge
from tkcore.evidence.mined.ranking import Ranking, RankingOptions, measure, rank
from tkcore.evidence.mined.significance import Test, lean_test
from tkcore.evidence.subsets import Parts
from tkcore.fragments.mining import FLAT
from tkcore.learning.experiments.experiment import Experiment


class Catalogue:
    """`rows` has one row for each class and fragment. Its `column` indexes the tallies."""

    def __init__(self, experiment: Experiment, occurrences: Occurrences, parts: Parts) -> None:
        self._experiment, self._vocabulary = experiment, Vocabulary(experiment.bank)
        distinct = experiment.fragments[["tree", "fragment"]].drop_duplicates()
        distinct = distinct.sort_values("tree", kind="stable", ignore_index=True)
        terms = [(rows["fragment"].tolist(), int(tree)) for tree, rows in distinct.groupby("tree")]
        # The empty blocks give a study without fragments matrices of the right shape.
        empty = sparse.csr_array((len(experiment.bank), 0), dtype=np.float32)
        blocks = [occurrences.presence(*term) for term in terms] or [empty]
        presence = blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, "csr")
        self.training, self._held_out = parts.training.tally(presence), parts.held_out.tally(presence)
        self._nesting = sparse.block_diag([empty[:0], *(occurrences.nesting(*term) for term in terms)], "csr")
        columns = distinct.rename_axis("column").reset_index()
        self.rows = self._measured(experiment.fragments.merge(columns, how="left", on=["tree", "fragment"]))
        self.ranking = lru_cache(maxsize=128)(self._rank)

    def _measured(self, rows: pd.DataFrame) -> pd.DataFrame:
        terms = self._experiment.settings.kernel_sum.terms
        named = zip(rows["fragment"].tolist(), rows["words"].tolist(), rows["tree"].tolist(), strict=True)
        rows["words"] = [
            () if tree == FLAT else self._vocabulary.words(fragment, bare, terms[tree].tree == 0)
            for fragment, bare, tree in named
        ]
        measured = []
        for label in self._experiment.classes:
            own = rows[rows["class"] == label]
            contrast = self.training.contrast(label, own["column"].to_numpy(int))
            measured.append(own.assign(**measure(contrast, own["weight"].to_numpy(float))))
        return pd.concat(measured)

    def _rank(self, label: str, options: RankingOptions) -> Ranking:
        sides = self.training.contrast(label, np.zeros(0, int))
        return rank(self.rows[self.rows["class"] == label], sides, self._nesting, self._vocabulary, options)

    @cached_property
    def marks(self) -> pd.DataFrame:
        """The mark, p and q of every row. They do not depend on how a list is filtered or ordered."""
        shortlisted = pd.Series(False, self.rows.index)
        for label in self._experiment.classes:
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
