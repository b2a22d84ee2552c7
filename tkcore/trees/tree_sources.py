"""The trees that a corpus offers: its columns of brackets and its dependencies."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from tkcore.common.errors import InputError
from tkcore.trees.bracketed_dependencies import detect_structure
from tkcore.trees.columns import Bools, Lists
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences

Item = TypeVar("Item")

DEPENDENCIES = "dependencies"


@dataclass(frozen=True)
class TreeSource:
    """A column or layer of trees, `written` as "constituents", "heads", "grct", "lct" or "loct"."""

    name: str
    written: str

    @property
    def kind(self) -> Literal["constituency", "dependency"]:
        return "constituency" if self.written == "constituents" else "dependency"

    def is_in(self, sentence: Sentence) -> bool:
        return sentence.dependencies is not None if self.written == "heads" else self.name in sentence.trees

    def held_by(self, table: Sentences) -> Bools:
        return table.words.size > 0 if self.written == "heads" else table.has_tree(self.name)

    def sample(self, sentences: Sequence[Sentence], count: int) -> Sentences:
        """At most `count` of the sentences that have this tree, evenly spaced."""
        table = Sentences.of(sentences)
        rows = np.flatnonzero(self.held_by(table))
        return table.take(rows[spread(range(len(rows)), count)])


def spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    """At most `count` items, evenly spaced."""
    return items[:: max(1, -(-len(items) // count))]


def tree_sources(sentences: Sequence[Sentence]) -> list[TreeSource]:
    """Every source, the default one first."""
    table, sources = Sentences.of(sentences), []
    for name in table.roots["source"].in_order_met():
        holders = TreeSource(name, "constituents").sample(table, 20)
        structure = detect_structure(name, [sentence.trees[name] for sentence in holders])
        sources.append(TreeSource(name, structure or "constituents"))
    if table.words.size.any():
        sources.append(TreeSource(DEPENDENCIES, "heads"))
    defaults = _defaults(table, [source.name for source in sources]) if sources[1:] else Counter()
    return sorted(sources, key=lambda source: -defaults[source.name])


def _defaults(table: Sentences, names: list[str]) -> Counter[str]:
    """How often each is a sentence's first. A tree in a comment yields to the sentence's dependencies."""
    owners, sources = table.roots.owners(), table.roots["source"]
    yields = np.zeros(len(owners), bool)
    for name in names:
        is_comment = (table.words.size > 0) & table.metadata_column(name).passes(bool)
        yields |= sources.passes(name.__eq__) & is_comment[owners]
    return Counter(next(iter(own), DEPENDENCIES) for own in table.roots.where(~yields).tuples()[0])


def find_source(offered: Sequence[TreeSource], name: str) -> TreeSource:
    """By its name in any case, or by its kind: "constituency" or "dependency"."""
    named = [source for source in offered if source.name.lower() == name.lower()]
    if found := named or [source for source in offered if source.kind == name.lower()]:
        return found[0]
    names = ", ".join(f"{source.name} ({source.kind})" for source in offered)
    raise InputError(f"there are no trees called {name!r}. The files have: {names}")


def closest_source(offered: Sequence[TreeSource], wanted: TreeSource) -> TreeSource | None:
    """The same source in other files, or else their first of the same kind."""
    alike = [source for source in offered if source.kind == wanted.kind]
    return min(alike, key=lambda source: source.name.lower() != wanted.name.lower(), default=None)


def sources_by_file(sentences: Sequence[Sentence], wanted: TreeSource) -> dict[str, TreeSource]:
    """Each file's closest source, since files of different formats name their trees differently."""
    table = Sentences.of(sentences)
    files = table.column("file")
    having = set(files.at(wanted.held_by(table)).tolist())

    def closest(file: str) -> TreeSource | None:
        members = table.take(np.flatnonzero(files.codes == files.texts.tolist().index(file)))
        return closest_source(tree_sources(members), wanted)

    # A corpus often has files of another kind, and those need not be looked at.
    may_have = table.nodes.size + (table.words.size if wanted.kind == "dependency" else 0) > 0
    chosen = {
        file: wanted if file in having else closest(file)
        for file in dict.fromkeys(files.at(may_have).tolist())
    }
    return {file: source for file, source in chosen.items() if source is not None}


def holders(table: Sentences, source_of: Mapping[str, TreeSource]) -> dict[TreeSource, Bools]:
    """For each of the files' sources, which sentences take their tree from it."""
    own = table.column("file").derived(source_of.get)
    return {
        source: own.passes({source}.__contains__) & source.held_by(table)
        for source in set(source_of.values())
    }


def constituents_of(table: Sentences, source_of: Mapping[str, TreeSource]) -> Lists:
    """The nodes of each sentence's tree, if its file's source is one of constituents."""
    held = {
        source: rows for source, rows in holders(table, source_of).items() if source.kind == "constituency"
    }
    if any(np.array_equal(rows, table.roots.size) for rows in held.values()):
        return table.nodes
    names = table.nodes["source"]
    wanted = np.zeros(len(names.codes), bool)
    for source, rows in held.items():
        wanted |= np.repeat(rows, table.nodes.size) & names.passes(source.name.__eq__)
    return table.nodes.where(wanted)
