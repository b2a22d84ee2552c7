"""Every sentence of a corpus with all its annotation, in flat arrays."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, repeat
from operator import attrgetter, methodcaller
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from tkcore.trees.columns import Bools, Column, Ints, Lists
from tkcore.trees.preorder import read_nodes, write_trees
from tkcore.trees.sentence import Dependencies, Frame, Relation, Sentence, Span

PARTS = ("entries", "metadata", "nodes", "words")
# Few corpora have these, and nothing searches them, so each is a text in JSON.
RARE = ("vector", "frames", "relation")
# So many sentences are Python objects at once, on their way into the table or out of it.
BATCH = 1000

Arrays = Mapping[str, NDArray[Any]]
Keeper = Callable[[str, Callable[[], Arrays]], Arrays]


@dataclass(frozen=True, eq=False, repr=False)
class Sentences(Sequence[Sentence]):
    """An immutable table of sentences. A `Sentence` is made each time that one is read.

    Each part has a list for each sentence:

        entries   just one: file, line, id, document, and the `RARE` annotation
        metadata  key and value
        nodes     source, label and depth, for its bracketed trees in preorder
        words     the fields of `Dependencies`

    No text has two codes in a column, except in what a reader gives before it is `joined`.
    Some of the rows (`take`) share the arrays of the whole. `indexes` keeps what queries build from them.
    """

    entries: Lists
    metadata: Lists
    nodes: Lists
    words: Lists
    indexes: dict[Any, Any] = field(default_factory=dict, init=False)
    _keeper: Keeper | None = field(default=None, init=False)

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Sentences":
        """A table is returned as it is."""
        if isinstance(sentences, Sentences):
            return sentences
        given = list(sentences)
        if len(given) > BATCH:
            return cls.joined([cls.of(given[at : at + BATCH]) for at in range(0, len(given), BATCH)])
        return cls.at_once(given)

    @classmethod
    def at_once(cls, sentences: list[Sentence]) -> "Sentences":
        """As `of`, but not in batches, which only sentences with few trees can afford."""
        metadata = metadata_lists([each.metadata for each in sentences])
        return cls(_entries(sentences), metadata, _nodes(sentences), _words(sentences))

    @classmethod
    def of_trees(cls, file: str, lines: Ints, metadata: Lists, nodes: Lists) -> "Sentences":
        """Sentences of one file that have nothing else."""
        texts = {name: Column.filled("", len(lines)) for name in ("file", "id", "document", *RARE)}
        texts["file"] = Column.filled(file, len(lines))
        entries = Lists.of(np.ones(len(lines), int), line=lines.astype(np.int32), **texts)
        return cls(entries, metadata, nodes, _nothing(_NO_SENTENCES.words, len(lines)))

    @classmethod
    def joined(cls, tables: Sequence["Sentences"]) -> "Sentences":
        """Their sentences in turn, in new arrays that hold nothing of any other sentence."""
        return cls(*(Lists.joined([getattr(table, part) for table in tables]) for part in PARTS))

    @classmethod
    def chained(cls, tables: Sequence["Sentences"]) -> "Sentences":
        """Their sentences in turn, for a reader. See `Column.chained`."""
        return cls(*(Lists.chained([getattr(table, part) for table in tables]) for part in PARTS))

    def __len__(self) -> int:
        return len(self.entries.size)

    @overload
    def __getitem__(self, place: int) -> Sentence: ...
    @overload
    def __getitem__(self, place: slice) -> "Sentences": ...
    def __getitem__(self, place: int | slice) -> "Sentence | Sentences":
        rows = range(len(self))[place]
        return self.take(rows) if isinstance(rows, range) else next(self.at([rows]))

    def __iter__(self) -> Iterator[Sentence]:
        return self.at(range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        """A shard travels to a worker with only its own rows and texts, and without indexes."""
        own = Sentences.joined([self])
        return Sentences, tuple(getattr(own, part) for part in PARTS)

    def __repr__(self) -> str:
        return f"<{len(self):,} sentences>"

    def at(self, rows: Sequence[int]) -> Iterator[Sentence]:
        """The sentences in these rows, which is far quicker than to ask for each."""
        for first in range(0, len(rows), BATCH):
            batch = rows[first : first + BATCH]
            yield from _made(self.take(batch), batch)

    def take(self, rows: Sequence[int] | Ints) -> "Sentences":
        chosen = np.asarray(rows, np.intp)
        if len(chosen) == len(self) and np.array_equal(chosen, np.arange(len(self))):
            return self
        return Sentences(*(getattr(self, part).take(chosen) for part in PARTS))

    def only(self, *parts: str) -> "Sentences":
        """Without the other parts, and so quicker to go through. The `entries` always stay."""
        emptied: dict[str, Any] = {
            part: _nothing(getattr(self, part), len(self)) for part in PARTS[1:] if part not in parts
        }
        return replace(self, **emptied)

    def memory(self) -> int:
        """About how many bytes the whole arrays and their texts take."""
        fields = [field for part in PARTS for field in getattr(self, part).fields.values()]
        texts = [field.texts for field in fields if isinstance(field, Column)]
        arrays = [field.codes if isinstance(field, Column) else field for field in fields]
        return sum(each.nbytes for each in arrays + texts) + sum(map(sys.getsizeof, chain(*texts)))

    def column(self, name: str) -> Column:
        """Each sentence's file, id or document, or "" if it has none."""
        return self.entries[name].compact()

    def has(self, rare: str) -> bool:
        """Whether some sentence has a vector, frames or a relation."""
        return bool(self.entries[rare].passes(lambda text: text not in ("", "[]", "{}")).any())

    def metadata_keys(self) -> list[str]:
        return self.metadata["key"].in_order_met()

    def metadata_column(self, *keys: str) -> Column:
        """Each sentence's value of the first of the keys for which it has one, or else ""."""
        names, values, ends = self.metadata["key"], self.metadata["value"], np.cumsum(self.metadata.size)
        codes = np.full(len(self), len(values.texts))
        for key in reversed(dict.fromkeys(keys)):
            found = np.flatnonzero(names.passes(key.__eq__))
            found = found[values.texts[values.codes[found]] != ""]
            codes[np.searchsorted(ends, found, "right")] = values.codes[found]
        return Column(np.append(values.texts, np.array([""], object)), codes).compact()

    @cached_property
    def roots(self) -> Lists:
        """The `source` of each of a sentence's bracketed trees."""
        sources = self.nodes.fields["source"]
        if len(sources.texts) == 1:  # A sentence has at most one tree from a source.
            sizes = np.sign(self.nodes.size)
            return Lists.of(sizes, source=Column.filled(sources.texts[0], int(sizes.sum())))
        return Lists(self.nodes.start, self.nodes.size, {"source": sources}).where(self.nodes["depth"] == 0)

    def has_tree(self, source: str) -> Bools:
        return self.roots.where(self.roots["source"].passes(source.__eq__)).size > 0

    def keeping_with(self, keeper: Keeper) -> "Sentences":
        """With somewhere to keep arrays between runs. No table that is made from this one inherits it."""
        table = replace(self)
        object.__setattr__(table, "_keeper", keeper)
        return table

    def keeper(self, name: str) -> Keeper:
        """For arrays that follow from this table alone, which an earlier run may have kept by this name."""
        keeper = self._keeper  # An index holds the result, and must not hold the table that holds it.
        return lambda part, make: keeper(f"{name} {part}", make) if keeper else make()

    def with_columns(self, **columns: Column) -> "Sentences":
        """With another file, id or document for each sentence. No text may have two codes."""
        fields = {name: self.entries[name] for name in self.entries.fields}
        return replace(self, entries=Lists.of(self.entries.size, **fields | columns))

    def with_metadata(self, metadata: Iterable[Mapping[str, str]]) -> "Sentences":
        return replace(self, metadata=metadata_lists(list(metadata)))


def _entries(sentences: list[Sentence]) -> Lists:
    def texts(name: str, written: Callable[[Any], str]) -> Column:
        values = list(map(attrgetter(name), sentences))
        if values and isinstance(values[0], str | None) and values == values[:1] * len(values):
            return Column.filled(values[0] or "", len(values))
        return Column.of(["" if value is None else written(value) for value in values])

    return Lists.of(
        [1] * len(sentences),
        line=np.array([each.line for each in sentences], np.int32),
        **{name: texts(name, str) for name in ("file", "id", "document")},
        **{name: texts(name, partial(json.dumps, default=_plain)) for name in RARE},
    )


def _plain(value: Any) -> Any:
    return dict(value) if isinstance(value, Mapping) else value.item()


def metadata_lists(mappings: Sequence[Mapping[str, str]]) -> Lists:
    values = Column.of(chain.from_iterable(map(methodcaller("values"), mappings)))
    return Lists.of(list(map(len, mappings)), key=Column.of(chain.from_iterable(mappings)), value=values)


def _nodes(sentences: list[Sentence]) -> Lists:
    trees = [each.trees for each in sentences if each.trees]
    if sentences and not trees:
        return _nothing(_NO_SENTENCES.nodes, len(sentences))
    label, depth = read_nodes([tree for own in trees for tree in own.values()])
    source = Column.of(chain.from_iterable(trees))
    tree_starts = np.flatnonzero(np.append(depth, 0) == 0)
    starts = tree_starts[np.cumsum([0, *[len(each.trees) for each in sentences]])]
    return Lists.of(np.diff(starts), source=source.at(np.cumsum(depth == 0) - 1), label=label, depth=depth)


def _words(sentences: list[Sentence]) -> Lists:
    parses = [each.dependencies for each in sentences if each.dependencies]
    if sentences and not parses:
        return _nothing(_NO_SENTENCES.words, len(sentences))
    fields: dict[str, Any] = {}
    for place, name in enumerate(Dependencies._fields):
        values = chain.from_iterable(parse[place] for parse in parses)
        fields[name] = np.fromiter(values, np.int32) if name == "heads" else Column.of(values)
    return Lists.of(
        [len(each.dependencies.forms) if each.dependencies else 0 for each in sentences], **fields
    )


def _nothing(like: Lists, rows: int) -> Lists:
    """An empty list for each row."""
    zeros = np.zeros(rows, np.int32)
    return Lists(zeros, zeros, like.fields)


_NO_SENTENCES = Sentences.at_once([])


def _made(table: Sentences, rows: Sequence[int]) -> Iterator[Sentence]:
    entry = {name: table.entries[name].tolist() for name in table.entries.fields}
    metadata: Iterable[Any] = ({} for _ in rows)
    trees: Iterable[Any] = ({} for _ in rows)
    parses: Iterable[Any] = repeat(None)
    if table.metadata.size.any():
        metadata = map(dict, map(zip, *table.metadata.tuples()))
    if table.nodes.size.any():
        written = write_trees(table.nodes["label"], table.nodes["depth"])
        trees = map(dict, table.roots.split(list(zip(table.roots["source"].tolist(), written, strict=True))))
    if table.words.size.any():
        parses = (
            Dependencies(*each) if each[0] else None for each in zip(*table.words.tuples(), strict=True)
        )
    ids, documents = ([text or None for text in entry[name]] for name in ("id", "document"))
    rare = ([read_rare(name, text) if text else None for text in entry[name]] for name in RARE)
    return map(Sentence, entry["file"], entry["line"], ids, documents, metadata, trees, parses, *rare, rows)


def read_rare(name: str, text: str) -> Any:
    value = json.loads(text)
    if name == "vector":
        return {feature: float(number) for feature, number in value.items()}
    if name == "frames":
        return tuple(Frame(lemma, tuple(at), tuple(map(Span._make, spans))) for lemma, at, spans in value)
    label, first, second = value
    return Relation(label, Span(*first), Span(*second))
