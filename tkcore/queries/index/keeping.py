"""The index of a corpus or a treebank."""

from typing import Any

from tkcore.common.progress import Progress
from tkcore.queries.index.base import Index
from tkcore.queries.index.building import build_index
from tkcore.trees.tree_sources import TreeSource


def is_indexed(holder: Any, source: TreeSource) -> bool:
    return source in holder.sentences.indexes


def kept_index(holder: Any, source: TreeSource, progress: Progress | None = None) -> Index:
    return build_index(holder.sentences, source, progress=progress)
