"""A treebank made ready for matching."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np
from scipy import sparse

from tkcore.common.jit import Flags, Ints
from tkcore.common.progress import Progress
from tkcore.patterns.choices.phrases import PhrasePlaces
from tkcore.patterns.choices.places import Conventions, Places
from tkcore.patterns.choices.words import WordPlaces
from tkcore.patterns.counting.ids import match_ids
from tkcore.patterns.fragment import Fragment, Layer
from tkcore.patterns.matches import Matches
from tkcore.patterns.pattern import Pattern, flat_presence, ones_at
from tkcore.patterns.vocabulary import Vocabulary
from tkcore.patterns.word_order import Slot, order_in
from tkcore.queries import Limits
from tkcore.reading.search.searchable import Searchable, searchable_sources
from tkcore.reading.treebank import Treebank
from tkcore.tasks.registry import SENTENCES
from tkcore.trees.forest import Forest
from tkcore.trees.tree_sources import TreeSource, tree_sources
from tkcore.views.fitting import learn_view

Found = TypeVar("Found", bound=Sized)
Rejected = Mapping[Pattern, Collection[str]]
# More examples than a `SAMPLE` are gone through a `SHARD` at a time.
SAMPLE, SHARD = 20_000, 10_000
# At most so many patterns, and so many positions over them all.
_TREES_REMEMBERED, _MATCHES_REMEMBERED, _ORDERS_REMEMBERED = (
    (4096, 20_000_000),
    (128, 5_000_000),
    (256, 10_000),
)


class Counted(Protocol):
    """Patterns whose examples are known."""

    def __contains__(self, pattern: Pattern) -> bool: ...

    def examples_with(self, pattern: Pattern) -> Ints: ...


class Matcher:
    """A treebank's packed trees, flat features and indexed sentences, each made when it is first needed.

    It remembers where the latest patterns matched, and is told what has been `counted`. Matches whose ids are
    `rejected` are left out of all that it gives, and so of every count.
    """

    def __init__(self, bank: Treebank, rejected: Rejected | None = None) -> None:
        self.bank, self.rejected = bank, rejected or {}
        others = (source.kind for source in bank.options.sources[1:])
        self.layers = [Layer(slot, kind) for slot, kind in enumerate((bank.kind, *others))]
        self.counted: Counted | None = None
        self.is_part = False
        self._forests: dict[Layer, Forest] = {}
        self._trees_with: dict[Pattern, Ints] = {}
        self._matches: dict[Pattern, Matches] = {}
        self._word_orders: dict[Pattern, tuple[Slot, ...]] = {}

    @property
    def is_large(self) -> bool:
        return len(self.bank) > SAMPLE

    @cached_property
    def sample_positions(self) -> Ints:
        """Random, and the same every time."""
        return np.sort(np.random.default_rng(0).permutation(len(self.bank))[:SAMPLE])

    @property
    def sample(self) -> "Matcher":
        """Enough examples to tell what is frequent and what goes together. A small treebank is its own."""
        return self._sample if self.is_large else self

    def shards(self) -> list[range]:
        """Even stretches of the examples. They depend on nothing but their number."""
        size = len(self.bank)
        count = -(-size // SHARD) if self.is_large else 1
        return [range(size * each // count, size * (each + 1) // count) for each in range(count)]

    def sample_and_rest(self) -> list[Ints]:
        """The positions of the sample, and then those of all the other examples, in shards."""
        rest = np.delete(np.arange(len(self.bank)), self.sample_positions)
        return [self.sample_positions, *(np.array_split(rest, -(-len(rest) // SHARD)) if len(rest) else ())]

    def part(self, positions: Ints | range) -> "Matcher":
        """Some examples, in which any pattern matches as it does here. It can be sent to a worker."""
        part = self._part(np.asarray(positions))
        part._conventions = self._conventions
        return part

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
            self._matches = _latest(self._matches | {pattern: found}, _MATCHES_REMEMBERED)
        return found

    def remembered(self, pattern: Pattern) -> Matches | None:
        """As `unchecked`, if it takes no search."""
        return self._matches.get(pattern)

    def presence(self, patterns: Sequence[Pattern]) -> sparse.csc_array:
        """Examples by patterns, with a one where the example matches."""
        batches = list(self.presence_by_batch(patterns))
        if len(batches) == 1:
            return batches[0][1]
        joined = sparse.hstack([ones_at([], len(self.bank)), *(block for _, block in batches)], "csc")
        order = [column for columns, _ in batches for column in columns]
        return joined if order == sorted(order) else joined[:, np.argsort(order)]

    def presence_by_batch(self, patterns: Sequence[Pattern]) -> Iterator[tuple[list[int], sparse.csc_array]]:
        """The places of the patterns that one pass serves, with their presence."""
        batches: dict[Hashable, list[int]] = defaultdict(list)
        for column, pattern in enumerate(patterns):
            batches[pattern if self.rejected and pattern in self.rejected else pattern.batch].append(column)
        for batch, columns in batches.items():
            if isinstance(batch, Pattern):
                yield (
                    columns,
                    ones_at([np.unique(self.matches(batch).positions)] * len(columns), len(self.bank)),
                )
            else:
                yield columns, patterns[columns[0]].presence(self, [patterns[each].text for each in columns])

    def trees_with(self, patterns: Sequence[Pattern]) -> list[Ints]:
        """The positions of each pattern's examples. One pass over the trees serves many patterns."""
        known, counted = self.look_for(patterns), self.counted
        return [
            counted.examples_with(each) if counted and each not in known else known[each] for each in patterns
        ]

    def look_for(self, patterns: Sequence[Pattern]) -> dict[Pattern, Ints]:
        """Make that pass now, for patterns that will be asked about one by one."""
        known, counted = self._trees_with, self.counted or ()
        if new := [each for each in dict.fromkeys(patterns) if each not in known and each not in counted]:
            presence = self.presence(new)
            known = known | dict(zip(new, np.split(presence.indices, presence.indptr[1:-1]), strict=True))
            self._trees_with = _latest(known, _TREES_REMEMBERED)
        return known

    def columns(self, patterns: Sequence[Pattern]) -> sparse.csc_array:
        """As `presence`, for the few patterns that are shown."""
        return ones_at(self.trees_with(patterns), len(self.bank))

    def present(self, pattern: Pattern) -> Flags:
        """Which of the examples match."""
        return np.isin(np.arange(len(self.bank)), self.trees_with([pattern])[0])

    def forest(self, layer: Layer) -> Forest:
        if layer not in self._forests:
            self._forests[layer] = self.bank.forest(layer.slot)
        return self._forests[layer]

    def forget_trees(self) -> None:
        """Free the packed trees. They are made again if they are needed, as are the places."""
        self._forests = {}

    def forget_places(self) -> None:
        """With the index that they are read from."""
        vars(self).pop("places", None)
        self.bank.sentences.indexes.clear()

    def forests(self, layer: Layer) -> Iterator[Forest]:
        """The trees of each shard. Only those of a small treebank are kept."""
        if not self.is_large:
            return iter([self.forest(layer)])
        return (self._part(np.asarray(span)).forest(layer) for span in self.shards())

    def searchable(self, kind: str | None = None) -> Searchable:
        """The sentences' trees of this kind, or else those that the examples were made from."""
        return next((each for each in self._searchables if each.source.kind == kind), self._searchables[0])

    @cached_property
    def places(self) -> Places | None:
        """Where choices are made. None unless the examples are whole sentences that are kept as annotated."""
        if self._conventions is None:
            return None
        return self._kind_of_places(self.searchable().index(), self._conventions)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.bank)

    @cached_property
    def flat_features(self) -> tuple[sparse.csc_array, dict[str, int]]:
        """Examples by features, with a one where the feature matches; and each feature's column."""
        return flat_presence(self.bank)

    def word_order(self, pattern: Pattern) -> tuple[Slot, ...]:
        """A dependency fragment as words in their usual order. Other patterns have none."""
        if self.bank.kind != "dependency" or not isinstance(pattern, Fragment):
            return ()
        if (order := self._word_orders.get(pattern)) is None:
            order = order_in(pattern.first_matches(self), self.vocabulary.word_nodes, self.bank.markers())
            self._word_orders = _latest(self._word_orders | {pattern: order}, _ORDERS_REMEMBERED)
        return order

    def _part(self, positions: Ints) -> "Matcher":
        part = Matcher(self.bank.take(positions), self.rejected)
        part.is_part = True
        flat, columns = self.flat_features
        part.flat_features, part._sources = (flat[positions], columns), self._sources
        return part

    @cached_property
    def _sample(self) -> "Matcher":
        return self._part(self.sample_positions)

    @cached_property
    def _conventions(self) -> Conventions | None:
        bank = self.bank
        if self.is_large:
            return self._sample._conventions
        if bank.options.task != SENTENCES or bank.units is not None or not self._sources:
            return None
        searchable, view = self.searchable(), bank.options.view
        if view.words != "grammar":
            grammar = replace(view, words="grammar", tagsets=None)
            view = replace(learn_view(grammar, bank.sentences, [searchable.source]), words=view.words)
        return self._kind_of_places.conventions_of(searchable.index(), view)

    @property
    def _kind_of_places(self) -> type[WordPlaces | PhrasePlaces]:
        return WordPlaces if self.searchable().source.kind == "dependency" else PhrasePlaces

    @cached_property
    def _sources(self) -> list[TreeSource]:
        return searchable_sources(self.bank) if tree_sources(self.bank.sentences) else []

    @cached_property
    def _searchables(self) -> list[Searchable]:
        # With no sources, asking for them again raises the reason.
        return [Searchable(self.bank, source) for source in self._sources or searchable_sources(self.bank)]


def _latest(remembered: dict[Pattern, Found], limits: tuple[int, int]) -> dict[Pattern, Found]:
    """As many of the last entries as the limits allow, and at least one."""
    entries = list(remembered.items())[-limits[0] :]
    totals = np.cumsum([len(found) for _, found in reversed(entries)])
    return dict(entries[-max(int(np.searchsorted(totals, limits[1], "right")), 1) :])
