"""Build the index of some sentences once, and keep it for as long as their holder lives."""

import weakref
from collections.abc import Sequence
from typing import Protocol

from tkcore.common.progress import Progress
from tkcore.queries.index.base import Index
from tkcore.queries.index.building import build_index
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import TreeSource


class Holder(Protocol):
    """A corpus or a treebank, whose sentences no longer change."""

    @property
    def sentences(self) -> Sequence[Sentence]: ...


# By the holder's identity, since neither a corpus nor a treebank can be hashed.
_kept: dict[int, dict[TreeSource, Index]] = {}


def is_indexed(holder: Holder, source: TreeSource) -> bool:
    return source in _kept.get(id(holder), {})


def kept_index(holder: Holder, source: TreeSource, progress: Progress | None = None) -> Index:
    """Two threads that ask at once may both build it, which is better than one that cannot be cancelled."""
    if id(holder) not in _kept:
        weakref.finalize(holder, _kept.pop, id(holder), None)
    indexes = _kept.setdefault(id(holder), {})
    if source not in indexes:
        indexes[source] = build_index(holder.sentences, source, progress=progress)
    return indexes[source]
