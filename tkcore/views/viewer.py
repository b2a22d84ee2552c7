"""Show sentences through a view."""

from tkcore.trees.bracketed_dependencies import recover_dependencies
from tkcore.trees.brackets import bare_leaves
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import TreeSource
from tkcore.views.constituents import ConstituentViewer
from tkcore.views.dependencies import DependencyViewer
from tkcore.views.view import View, Viewed
from tkcore.views.words import MAY_BE_EMPTY


class Viewer:
    """Shows sentences through a view that `learn_view` has fitted."""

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
