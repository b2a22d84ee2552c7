"""Which labels of a fragment are words, whatever the view."""

import re
from collections.abc import Sequence

from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import find_labels, labels_of
from tkcore.views.view import MASK

SLOT = "___"
_HIDDEN_WORD = re.compile(rf"{re.escape(MASK)}|\[.+\]")
_SAMPLE = 1000


class Vocabulary:
    """Words are bare leaves, or in trees that hang on their words (LCT, LOCT) all labels but the tags."""

    def __init__(self, bank: Treebank) -> None:
        self._has_words = bank.has_words
        self._tags: set[str] | None = None
        if bank.kind != "dependency":
            return
        tags: set[str] = set()
        for position in range(0, len(bank), max(1, len(bank) // _SAMPLE)):
            nodes, carriers = bank.trees[position].nodes(), set(bank.contexts[position].word_nodes or ())
            tags.update(label for node, label in enumerate(nodes.labels) if node not in carriers)
            if 0 in carriers:
                self._tags = tags

    def words(self, fragment: str, bare: Sequence[str], main_tree: bool) -> tuple[str, ...]:
        """`bare` holds the fragment's bare leaves. A masked word is not a word."""
        if main_tree and self._tags is not None:
            bare = [label for label in labels_of(fragment) if label not in self._tags]
        elif main_tree and not self._has_words:
            return ()
        return tuple(word for word in bare if not _HIDDEN_WORD.fullmatch(word))

    def frames(self, fragment: str, words: Sequence[str]) -> list[tuple[str, str]]:
        """Each way to leave one word blank, with that word. A word alone has no frame."""
        found = list(find_labels(fragment)) if words else []
        return [
            (fragment[: label.start()] + SLOT + fragment[label.end() :], label[0])
            for label in (found if len(found) > 1 else ())
            if label[0] in words and (self._tags is not None or fragment[label.start() - 1] != "(")
        ]
