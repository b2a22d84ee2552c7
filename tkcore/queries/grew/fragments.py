"""Write the Grew request for a fragment of a GRCT, LCT or LOCT tree.

GRCT: `(nsubj (det (DET the)) (NOUN cat))`. LCT: `(cat (the DET det) NOUN nsubj)`. LOCT: `(cat the)`.
A fragment does not say which of its labels are tags and which relations, so the index is asked.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise

from tkcore.common.errors import InputError
from tkcore.queries.grew.writer import arrow, item, quoted, value
from tkcore.queries.index.dependencies import ANCHOR_FORM, RELATION, DependencyIndex, feature_name
from tkcore.queries.originals import ending_pattern, grouped, words_behind
from tkcore.queries.syntax import escaped
from tkcore.trees.bracketed_dependencies import plain_label
from tkcore.trees.brackets import UNLABELLED_ROOT, Nodes, readable
from tkcore.views.tags import shown_relation, shown_tag
from tkcore.views.view import MASK, View
from tkcore.views.words import WordRules


@dataclass
class _Word:
    """A word of a request. The words in `order` must stand so, and a `closed` one has no other dependents."""

    name: str
    head: str
    relations: list[str] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    order: list[str] = field(default_factory=list)
    closed: bool = False


class FragmentRequest:
    """A fragment that is read as words, to be written as a request."""

    def __init__(
        self,
        index: DependencyIndex,
        nodes: Nodes,
        bare: list[bool],
        gapped: bool,
        view: View,
        any_relation: Collection[str],
        top: str,
    ) -> None:
        self._labels = [plain_label(label) for label in nodes.labels]
        self._index = index
        self._children = nodes.children()
        self._bare = bare
        self._gapped = gapped
        self._view = view
        self._top = top
        self._structure = view.structure or index.structure
        self._words: list[_Word] = []
        self._features = index.feature_names()
        preferred = ("xpos", "upos") if view.tags == "native" else ("upos", "xpos")
        self._tag_column = next((name for name in preferred if name in self._features), preferred[0])
        self._word_column = "lemma" if view.lemma and "lemma" in self._features else "form"
        self._tags = grouped(index.column(self._tag_column).texts, lambda tag: shown_tag(tag, view))
        self._relations = grouped(index.column(RELATION).texts, lambda name: shown_relation(name, view))
        self._relations |= {name: [] for name in any_relation}

    def written(self) -> str:
        words = self._read()
        clauses = [f"{word.name} [{', '.join(dict.fromkeys(word.features))}]" for word in words]
        edges = [f"{word.head} {arrow(*word.relations)} {word.name}" for word in words]
        own = [clauses.pop(0), *edges[: bool(words[0].relations)]]
        clauses += edges[1:]
        # Where order is not recorded, this still keeps two alike dependents from matching both ways round.
        order = "{} << {}" if self._index.has_word_order else "{}.__id__ < {}.__id__"
        clauses += [order.format(*pair) for word in words for pair in pairwise(word.order)]
        other = "->" if self._view.punctuation else "-[^punct]->"
        closures = [item("without", [f"{word.name} {other} X"]) for word in words if word.closed]
        if self._gapped and clauses:
            # Its dependents can be chosen in many ways, and a fragment matches once at its top word.
            return "\n".join([item("pattern", own), item("with", clauses)])
        return "\n".join([item("pattern", [*own, *clauses]), *closures])

    def _read(self) -> list[_Word]:
        top, label = self._new_word("*"), self._labels[0]
        structure = self._structure
        is_alone = not self._children[0]
        if label == UNLABELLED_ROOT and label not in self._relations and not is_alone:
            top.features.append(f"form={quoted(ANCHOR_FORM)}")
            self._add_dependents(top, self._children[0], structure)
        elif is_alone and structure != "loct" and label in self._relations:
            top.relations = self._relations[label]
        elif is_alone and structure != "loct" and self._is_known_tag(label):
            self._add_tag(top, label)
        elif is_alone or structure != "grct":
            self._read_word(top, 0, structure)
        elif self._is_tag_node(0):
            self._read_tag(top, 0)
        else:
            self._read_relation(top, 0)
        return self._words

    def _new_word(self, head: str) -> _Word:
        number = len(self._words) + 1
        name = self._top if self._top and number == 1 else f"{self._top or 'W'}{number}"
        self._words.append(_Word(name, head))
        return self._words[-1]

    def _add_dependents(self, word: _Word, nodes: list[int], structure: str) -> None:
        word.closed = not self._gapped
        for node in nodes:
            if structure == "grct" and self._is_tag_node(node):
                if word.name in word.order:
                    raise InputError("in a GRCT fragment, a relation has only one tag under it")
                word.order.append(word.name)
                self._read_tag(word, node)
                continue
            dependent = self._new_word(word.name)
            word.order.append(dependent.name)
            if structure == "grct":
                self._read_relation(dependent, node)
            else:
                self._read_word(dependent, node, structure)

    def _read_relation(self, word: _Word, node: int) -> None:
        word.relations = self._relations.get(self._labels[node], [self._labels[node]])
        if self._children[node]:
            self._add_dependents(word, self._children[node], "grct")

    def _read_tag(self, word: _Word, node: int) -> None:
        self._add_tag(word, self._labels[node])
        for child in self._children[node]:
            self._add_spelling(word, self._labels[child], self._labels[node])

    def _read_word(self, word: _Word, node: int, structure: str) -> None:
        label, below = self._labels[node], list(self._children[node])
        if len(label) > 2 and label[0] + label[-1] == "[]" and self._is_known_tag(label[1:-1]):
            self._add_tag(word, label[1:-1])
            self._add_spelling(word, MASK, label[1:-1])
        else:
            self._add_spelling(word, label, None)
        if not below:
            return
        if structure == "lct":
            # Whole productions end in a tag and a relation. With gaps, either may be left out.
            is_whole = not self._gapped and len(below) >= 2
            if is_whole or self._leaf_label(below) in self._relations:
                relation = self._labels[below.pop()]
                word.relations = self._relations.get(relation, [relation])
            if is_whole or self._is_known_tag(self._leaf_label(below)):
                self._add_tag(word, self._labels[below.pop()])
        self._add_dependents(word, below, structure)

    def _leaf_label(self, nodes: list[int]) -> str:
        """The last node's label, or "" if it has children."""
        return self._labels[nodes[-1]] if nodes and not self._children[nodes[-1]] else ""

    def _is_known_tag(self, label: str) -> bool:
        return label in self._tags or label.partition("|")[0] in self._tags

    def _is_tag_node(self, node: int) -> bool:
        label, below = self._labels[node], self._children[node]
        if self._is_known_tag(label) != (label in self._relations):
            return self._is_known_tag(label)
        if below and self._view.words != "none":
            return len(below) == 1 and self._bare[below[0]]
        return not below and not label.islower()

    def _add_tag(self, word: _Word, label: str) -> None:
        """A view may add features to the tag, as in `NOUN|Case=Nom`, and then one not shown is absent."""
        tag, *shown = [label] if label in self._tags else label.split("|")
        word.features.append(f"{self._tag_column}={'|'.join(map(value, self._tags.get(tag, [tag])))}")
        pairs = [feature.partition("=") for feature in shown]
        values = {feature_name(name): text or name for name, _, text in pairs}
        word.features += [f"{name}={value(text)}" for name, text in values.items()]
        chosen = {feature_name(name).lower() for name in self._view.features}
        word.features += [
            f"!{name}" for name in self._features if name.lower() in chosen and name not in values
        ]

    def _add_spelling(self, word: _Word, label: str, tag: str | None) -> None:
        if self._view.respells_words() or (label == MASK and self._view.words == "grammar"):
            self._add_originals(word, label, tag)
        elif label != MASK:
            self._add_plain_spelling(word, label)
            if tag is None and self._view.words == "grammar" and "upos" in self._features:
                # Under another tag the same word may be hidden.
                tags, rules = filter(None, self._index.column("upos").texts), WordRules(self._view)
                if shown := [value(each) for each in sorted(tags) if rules.is_grammatical(each, label)]:
                    word.features.append(f"upos={'|'.join(shown)}")

    def _add_originals(self, word: _Word, label: str, tag: str | None) -> None:
        ending = ending_pattern(label, self._view)
        column = "form" if ending else self._word_column
        likely = ending or f"^(?i:{escaped(readable(label))})$"
        originals, universal = words_behind(self._index, column, label, tag, self._view)
        if universal:
            word.features.append(f"upos={'|'.join(map(value, universal))}")
        word.features.append(f"{column}=/{originals.pattern(likely)}/")

    def _add_plain_spelling(self, word: _Word, label: str) -> None:
        # A view respells brackets and spaces, which the file may have in either form.
        spellings = list(dict.fromkeys([readable(label).replace("\u00a0", " "), label]))
        if self._view.words == "all" or label.lower() == label.upper():
            word.features.append(f"{self._word_column}={'|'.join(map(quoted, spellings))}")
        else:
            word.features.append(f"{self._word_column}=/{'|'.join(map(escaped, spellings))}/i")
