"""A treebank made ready for matching."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from tkcore.common.jit import Flags, Ints
from tkcore.common.progress import Progress
from tkcore.patterns.choices.phrases import PhrasePlaces
from tkcore.patterns.choices.places import Places
from tkcore.patterns.choices.words import WordPlaces
from tkcore.patterns.counting.ids import match_ids
from tkcore.patterns.fragment import Fragment, Layer
from tkcore.patterns.matches import Matches
from tkcore.patterns.pattern import Pattern, ones_at
from tkcore.patterns.vocabulary import Vocabulary
from tkcore.patterns.word_order import Slot, order_in
from tkcore.queries import Limits
from tkcore.reading.search.searchable import Searchable, searchable_sources
from tkcore.reading.treebank import Treebank
from tkcore.tasks.registry import SENTENCES
from tkcore.trees.forest import Forest, pack
from tkcore.trees.tree_sources import tree_sources
from tkcore.views.fitting import learn_view

Rejected = Mapping[Pattern, Collection[str]]
_TREES_REMEMBERED, _MATCHES_REMEMBERED = 4096, 128


class Matcher:
    """A treebank's packed trees, flat features and indexed sentences, each made when it is first needed.

    It remembers where the latest patterns matched. Matches whose ids are `rejected` are left out of all
    that it gives, and so of every count.
    """

    def __init__(self, bank: Treebank, rejected: Rejected | None = None) -> None:
        self.bank, self.rejected = bank, rejected or {}
        others = (source.kind for source in bank.options.sources[1:])
        self.layers = [Layer(slot, kind) for slot, kind in enumerate((bank.kind, *others))]
        self._forests: dict[Layer, Forest] = {}
        self._trees_with: dict[Pattern, Ints] = {}
        self._matches: dict[Pattern, Matches] = {}
        self.word_order = lru_cache(maxsize=1024)(self._word_order)

    def matches(
        self, pattern: Pattern, progress: Progress | None = None, limits: Limits | None = None
    ) -> Matches:
        """A search that passes the `limits` raises `BudgetError`."""
        return self.accepted(self.unchecked(pattern, progress, limits))

    def accepted(self, found: Matches) -> Matches:
        if not (rejected := self.rejected.get(found.pattern)):
            return found
        return found.take(np.array([id not in rejected for id in match_ids(found, self.bank.ids)], bool))

    def unchecked(
        self, pattern: Pattern, progress: Progress | None = None, limits: Limits | None = None
    ) -> Matches:
        """With the rejected matches too."""
        found = self._matches.get(pattern)
        if found is None:
            found = pattern.match(self, progress, limits)
            self._matches = dict([*self._matches.items(), (pattern, found)][-_MATCHES_REMEMBERED:])
        return found

    def presence(self, patterns: Sequence[Pattern]) -> sparse.csr_array:
        """Examples by patterns, with a one where the example matches."""
        batches: dict[Hashable, list[int]] = defaultdict(list)
        for column, pattern in enumerate(patterns):
            batches[pattern if pattern in self.rejected else pattern.batch].append(column)
        blocks = [
            ones_at([np.unique(self.matches(batch).positions)] * len(columns), len(self.bank)).tocsr()
            if isinstance(batch, Pattern)
            else patterns[columns[0]].presence(self, [patterns[column].text for column in columns])
            for batch, columns in batches.items()
        ]
        if len(blocks) == 1:
            return blocks[0]
        joined = sparse.hstack([sparse.csr_array((len(self.bank), 0), dtype=np.float32), *blocks], "csr")
        order = [column for columns in batches.values() for column in columns]
        return joined if order == sorted(order) else joined[:, np.argsort(order)]

    def trees_with(self, patterns: Sequence[Pattern]) -> list[Ints]:
        """The positions of each pattern's examples. One pass over the trees serves many patterns."""
        known = self._trees_with
        if new := [each for each in dict.fromkeys(patterns) if each not in known]:
            known = known | self.remember(new, sparse.csc_array(self.presence(new)))
        return [known[each] for each in patterns]

    def remember(self, patterns: Sequence[Pattern], presence: sparse.csc_array) -> dict[Pattern, Ints]:
        """For `trees_with`, from the presence of patterns that were already matched."""
        new = dict(zip(patterns, np.split(presence.indices, presence.indptr[1:-1]), strict=False))
        self._trees_with = dict(list((self._trees_with | new).items())[-_TREES_REMEMBERED:])
        return new

    def columns(self, patterns: Sequence[Pattern]) -> sparse.csc_array:
        """As `presence`, for the few patterns that are shown."""
        return ones_at(self.trees_with(patterns), len(self.bank))

    def present(self, pattern: Pattern) -> Flags:
        """Which of the examples match."""
        return np.isin(np.arange(len(self.bank)), self.trees_with([pattern])[0])

    def forest(self, layer: Layer) -> Forest:
        if layer not in self._forests:
            self._forests[layer] = pack(self.bank.examples() if layer.slot else self.bank.trees, layer.slot)
        return self._forests[layer]

    def searchable(self, kind: str | None = None) -> Searchable:
        """The sentences' trees of this kind, or else those that the examples were made from."""
        return next((each for each in self._searchables if each.source.kind == kind), self._searchables[0])

    @cached_property
    def places(self) -> Places | None:
        """Where choices are made. None unless the examples are whole sentences that are kept as annotated."""
        bank = self.bank
        if bank.options.task != SENTENCES or bank.units is not None or not tree_sources(bank.sentences):
            return None
        searchable, view = self.searchable(), bank.options.view
        if view.words != "grammar":
            grammar = replace(view, words="grammar", tagsets=None)
            view = replace(learn_view(grammar, bank.sentences, [searchable.source]), words=view.words)
        kind = WordPlaces if searchable.source.kind == "dependency" else PhrasePlaces
        return kind(searchable.index(), view)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.bank)

    @cached_property
    def flat_features(self) -> tuple[sparse.csc_array, dict[str, int]]:
        """Examples by features, and each feature's column."""
        if not any(self.bank.vectors or ()):
            return sparse.csc_array((len(self.bank), 0)), {}
        from sklearn.feature_extraction import DictVectorizer  # Slow to import, and seldom needed.

        vectorizer = DictVectorizer()
        return sparse.csc_array(vectorizer.fit_transform(self.bank.vectors)), vectorizer.vocabulary_

    @cached_property
    def _searchables(self) -> list[Searchable]:
        return [Searchable(self.bank, source) for source in searchable_sources(self.bank)]

    def _word_order(self, pattern: Pattern) -> tuple[Slot, ...]:
        """A dependency fragment as words in their usual order. Other patterns have none."""
        if self.bank.kind != "dependency" or not isinstance(pattern, Fragment):
            return ()
        return order_in(pattern.first_matches(self), self.vocabulary.word_nodes, self.bank.markers())
