"""The patterns that compete with a given one: another order, another word, or a node more or less."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from tkcore.analysis.trends.binomial import divided
from tkcore.analysis.trends.edits import Edits
from tkcore.analysis.trends.surroundings import Surroundings, settings_in
from tkcore.patterns.fragment import Fragment, Layer
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.matches import Matches
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.query import Query, QueryMatches
from tkcore.queries import parse_query
from tkcore.queries.edits import Edit, query_edits
from tkcore.trees.brackets import readable
from tkcore.views.tagsets import PUNCTUATION_LABELS

COLUMNS = ["pattern", "kind", "change", "matches", "rival_matches", "share", "likeness"]
# Another order of the same parts is nearly always a true alternative. A node more or less seldom is.
_PROMISE = {"order": 4.0, "word": 2.0, "node": 0.5}
_LABELS_TRIED = {"word": 300, "node": 30}
_COMPARED_OF_A_KIND = 10
_MOST_EDITS = 5000
_FEWEST_MATCHES = 2
_LEAST_LIKENESS = 0.05


class Rivals:
    """A search for rivals. Of a pattern's small edits, it prefers common ones that stand where it does."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._surroundings: dict[Layer, Surroundings] = {}

    def of(self, pattern: Pattern) -> pd.DataFrame:
        """`COLUMNS`, best first. `matches` and `share` are the pattern's own, against that rival."""
        own = self._matcher.matches(pattern)
        rows = [self._compared(own, edit) for edit in self._commonest_edits(own)] if len(own) else []
        ranked = sorted(filter(None, rows), key=lambda scored: -scored[0])
        return pd.DataFrame([row for _, row in ranked], columns=COLUMNS)

    def _commonest_edits(self, own: Matches) -> list[Edit]:
        edits = list({edit.text: edit for edit in islice(self._edits(own), _MOST_EDITS)}.values())
        if not edits:
            return []
        presence = self._matcher.presence([replace(own.pattern, text=edit.text) for edit in edits])
        trees = np.asarray(presence.sum(axis=0)).ravel()
        common = [edits[at] for at in np.argsort(-trees, kind="stable") if trees[at]]
        by_kind = ([edit for edit in common if edit.kind == kind] for kind in _PROMISE)
        return [edit for alike in by_kind for edit in alike[:_COMPARED_OF_A_KIND]]

    def _compared(self, own: Matches, edit: Edit) -> tuple[float, tuple[object, ...]] | None:
        rival = replace(own.pattern, text=edit.text)
        own, other, _ = divided(own, self._matcher.matches(rival))
        if min(len(own), len(other)) < _FEWEST_MATCHES:
            return None
        settings = pd.concat([self._settings(own), self._settings(other)], axis=1)
        likeness = float(settings.fillna(0).min(axis=1).sum())
        if likeness < _LEAST_LIKENESS:
            return None
        score = _PROMISE[edit.kind] * likeness * math.sqrt(min(len(other) / len(own), 1))
        share = len(own) / (len(own) + len(other))
        return score, (rival, edit.kind, edit.change, len(own), len(other), share, likeness)

    def _settings(self, found: Matches) -> pd.Series:
        if isinstance(found, QueryMatches):
            return settings_in(found.searchable.index(), found.nodes.top[found.roots])
        assert isinstance(found.pattern, Fragment)
        return self._around(found.pattern).of_matches(found)

    def _edits(self, own: Matches) -> Iterable[Edit]:
        """A flat feature has none, and a choice's rival is its opposite."""
        if isinstance(own, QueryMatches) and isinstance(own.pattern, Query):
            return query_edits(parse_query(own.pattern.text), own.searchable.index(), _COMPARED_OF_A_KIND)
        return self._fragment_edits(own.pattern) if isinstance(own.pattern, Fragment) else ()

    def _fragment_edits(self, fragment: Fragment) -> Iterator[Edit]:
        edits, around = Edits(fragment.text), self._around(fragment)
        for node, label in enumerate(edits.labels):
            for text in edits.reordered(node):
                yield Edit(text, "order", f"another order in {readable(label)}")
        for node in self._word_nodes(fragment, edits):
            for word in self._words_for(edits, node, around)[: _LABELS_TRIED["word"]]:
                change = f"{readable(word)} for {readable(edits.labels[node])}"
                yield Edit(edits.relabelled(node, word), "word", change)
        for node, children in enumerate(edits.children):
            for child in children if len(children) > 1 else ():
                if edits.labels[child] not in PUNCTUATION_LABELS:
                    yield Edit(edits.without(child), "node", f"without {readable(edits.labels[child])}")
            labels = around.below(edits.labels[node], leaves=None if self._has_bare_tags else False)
            for label in labels[: _LABELS_TRIED["node"]] if children else ():
                for text in edits.with_child(node, label) if label not in PUNCTUATION_LABELS else ():
                    yield Edit(text, "node", f"with {readable(label)}")

    def _word_nodes(self, fragment: Fragment, edits: Edits) -> list[int]:
        words = fragment.words(self._matcher)
        return [
            node
            for node, label in enumerate(edits.labels)
            if label in words and (self._structure in ("lct", "loct") or not edits.children[node])
        ]

    def _words_for(self, edits: Edits, node: int, around: Surroundings) -> list[str]:
        """Those found under the same node or, where trees hang on their words, over the same one."""
        if edits.children[node]:
            return around.above(edits.labels[edits.children[node][-1]])
        # A word alone competes in the slot where it usually stands.
        slots = [edits.labels[edits.parents[node]]] if node else around.above(edits.labels[node])[:1]
        leaves = {"lct": False, "loct": None}.get(self._structure or "", True)
        return [word for slot in slots for word in around.below(slot, leaves=leaves)]

    def _around(self, fragment: Fragment) -> Surroundings:
        if fragment.layer not in self._surroundings:
            self._surroundings[fragment.layer] = Surroundings(self._matcher.forest(fragment.layer))
        return self._surroundings[fragment.layer]

    @property
    def _structure(self) -> str | None:
        return self._matcher.vocabulary.structure

    @property
    def _has_bare_tags(self) -> bool:
        """Whether a leaf can be a node like any other: a tag in trees without words, or a word of LOCT."""
        return not self._matcher.bank.has_words or self._structure == "loct"
