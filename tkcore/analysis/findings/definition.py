"""What the queries of a study of variants decide by themselves, and so is no finding.

Say that one variant is `SBAR=clause < (IN < that)` and the other `SBAR=clause <: S`. The first alone asks for
`IN` and `that`, and every one of its places has them at the same spot in the part. They are given by the
definition, and so is any fragment that shows them or their absence. What is inside the `S` is still tested.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from tkcore.analysis.findings.heads import form_of, verb_part, word_of
from tkcore.common.errors import InputError
from tkcore.common.patterns import GuardedPattern
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.pattern import FlatFeature, Pattern
from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import parse_brackets, readable
from tkcore.views.view import MASK

# A regular expression or a choice of labels, after any sign of negation.
_TEST = re.compile(r'(![<>$.,:#\d-]*\s*\(?)?(?:(?:/|re")((?:\\.|[^/"])+)[/"]|([\w$]+(?:\|[\w$]+)*))')
_DEEPEST = 4
_FEWEST_PLACES = 5
# The verb's form is given if it tells two variants apart this well. A parser's errors keep it from 100%.
_TOLD_APART = 0.9

_Path = tuple[str, ...]  # A part's name, and then the labels from under its top down to a node.


class Definition:
    """The pieces of the examples that are given by the definition of their variants. Other tasks have none.

    `pieces` names them.
    """

    def __init__(self, bank: Treebank) -> None:
        self._bank, self._lengths, self._variants = bank, bank.part_lengths(), np.array(bank.classes())
        self._parts = list(self._lengths)
        self.pieces: dict[str, None] = {}
        self._anywhere: set[str] = set()
        self._alone: set[str] = set()
        self._edges: set[tuple[str, str]] = set()
        self._inner: set[tuple[str, str]] = set()
        self._longer: dict[str, set[str]] = defaultdict(set)
        if self._parts:
            self._verb = verb_part(bank)
            self._add_the_verbs_form()
            self._add_what_queries_ask()

    def gives(self, pattern: Pattern) -> bool:
        if not self.pieces:
            return False
        if isinstance(pattern, FlatFeature):
            # A word that only some variants have makes their part longer.
            uneven = (part for part, own in self._longer.items() if len(own) < len(set(self._variants)))
            return any(re.match(f"length of {re.escape(part)}[=≥]", pattern.text) for part in uneven)
        if not isinstance(pattern, Fragment):
            return False
        labels, parents = parse_brackets(pattern.text)[0]
        edges = {(labels[parent], label) for label, parent in zip(labels[1:], parents[1:], strict=True)}
        # A whole production also says which children are absent.
        expanded = set() if pattern.skips_children else {parent for parent, _ in edges}
        return bool(
            self._anywhere.intersection(labels)
            or self._edges & edges
            or expanded & {parent for parent, _ in self._edges - self._inner}
            or (labels[0] in self._alone and self._alone.union([MASK]).issuperset(labels))
        )

    def _add_the_verbs_form(self) -> None:
        """As *do* takes the infinitive, whether or not a query says so."""
        if self._verb is None or max(self._lengths[self._verb]) > 1:
            return
        bank, number = self._bank, self._parts.index(self._verb)
        forms = [form_of(bank, position, number) for position in range(len(bank))]
        counts = [Counter(forms[at] for at in own) for own in self._places().values()]
        shared = (
            sum(min(one[f] / one.total(), other[f] / other.total()) for f in one)
            for one, other in combinations(counts, 2)
        )
        if min(shared, default=1) > 1 - _TOLD_APART:
            return
        self.pieces[f"the form of {self._verb}"] = None
        self._anywhere |= frozenset.union(*forms) - frozenset.intersection(*forms)
        variants_of = defaultdict(set)
        for position in range(0 if bank.options.view.lemma else len(bank)):
            for word in word_of(bank, position, number):
                variants_of[word].add(self._variants[position])
        self._anywhere |= {word for word, own in variants_of.items() if len(own) == 1}

    def _add_what_queries_ask(self) -> None:
        """What one query asks for and all its places have, or what it forbids and none of them has."""
        tests = {name: set(_tests(query)) for name, query in self._bank.options.task_options.variants}
        nodes, places = self._nodes(), self._places()
        for name, own in places.items():
            final = self._bank.options.classes.final_name
            asked = set().union(*(each for variant, each in tests.items() if final(variant) == name))
            for test, is_negated in sorted(asked - set.intersection(*tests.values())):
                passing = _passing(test, set().union(*nodes.values()))
                for path, by_label in nodes.items():
                    found = [
                        (label, *each) for label in sorted(passing & {*by_label}) for each in by_label[label]
                    ]
                    if len(found) >= _FEWEST_PLACES:
                        has = (
                            np.bincount([position for _, position, _ in found], minlength=len(self._bank)) > 0
                        )
                        if (has[own] != is_negated).all() and (has == is_negated).any():
                            self._add(path[0], found, None if is_negated else name)

    def _add(self, part: str, found: list[tuple[str, int, int]], variant: str | None) -> None:
        is_one_word = max(self._lengths[part]) == 1
        for label, position, node in found:
            labels, parents = self._bank.trees[position].nodes()
            is_word = node in (self._bank.contexts[position].word_nodes or ())
            if label in self._anywhere:
                continue
            self.pieces[f"“{readable(label)}” in {part}"] = None
            if not parents[node]:
                self._anywhere.add(label)
                continue
            self._edges.add((labels[parents[node]], label))
            self._alone.add(label)
            if parents[parents[node]]:
                self._inner.add((labels[parents[node]], label))
            if is_word and variant is not None and not is_one_word:
                self._longer[part].add(variant)

    def _places(self) -> dict[str, np.ndarray]:
        places = {name: np.flatnonzero(self._variants == name) for name in sorted(set(self._variants))}
        return {name: own for name, own in places.items() if len(own) >= _FEWEST_PLACES}

    def _nodes(self) -> dict[_Path, dict[str, list[tuple[int, int]]]]:
        """By the path to its parent and by its label, the example and the number of each node near a top."""
        nodes: dict[_Path, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
        for position, (tree, context) in enumerate(zip(self._bank.trees, self._bank.contexts, strict=True)):
            labels, parents = tree.nodes()
            paths: dict[int, _Path] = {}
            for part, top in zip(self._parts, context.marked_nodes, strict=False):
                nodes[part, ""][labels[top]].append((position, top))
                paths[top] = (part,)
            for node, parent in enumerate(parents):
                if parent in paths and len(paths[parent]) < _DEEPEST:
                    nodes[paths[parent]][labels[node]].append((position, node))
                    paths[node] = (*paths[parent], labels[node])
        return nodes


def _tests(query: str) -> Iterator[tuple[str, bool]]:
    """Each label that a query names, as a regular expression, and whether it is one that must be absent."""
    for number, clause in enumerate(re.split(r"\bwithout\b", query)):
        for negation, expression, labels in _TEST.findall(clause):
            yield expression or f"^({labels.replace('$', '[$]')})$", bool(negation or number)


def _passing(test: str, labels: Iterable[str]) -> set[str]:
    """Those of the labels that the test matches, as a whole or in a piece such as the category."""
    try:
        search = GuardedPattern(test, ignore_case=True).search
        return {label for label in labels if any(map(search, {label, *re.split("[-|=:]", label)}))}
    except InputError:  # What stands between two slashes of a query need not be an expression.
        return set()
