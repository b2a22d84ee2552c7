"""Show sentences through a view."""

from collections.abc import Iterator, Mapping
from itertools import chain

import numpy as np

from tkcore.trees.bracketed_dependencies import recover_dependencies
from tkcore.trees.brackets import bare_leaves
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences
from tkcore.trees.tree_sources import TreeSource, constituents_of
from tkcore.views.constituents import ConstituentViewer
from tkcore.views.dependencies import DependencyViewer
from tkcore.views.view import View, Viewed
from tkcore.views.words import MAY_BE_EMPTY

_TREES_AT_ONCE = 4000


class Viewer:
    """A viewer of sentences, through a view that `learn_view` has fitted."""

    def __init__(self, view: View, *, with_codes: bool = False) -> None:
        self._view = view
        self._as_written = view.keeps_brackets()
        self._constituents = ConstituentViewer(view, with_codes=with_codes)
        self._dependencies = DependencyViewer(view)

    def show(self, sentence: Sentence, source: TreeSource) -> Viewed | None:
        """None if the sentence lacks that tree or the view leaves nothing of it."""
        structure = self._view.structure
        if source.written == "heads":
            heads = sentence.dependencies
            return None if heads is None else self._dependencies.show(heads, structure or "grct")
        tree = sentence.trees.get(source.name)
        if tree is None:
            return None
        if source.kind == "dependency" and (recovered := recover_dependencies(tree, source.written)):
            heads, word_nodes = recovered
            if self._as_written and structure in (None, source.written):
                return Viewed(tree, heads.forms, word_nodes, heads.heads, heads.relations)
            return self._dependencies.show(heads, structure or source.written)
        if self._as_written and not MAY_BE_EMPTY.search(str(tree)):
            return Viewed(tree, tuple(bare_leaves(str(tree))), None)
        return self._constituents.show(tree)

    def show_all(self, table: Sentences, source_of: Mapping[str, TreeSource]) -> Iterator[Viewed | None]:
        """As `show` for each sentence with its file's source, and several times as fast for constituents."""
        nodes = constituents_of(table, source_of)
        is_changed = nodes.size > 0
        if self._as_written:
            is_doubtful = nodes["label"].passes(MAY_BE_EMPTY.search)
            is_changed = np.bincount(nodes.owners(), is_doubtful, len(table)) > 0
        rows = np.flatnonzero(is_changed)
        batches = (
            nodes.take(rows[first : first + _TREES_AT_ONCE]) for first in range(0, len(rows), _TREES_AT_ONCE)
        )
        changed = chain.from_iterable(map(self._constituents.show_all, batches))
        others = table.only("nodes", "words").at(np.flatnonzero(~is_changed).tolist())
        shown = (self.show(sentence, source_of[sentence.file]) for sentence in others)
        return (next(changed if each else shown) for each in is_changed.tolist())
