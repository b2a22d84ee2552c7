"""Places in constituency trees: a phrase with its daughters, or a tag with its word."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np

from tkcore.patterns.choices.families import Family, Names
from tkcore.patterns.choices.places import Conventions, Places, has_ending, renamed
from tkcore.patterns.choices.terms import AS, ENDS, HAS, ORDER, UNDER, WORD, Property, Terms
from tkcore.queries import Index, search
from tkcore.queries.index.constituents import CATEGORY, LABEL, ConstituentIndex
from tkcore.queries.originals import Originals
from tkcore.queries.syntax import escaped
from tkcore.queries.tregex.fragments import visible_in
from tkcore.queries.tregex.writer import description, with_conditions
from tkcore.trees.columns import Column, Ints
from tkcore.views.constituents import ConstituentViewer
from tkcore.views.labels import LabelRules, is_coding, split_annotation
from tkcore.views.tagsets import PUNCTUATION
from tkcore.views.view import View
from tkcore.views.words import split_lemma

_FUNCTION_TAG = re.compile(r"[^\W\d_][^\W_]*")
_FEW = 4


class PhrasePlaces(Places):
    """A label has several names: NP-SBJ-1 is an NP and an NP-SBJ. Queries are in Tregex."""

    index: ConstituentIndex

    def __init__(self, index: Index, conventions: Conventions) -> None:
        super().__init__(index, conventions)
        self._label_rules = LabelRules(self.view.separators)
        self._descriptions: dict[str, str] = {}
        self._lemmas: dict[str, str] = {}

    @staticmethod
    def conventions_of(index: Index, view: View) -> Conventions:
        return Conventions(view, bool(view.split_lemmas))

    @cached_property
    def tags(self) -> Column:
        texts, codes = self._categories
        return Column(
            np.append(texts, ""), np.where(self._is_shown & (self.index.arity > 0), codes, len(texts))
        )

    @cached_property
    def words(self) -> Column:
        return renamed(self._labels, self._word)

    @cached_property
    def tokens(self) -> tuple[Ints, Ints, Column, Column]:
        nodes = np.flatnonzero((self.index.arity == 0) & (self.index.parent >= 0))
        places = self.index.parent[nodes]
        tags = self._inner_labels.at(places).derived(lambda label: label and split_annotation(label).tag)
        return nodes, places, tags, self._labels.at(nodes).derived(self._form)

    @property
    def has_features(self) -> bool:
        return self.view.annotated_tags

    @cached_property
    def families(self) -> dict[tuple[str, int], Family]:
        parent, labels = self.index.parent, self._inner_labels
        names, words = Names.of(labels, lambda label: self._names.get(label, ())), Names.of(self.words)
        categories = Names.of(self._categories)
        shown = np.flatnonzero(self._is_shown & (parent >= 0)).astype(np.int32)
        is_named = self._categories.passes(bool)[shown]
        phrases, leaves = shown[is_named], shown[~is_named]
        bearers = np.flatnonzero(self._categories.passes(bool))
        nodes, mothers = _with_ancestors(phrases, parent, 1)
        families = {
            (AS, 1): Family(bearers, bearers, Names.of(labels.at(bearers), self._functions)),
            (UNDER, 1): Family(nodes, nodes, categories.at(mothers)),
            (HAS, 1): Family(mothers, nodes, names.at(nodes)),
        }
        nodes, mothers, tops = _with_ancestors(phrases, parent, 2)
        families[HAS, 2] = Family(tops, nodes, names.at(mothers), categories.at(nodes))
        nodes, _, tops = _with_ancestors(leaves, parent, 2)
        families[WORD, 1] = Family(tops, nodes, words.at(nodes))
        nodes, _, mothers, tops = _with_ancestors(leaves, parent, 3)
        return families | {(WORD, 2): Family(tops, nodes, names.at(mothers), words.at(nodes))}

    def query(self, terms: Terms) -> str:
        conditions = terms.conditions
        own = next((each for each, holds in conditions if holds and each.kind == AS), None)
        written = [
            "!" * (not holds) + self._condition(terms.tag, each) for each, holds in conditions if each != own
        ]
        is_inner = any(holds and each.kind not in (AS, UNDER) for each, holds in conditions)
        written += ["< __"] * (terms.tag in self._categories_of_words and not is_inner)
        top = self._named(f"{terms.tag}-{own.labels[0]}" if own else terms.tag)
        return " ".join([top, *written, *self._visible])

    def _condition(self, tag: str, property: Property) -> str:
        kind, labels = property
        if kind == AS:
            return f"== {self._named(f'{tag}-{labels[0]}')}"
        if kind == UNDER:
            return f"> {self._named(labels[0])}"
        if kind == ENDS:
            likely = f"^[^-]+{escaped(labels[0])}-" if self.view.split_lemmas else f".{escaped(labels[0])}$"
            leaves = {leaf for leaf in self._labels.texts if has_ending(self._form(leaf), labels[0])}
            return f"< {self._any(leaves, likely)}"
        if kind == WORD:
            spelt = escaped(labels[-1])
            likely = f"-{spelt}$" if self.view.split_lemmas else f"^(?i:{spelt})$"
            below = with_conditions(self._any(self._leaves_of_words[labels[-1]], likely), self._visible)
            return f"< {self._node(labels[0], f'< (__ < {below})')}" if labels[1:] else f"< (__ < {below})"
        further = (f"{'$++' if kind == ORDER else '<'} {self._node(each)}" for each in labels[1:])
        return f"< {self._node(labels[0], *further)}"

    def _node(self, name: str, *conditions: str) -> str:
        return with_conditions(self._named(name), [*conditions, *self._visible])

    def _named(self, name: str) -> str:
        if name not in self._descriptions:
            self._descriptions[name] = self._description(name)
        return self._descriptions[name]

    def _description(self, name: str) -> str:
        """What matches the labels that have this name."""
        wanted = {label for label, names in self._names.items() if name in names}
        texts = self._labels.texts
        if (
            len(wanted) > 1
            and name.isalpha()
            and wanted == set(texts[self.index.column(CATEGORY).texts == name])
        ):
            return f"@{name}"
        category = next((self._names[label][0] for label in wanted), name)
        function = name[len(category) + 1 :]
        likely = rf"^{escaped(category)}\b" + (rf".*\b{escaped(function)}\b" if function else "")
        return self._any(wanted, likely) if wanted else description(name)

    def _any(self, wanted: set[str], likely: str) -> str:
        if 0 < len(wanted) <= _FEW and all(description(each) == each for each in wanted):
            return "|".join(sorted(wanted))
        return f"/{Originals(wanted, set(self._labels.texts) - wanted).pattern(likely)}/"

    @cached_property
    def _leaves_of_words(self) -> dict[str, set[str]]:
        leaves = defaultdict(set)
        for leaf in self._labels.texts:
            leaves[self._word(leaf)].add(leaf)
        return leaves

    def _form(self, leaf: str) -> str:
        if leaf in self._names:
            return ""
        return split_lemma(leaf)[0] if self.view.split_lemmas and leaf[:1] != "*" else leaf

    def _word(self, leaf: str) -> str:
        if leaf in self._names:
            return ""
        if leaf[:1] == "*":
            return self._label_rules.without_indices(leaf)
        form, lemma = split_lemma(leaf) if self.view.split_lemmas else (leaf, "")
        if not lemma:
            return self.word_of(form, "")
        return self._lemmas.get(lemma) or self._lemmas.setdefault(lemma, self.word_of("", lemma))

    def _functions(self, label: str) -> list[str]:
        category, *names = self._names.get(label) or [""]
        return [name[len(category) + 1 :] for name in names]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        """Of each label that a phrase or tag has, its category first. Punctuation has none."""
        rules, viewer = self._label_rules, ConstituentViewer(replace(self.view, features=()))
        names = {}
        for label in self._inner_labels.texts[:-1]:
            shown = viewer.show_category(label)
            category = rules.without_function_tags(shown, keep_indices=False)
            features = split_annotation(label).features.split("|") if self.view.annotated_tags else []
            functions = dict.fromkeys(
                [*_FUNCTION_TAG.findall(shown[len(category) :]), *filter(None, features)]
            )
            is_mark = category in PUNCTUATION or is_coding(category)
            names[label] = [] if is_mark else [category, *(f"{category}-{each}" for each in functions)]
        return names

    @cached_property
    def _categories(self) -> Column:
        return renamed(self._inner_labels, lambda label: next(iter(self._names.get(label, ())), ""))

    @cached_property
    def _inner_labels(self) -> Column:
        """The few labels that phrases and tags have, and last "" for all the others."""
        texts, codes = self._labels
        used = self._labels.at(self.index.arity > 0).used()
        new_code = np.full(len(texts), len(used), np.min_scalar_type(len(used)))
        new_code[used] = np.arange(len(used))
        return Column(np.append(texts[used], ""), new_code.take(codes))

    @cached_property
    def _categories_of_words(self) -> dict[str, int]:
        """Those that some word is spelt like."""
        return self._categories.at(self.index.arity == 0).frequencies()

    @property
    def _labels(self) -> Column:
        return self.index.column(LABEL)

    @cached_property
    def _visible(self) -> list[str]:
        """The condition that a node is not empty, if the view hides those that are."""
        return list(filter(None, [visible_in(replace(self.view, punctuation=True))]))

    @cached_property
    def _is_shown(self) -> np.ndarray:
        shown = np.full(len(self.index.parent), not self._visible)
        for condition in self._visible:
            shown[search(self.index, f"__ {condition}").top] = True
        return shown


def _with_ancestors(nodes: Ints, parent: Ints, generations: int) -> list[Ints]:
    """Those of the nodes that have so many above them, and then their mothers, and so on."""
    line = [nodes]
    for _ in range(generations):
        line.append(parent.take(line[-1], mode="clip"))
    has_all = np.logical_and.reduce([each >= 0 for each in line])
    return [each[has_all] for each in line]
