"""The evidence for any fragment of an experiment: findings, the model's list, matches and verdicts."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis import comparison
from tkcore.analysis.breakdown import Breakdown
from tkcore.analysis.cards import Cards
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.findings import ENTRY_COLUMNS, Control, Findings, Verdict
from tkcore.analysis.known import Known
from tkcore.common.errors import InputError
from tkcore.common.jit import Flags
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.linearising import model_of
from tkcore.learning.listing.confirmation import SHORTLIST_LENGTH
from tkcore.learning.listing.explanation import Explanation, explain, held_out_predictions
from tkcore.learning.listing.heads import Heads
from tkcore.learning.listing.held_out import HeldOut, held_out_rates
from tkcore.learning.listing.mined_list import MinedList
from tkcore.learning.listing.ranking import Ranking, RankingOptions, check_top
from tkcore.learning.listing.subsets import SubsetName, Subsets
from tkcore.patterns.concordance import FIRST_ROOT, Concordance
from tkcore.patterns.occurrences import Occurrences
from tkcore.patterns.pattern import (
    Feature,
    FlatFeature,
    Fragment,
    QueryFeature,
    checked_feature,
    skips_children,
)
from tkcore.patterns.statistics import describe
from tkcore.patterns.typed import respelt, why_unmatched
from tkcore.patterns.vocabulary import Vocabulary
from tkcore.patterns.word_order import Slot, order_in
from tkcore.reading.search.like import query_like, variant_query
from tkcore.reading.search.searchable import is_searchable, searchable_sources
from tkcore.reading.treebank import Treebank
from tkcore.trees.tree_sources import TreeSource

_ONLY = np.zeros(1, int)
_COMPARED = 100


class Evidence:
    """Does no work until it is asked something that is not `known`.

    An `earlier` one on the same trees hands on its findings and cards.
    """

    def __init__(self, experiment: Experiment, earlier: "Evidence | None" = None) -> None:
        self.experiment = experiment
        self.bank, self.kernel = experiment.bank, experiment.settings.kernel
        self.classes = list(experiment.outcome.names)
        self.occurrences: Occurrences = Occurrences(self.bank, self.kernel, experiment.shown.train)
        self.findings: Findings = Findings(self.bank, experiment.outcome, self.occurrences)
        self.known: Known = Known(self.findings.known)
        if earlier is not None and earlier.bank is self.bank and earlier.kernel == self.kernel:
            self.occurrences, self.findings = earlier.occurrences, earlier.findings
            self.known = replace(earlier.known, heads={})
        self.subsets = Subsets(experiment)
        self.mined_list = MinedList(experiment, self.occurrences, self.subsets)
        self.heads = Heads(self.mined_list, self.known.heads)
        self.cards = Cards(
            self.bank, self.occurrences, self.findings, self.subsets, self.mined_list.has, self.known.cards
        )
        self._roots = lru_cache(maxsize=8)(self.occurrences.roots)
        self._model_of = lru_cache(maxsize=None)(partial(model_of, experiment))
        self._statistics = lru_cache(maxsize=32)(self._count)
        self.word_order = lru_cache(maxsize=1024)(self._word_order)

    @cached_property
    def breakdown(self) -> Breakdown:
        return Breakdown(self.bank)

    def found(
        self,
        labels: Sequence[str],
        control: Control = DEFAULT,
        *,
        top: int | None = None,
        against: bool = False,
        words: bool = False,
    ) -> pd.DataFrame:
        """Some classes' findings, with the figures of their `Cards`."""
        if top is not None:
            check_top(top)
        tables = [
            self.findings.entries(label, control, against=against, words=words)[:top] for label in labels
        ]
        return self.cards.describe(
            pd.concat([table for table in tables if len(table)] or tables[:1]), control
        )

    def leading(
        self, top: int, control: Control, *, mined: bool, classes: Collection[str] = ()
    ) -> pd.DataFrame:
        """The first entries of these classes, or of all, without their figures."""
        labels = list(classes or self.classes)
        if mined and top <= SHORTLIST_LENGTH:
            return self.heads.entries(labels, top, RankingOptions())[ENTRY_COLUMNS]
        tables = (
            self.mined_list.ranking(label, RankingOptions()).table
            if mined
            else self.findings.entries(label, control)
            for label in labels
        )
        return pd.concat([table[:top][ENTRY_COLUMNS] for table in tables], ignore_index=True)

    def listed(self, subjects: Sequence[tuple[str, Feature]]) -> pd.DataFrame:
        """Any classes and features as the entries of a list, without their figures."""
        self.occurrences.trees_with([feature for _, feature in subjects])
        rows = [
            (label, rank, feature, self.words(feature), None, (), ())
            for rank, (label, feature) in enumerate(subjects, 1)
        ]
        return pd.DataFrame(rows, columns=ENTRY_COLUMNS)

    def source(self, term: int) -> str:
        """Which of an example's trees a term's features are from, or "" if the kernel has only one."""
        if term == FlatFeature.term:
            return "flat feature"
        if term == QueryFeature.term:
            return "query, with a single, uncorrected test"
        terms = self.kernel.terms
        return f"{self.bank.source_names[terms[term].slot]} ({terms[term].name})" if terms[1:] else ""

    def ranking(self, label: str, options: RankingOptions | None = None) -> Ranking:
        """One of the model's lists, whole and with its marks. `heads` is quicker for its start."""
        return self.mined_list.marked(label, options or RankingOptions())

    def statistics(self, feature: Feature, subset: SubsetName = "all") -> pd.DataFrame:
        """One row a class, each against all the others."""
        return self._statistics(feature, subset).copy()

    def _count(self, feature: Feature, subset: SubsetName) -> pd.DataFrame:
        tally = getattr(self.subsets, subset).tally(_as_column(self.present(feature)))
        labels = [*self.classes, *sorted(set(tally.cells.labels) - set(self.classes))]
        table = pd.concat([describe(tally.contrast(label, _ONLY)) for label in labels], ignore_index=True)
        table.insert(0, "class", labels)
        if not self.subsets.all.has_documents:
            table[["documents", "of_documents", "dispersion"]] = np.nan
        return table

    def concordance(self, feature: Feature, classes: Collection[str] | None = None) -> Concordance:
        """Every match, in corpus order, in these classes or in all."""
        return self._within(
            classes, Concordance(self.experiment, self.occurrences, feature, *self._roots(feature))
        )

    def first_matches(self, feature: Feature, classes: Collection[str] | None = None) -> Concordance:
        """The same with one match for each tree. It is quick after `match_together`."""
        [positions] = self.occurrences.trees_with([feature])
        roots = np.full(len(positions), FIRST_ROOT)
        return self._within(
            classes, Concordance(self.experiment, self.occurrences, feature, positions, roots)
        )

    def match_together(self, cards: pd.DataFrame) -> None:
        """Find the trees of all these cards in one pass, before they are drawn one by one."""
        self.occurrences.trees_with([*cards["feature"], *filter(None, cards["rival"])])

    def _within(self, classes: Collection[str] | None, found: Concordance) -> Concordance:
        if classes is None:
            return found
        codes, names = self._label_codes
        return found.take(np.array([name in classes for name in names])[codes[found.positions]])

    def mined(self, label: str, feature: Feature) -> pd.Series | None:
        """The fragment's weights, if it was mined for this class."""
        if not self.mined_list.has(feature):
            return None
        rows = self.experiment.fragments
        rows = rows[rows["class"] == label]
        rows = rows[rows["feature"] == feature]
        return rows.iloc[0] if len(rows) else None

    def verdict(self, label: str, feature: Feature, control: Control = DEFAULT) -> Verdict:
        return self.cards.of([(label, feature)], control)[0].verdict

    def held_out(self, label: str, feature: Feature) -> HeldOut | None:
        return held_out_rates(self.subsets, label, _as_column(self.present(feature)))

    def similar(
        self, label: str, feature: Feature, control: Control, options: RankingOptions | None = None
    ) -> list[Feature]:
        """The entry that a feature stands under: in the findings, or with `options` in the model's list."""
        if options is None:
            for against, words in product((False, True), repeat=2):
                entries = self.findings.entries(label, control, against=against, words=words)
                for shown, folded in zip(entries["feature"], entries["folded"], strict=True):
                    if feature == shown or feature in folded:
                        return [shown, *folded]
        elif (mined := self.mined(label, feature)) is not None:
            ranking = self.mined_list.ranking(label, replace(options, against=bool(mined["weight"] < 0)))
            return ranking.unfold(ranking.rows["rank"].get(mined.name, 0))["feature"].tolist()
        return []

    def words(self, feature: Feature) -> tuple[str, ...]:
        """Those of a feature's labels that are words."""
        if not isinstance(feature, Fragment) or not len(found := self.first_matches(feature)):
            return ()
        match = found.match(0)
        nodes = match.tree.nodes()
        bare = [nodes.labels[node] for node in match.nodes if node not in nodes.parents]
        return Vocabulary(self.bank).words(feature.text, bare, self.occurrences.kernel(feature).slot == 0)

    def _word_order(self, feature: Feature) -> tuple[Slot, ...]:
        if self.bank.kind != "dependency" or isinstance(feature, QueryFeature):
            return ()
        return order_in(self.first_matches(feature), self.bank.has_words, self.bank.markers())

    def feature(self, typed: str, term: int = 0, gapped: bool = False) -> Feature:
        """What a user typed, spelt as the study writes it if it was mined. Bad brackets are refused."""
        feature = checked_feature(typed, term, self.kernel, gapped)
        if isinstance(feature, QueryFeature):
            self._roots(feature)  # A query that these sentences cannot answer is refused here.
        return respelt(feature, self.mined_list.texts(term)) if isinstance(feature, Fragment) else feature

    def why_unmatched(self, feature: Feature) -> str:
        return why_unmatched(self.occurrences, feature)

    def with_skipping(self, feature: Feature) -> Fragment | None:
        """The same fragment with children that may be skipped, if it has none yet and then matches."""
        if not isinstance(feature, Fragment) or skips_children(feature, self.kernel):
            return None
        gapped = replace(feature, gapped=True)
        return gapped if self.present(gapped).any() else None

    def has_query(self, feature: Feature) -> bool:
        """A flat feature has none, except that a variant's length has the variant's."""
        is_length = bool(self.bank.options.task_options.variants)
        return is_searchable(self.bank) and (is_length or not isinstance(feature, FlatFeature))

    def query_for(self, label: str, feature: Feature) -> tuple[str, TreeSource]:
        """The query that comes closest to a feature, and the trees to search with it."""
        if isinstance(feature, Fragment):
            slot = self.occurrences.kernel(feature).slot
            return query_like(self.bank, label, feature.text, slot, skips_children(feature, self.kernel))
        if isinstance(feature, QueryFeature):
            return feature.text, self.occurrences.queries.find(feature.text).results.searchable.source
        return variant_query(self.bank, label), searchable_sources(self.bank)[0]

    def compare_classes(self, first: str, second: str, control: Control = DEFAULT) -> pd.DataFrame:
        """The findings of either class, and the first fragments of the model's lists for them."""
        if first == second:
            raise InputError("choose two different classes to compare")
        lists = (False,) if self.mined_list.is_empty else (False, True)
        rows = pd.concat(
            [self.leading(_COMPARED, control, mined=each, classes=(first, second)) for each in lists]
        )
        rows = rows.drop_duplicates("feature", ignore_index=True)
        presence = self.occurrences.presence(rows["feature"].tolist())
        return comparison.compare_classes(rows, presence, self.subsets.all, first, second)

    def log_ratios(self, features: Sequence[Feature]) -> pd.DataFrame:
        table = comparison.log_ratios(self.occurrences.columns(features), self.subsets.all, self.classes)
        return table.set_axis(pd.Index([feature.spelling for feature in features], name="fragment"))

    def explain(self, example: Treebank | int, label: str | None = None) -> Explanation:
        """A new tree by the shown model, or the test tree at a position by the model of its own fold."""
        if isinstance(example, Treebank):
            return explain(self.experiment, self.experiment.linearised(), example, label)
        fold = next((fold for fold in self.experiment.folds if example in fold.test), self.experiment.shown)
        return explain(self.experiment, self._model_of(fold), self.bank.take([example]), label)

    def held_out_predictions(self) -> pd.DataFrame:
        return held_out_predictions(self.experiment)

    def present(self, feature: Feature) -> Flags:
        """Which of the bank's examples match."""
        return np.isin(np.arange(len(self.bank)), self.occurrences.trees_with([feature])[0])

    @cached_property
    def _label_codes(self) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(np.array(self.bank.classes(), object))


def _as_column(present: Flags) -> sparse.csr_array:
    return sparse.csr_array(present.astype(np.float32)[:, None])
