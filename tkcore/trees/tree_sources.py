"""The trees that a corpus offers: its columns of brackets and its dependencies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from tkcore.common.errors import InputError
from tkcore.trees.bracketed_dependencies import detect_structure
from tkcore.trees.sentence import Sentence

Item = TypeVar("Item")

DEPENDENCIES = "dependencies"


@dataclass(frozen=True)
class TreeSource:
    """`written` is "constituents", "heads" (`Sentence.dependencies`), "grct", "lct" or "loct"."""

    name: str
    written: str

    @property
    def kind(self) -> Literal["constituency", "dependency"]:
        return "constituency" if self.written == "constituents" else "dependency"

    def is_in(self, sentence: Sentence) -> bool:
        return sentence.dependencies is not None if self.written == "heads" else self.name in sentence.trees


def spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    """At most `count` items, evenly spaced."""
    return items[:: max(1, -(-len(items) // count))]


def tree_sources(sentences: Sequence[Sentence]) -> list[TreeSource]:
    """Every source, the default one first."""
    sources = []
    for name in dict.fromkeys(name for sentence in sentences for name in sentence.trees):
        holders = spread([sentence for sentence in sentences if name in sentence.trees], 20)
        structure = detect_structure(name, [sentence.trees[name] for sentence in holders])
        sources.append(TreeSource(name, structure or "constituents"))
    if any(sentence.dependencies is not None for sentence in sentences):
        sources.append(TreeSource(DEPENDENCIES, "heads"))
    defaults = Counter(map(_default_source, sentences))
    return sorted(sources, key=lambda source: -defaults[source.name])


def _default_source(sentence: Sentence) -> str:
    """A tree in a comment yields to the sentence's own dependencies."""
    names = (name for name in sentence.trees if not (sentence.dependencies and name in sentence.metadata))
    return next(names, DEPENDENCIES)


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
    by_file = defaultdict(list)
    for sentence in sentences:
        by_file[sentence.file].append(sentence)
    chosen = {
        file: wanted if any(map(wanted.is_in, members)) else closest_source(tree_sources(members), wanted)
        for file, members in by_file.items()
    }
    return {file: source for file, source in chosen.items() if source is not None}
