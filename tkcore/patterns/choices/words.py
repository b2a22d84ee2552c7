"""Places in dependency trees: a word with its dependents. Their queries are in Grew."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

import numpy as np

from tkcore.patterns.choices.families import Family, Names
from tkcore.patterns.choices.places import Conventions, Places, renamed
from tkcore.patterns.choices.terms import AS, BEFORE, ENDS, HAS, IS, ORDER, WORD, Property, Terms
from tkcore.queries import Index
from tkcore.queries.grew.writer import arrow, item, quoted, value
from tkcore.queries.index.dependencies import FEATURES, RELATION, DependencyIndex, features_of
from tkcore.queries.syntax import escaped
from tkcore.trees.brackets import safe_label
from tkcore.trees.columns import Column, Ints
from tkcore.views.coarse import coarse_relation
from tkcore.views.tags import shown_relation, shown_tag
from tkcore.views.tagsets import PUNCTUATION_LABELS
from tkcore.views.view import View

# A feature that a request can name. These say how a word was typed or annotated, not what form it has.
_FEATURE = re.compile(
    r"(?!(form|lemma|upos|xpos|Typo|Abbr|Foreign|Style|ExtPos|NumForm)$)[A-Za-z]\w*", re.ASCII
)


class WordPlaces(Places):
    index: DependencyIndex

    @staticmethod
    def conventions_of(index: Index, view: View) -> Conventions:
        preferred = ("xpos", "upos") if view.tags == "native" else ("upos", "xpos")
        tag_column = next((name for name in preferred if any(index.column(name).texts)), preferred[0])
        has_lemmas = 2 * sum(index.column("lemma").frequencies().values()) > index.is_word.sum()
        return Conventions(view, bool(has_lemmas), tag_column)

    @cached_property
    def tags(self) -> Column:
        return renamed(self.index.column(self.conventions.tag_column), self._tag)

    @cached_property
    def words(self) -> Column:
        return renamed(self.index.column(self._word_column), self._word)

    @cached_property
    def tokens(self) -> tuple[Ints, Ints, Column, Column]:
        nodes = np.flatnonzero(self.index.is_word)
        tags = self.index.column("upos" if any(self.index.column("upos").texts) else "xpos")
        return nodes, nodes, tags.at(nodes), self.index.column("form").at(nodes)

    @property
    def has_features(self) -> bool:
        return any(self.index.column(FEATURES).texts)

    @cached_property
    def families(self) -> dict[tuple[str, int], Family]:
        nodes = np.flatnonzero(self.index.is_word)
        relations = Names.of(self.index.column(RELATION).at(nodes), self._relations)
        heads = self.index.head[nodes]
        families = {
            (AS, 1): Family(nodes, nodes, relations),
            (IS, 1): Family(nodes, nodes, Names.of(self.index.column(FEATURES).at(nodes), _features)),
            (HAS, 1): Family(heads, nodes, relations),
            (HAS, 2): Family(heads, nodes, relations, Names.of(self.tags.at(nodes))),
            (WORD, 2): Family(heads, nodes, relations, Names.of(self.words.at(nodes))),
        }
        if self.index.has_word_order:
            early = nodes < heads
            families[BEFORE, 1] = Family(heads[early], nodes[early], relations.at(early))
        return families

    def query(self, terms: Terms) -> str:
        own, items = [f"X [{self._tagged(terms.tag)}]"], []
        for each, holds in terms.conditions:
            if holds and each.kind in (AS, IS, ENDS):
                own += self._clauses(each)
            else:
                items.append(item("with" if holds else "without", self._clauses(each)))
        return " ".join([item("pattern", own), *items])

    def _clauses(self, property: Property) -> list[str]:
        kind, (label, *rest) = property
        if kind == IS:
            name, _, text = label.partition("=")
            return [f"X.{name} = {quoted(text)}"]
        if kind == ENDS:
            return [f"X [form=/.+{escaped(label)}/]"]
        if kind == AS:
            return [f"* {self._edge(label)} X"]
        clauses = [f"X {self._edge(label)} Y"]
        if kind == ORDER:
            return [*clauses, f"X {self._edge(rest[0])} Z", "Y << Z"]
        if kind == BEFORE:
            return [*clauses, "Y << X"]
        if kind == WORD:
            return [*clauses, f"Y [{self._one_of(self._word_column, self._word, rest[0])}]"]
        return [*clauses, *(f"Y [{self._tagged(tag)}]" for tag in rest)]

    def _edge(self, name: str) -> str:
        written = [each for each in self.index.column(RELATION).texts if name in self._relations(each)]
        return arrow(*sorted(written) or [name])

    def _tagged(self, tag: str) -> str:
        return self._one_of(self.conventions.tag_column, self._tag, tag)

    def _one_of(self, name: str, shown_as: Callable[[str], str], text: str) -> str:
        """The values of a column that are shown as this text."""
        if name not in self._written:
            written = defaultdict(list)
            for each in sorted(self.index.column(name).frequencies()):
                written[shown_as(each)].append(each)
            self._written[name] = written
        return f"{name}={'|'.join(map(value, self._written[name].get(text) or [text]))}"

    @cached_property
    def _written(self) -> dict[str, dict[str, list[str]]]:
        return {}

    @property
    def _word_column(self) -> str:
        return "lemma" if self.has_lemmas else "form"

    def _word(self, written: str) -> str:
        return self.word_of("", written) if self.has_lemmas else self.word_of(written, "")

    def _tag(self, written: str) -> str:
        return "" if not written or written in PUNCTUATION_LABELS else shown_tag(written, self.view)

    def _relations(self, written: str) -> list[str]:
        """A relation with a subtype also counts as its type: a passive's subject is a subject."""
        if not written or written in PUNCTUATION_LABELS:
            return []
        shown = shown_relation(written, self.view)
        return list(dict.fromkeys([shown, coarse_relation(shown)]))


def _features(bundle: str) -> list[str]:
    written = (f"{name}={text}" for name, text in features_of(bundle).items() if _FEATURE.fullmatch(name))
    return [each for each in written if each == safe_label(each)]
