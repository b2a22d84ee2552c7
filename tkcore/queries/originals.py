"""What a view's merged tags, replaced words and kept endings stand for in the sentences as annotated.

A table of patterns cannot be run backwards. So the view is run forwards, over the labels of the index.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import regex

from tkcore.queries.index.constituents import LABEL, ConstituentIndex
from tkcore.queries.index.dependencies import FEATURES, DependencyIndex
from tkcore.queries.syntax import escaped
from tkcore.trees.columns import Column, distinct
from tkcore.views.constituents import ConstituentViewer
from tkcore.views.dependencies import DependencyViewer
from tkcore.views.view import MASK, View


class Originals(NamedTuple):
    """The labels that are shown in some way, and the others that could stand in their place."""

    wanted: set[str]
    others: set[str]

    def pattern(self, likely: str) -> str:
        """A regular expression for the wanted labels: `likely`, mended, or else a list of them."""
        fits = regex.compile(likely).search
        missed = [label for label in self.wanted if not fits(label)]
        excess = [label for label in self.others if fits(label)]
        if not self.wanted or not (missed or excess):
            return likely
        mended = likely
        if excess:
            mended = f"^(?!{either(excess)}$){mended}"
        if missed:
            mended += f"|^{either(missed)}$"
        return min(f"^{either(self.wanted)}$", mended, key=len)


def either(labels: Iterable[str]) -> str:
    return f"({'|'.join(map(escaped, sorted(labels)))})"


def grouped(labels: Iterable[str], show: Callable[[str], str]) -> dict[str, list[str]]:
    """The labels, by the way that they are shown."""
    groups = defaultdict(list)
    for label in sorted(set(filter(None, labels))):
        groups[show(label)].append(label)
    return dict(groups)


def ending_pattern(word: str, view: View, *, end: str = "$") -> str | None:
    """For a hidden word under a view that keeps endings. `end` is what follows a word's form."""
    if word == MASK:
        return f"^(?!(?i:.+{either(view.endings)}){end}).*" if view.endings else "^.*"
    ending = word.removeprefix(MASK)
    if ending == word or ending not in view.endings:
        return None
    longer = [other for other in view.endings if other != ending and other.endswith(ending)]
    not_longer = f"(?!(?i:.+{either(longer)}){end})" if longer else ""
    return f"^{not_longer}(?i:.+{escaped(ending)}){end}"


def categories_behind(index: ConstituentIndex, label: str, show: Callable[[str], str]) -> Originals:
    texts, codes = index.column(LABEL)
    return _parted((text, show(text) == label) for text in texts[np.unique(codes[index.arity > 0])])


def leaves_behind(index: ConstituentIndex, word: str, tag: str | None, view: View) -> Originals:
    """Among the leaves under this tag of the view, or under any."""
    viewer = ConstituentViewer(view)
    texts, codes = index.column(LABEL)
    leaves = index.leaves[:-1]
    pairs = distinct(Column(texts, codes[index.parent[leaves]]), Column(texts, codes[leaves]))
    return _parted(
        (leaf, viewer.show_word(above, leaf) == word)
        for above, leaf in pairs
        if tag is None or viewer.show_category(above) == tag
    )


def words_behind(
    index: DependencyIndex, column: str, word: str, tag: str | None, view: View
) -> tuple[Originals, list[str]]:
    """The forms or lemmas, among the words with this tag of the view or with any, and their universal tags.

    Those decide what is hidden, even where the view shows other tags: `is` may be an AUX or a VERB.
    """
    viewer = DependencyViewer(view)
    columns = map(index.column, (column, "form", "lemma", "upos", "xpos", FEATURES))
    verdicts = []
    for written, form, lemma, upos, xpos, features in distinct(*(each.at(index.is_word) for each in columns)):
        shown = viewer.show_word((form, lemma, upos, xpos, features, ""), "grct")
        if shown and tag in (None, shown[1]):
            verdicts.append((written, upos, (shown[0] or MASK) == word))
    universal = {upos for _, upos, is_wanted in verdicts if is_wanted}
    if "" in universal:
        return _parted((written, is_wanted) for written, _, is_wanted in verdicts), []
    kept = ((written, is_wanted) for written, upos, is_wanted in verdicts if upos in universal)
    return _parted(kept), sorted(universal)


def _parted(verdicts: Iterable[tuple[str, bool]]) -> Originals:
    """A label that is shown in this way only sometimes is wanted, so that no place is missed."""
    pairs = list(verdicts)
    wanted = {label for label, is_wanted in pairs if is_wanted}
    return Originals(wanted, {label for label, _ in pairs} - wanted)
