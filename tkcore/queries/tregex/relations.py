"""Tregex's relations over nodes in preorder. In `A < B`, a is the left node and b the right one."""

import re
from typing import NamedTuple

import numpy as np

from tkcore.common.patterns import GuardedPattern
from tkcore.queries.index.base import Bools, Ints
from tkcore.queries.index.constituents import CATEGORY
from tkcore.queries.index.constituents import ConstituentIndex as Trees
from tkcore.queries.matching.plan import SAME_SENTENCE, Relation, earlier_in_sentence, whole_sentence
from tkcore.trees.heads import HEAD_RULES, head_child

Window = tuple[Ints, Ints]

_NUMBERED = re.compile(r"(<<<|<|>)(-?[0-9]+)")
_SYNONYMS = {
    "<,": "<1",
    ">,": ">1",
    "<-": "<-1",
    ">-": ">-1",
    "<`": "<-1",
    ">`": ">-1",
    "<<`": "<<-",
    ">>`": ">>-",
    "$..": "$++",
    "$,,": "$--",
    "$.": "$+",
    "$,": "$-",
}


def _below(trees: Trees, a: Ints) -> Window:
    return a + 1, trees.end[a]


def _parent(trees: Trees, a: Ints) -> Window:
    return trees.parent[a], trees.parent[a] + 1


def _first_leaf(trees: Trees, a: Ints) -> Ints:
    return trees.leaves[trees.leaves_before[a]]


def _starting_after(trees: Trees, a: Ints) -> Window:
    return trees.end[a], np.minimum(_first_leaf(trees, trees.end[a]) + 1, trees.sentence_end(a))


def _left_in_parent(trees: Trees, a: Ints) -> Window:
    return np.where(trees.parent[a] < 0, a, trees.parent[a] + 1), a


def _right_in_parent(trees: Trees, a: Ints) -> Window:
    return trees.end[a], np.where(trees.parent[a] < 0, a, trees.end[trees.parent[a]])


def _in_parent(trees: Trees, a: Ints) -> Window:
    return _left_in_parent(trees, a)[0], _right_in_parent(trees, a)[1]


def _next_sister(trees: Trees, a: Ints) -> Window:
    low, high = _right_in_parent(trees, a)
    return low, np.minimum(low + 1, high)


def _are_sisters(trees: Trees, a: Ints, b: Ints) -> Bools:
    return (trees.parent[a] == trees.parent[b]) & (a != b)


def _start_together(trees: Trees, a: Ints, b: Ints) -> Bools:
    return trees.leaves_before[a] == trees.leaves_before[b]


def _end_together(trees: Trees, a: Ints, b: Ints) -> Bools:
    return trees.end[a] == trees.end[b]


def _have_the_same_words(trees: Trees, a: Ints, b: Ints) -> Bools:
    return _start_together(trees, a, b) & _end_together(trees, a, b)


def _heads(trees: Trees, a: Ints) -> Ints:
    """Each node's head child. A word has none, and gives a number past every node."""

    def head(node: int) -> int:
        children = [node + 1]
        for _ in range(trees.arity[node] - 1):
            children.append(trees.end[children[-1]])
        return children[head_child(trees.label(node), tuple(map(trees.label, children)))]

    heads = np.where(trees.arity[a] > 0, a + 1, len(trees.arity))
    branching = trees.arity[a] > 1
    distinct, back = np.unique(a[branching], return_inverse=True)
    heads[branching] = np.array(list(map(head, distinct.tolist())), int)[back]
    return heads


def _is_headed_by(trees: Trees, a: Ints, b: Ints) -> Bools:
    """Through any number of head children."""
    reached = _heads(trees, a)
    while (above := reached < b).any():
        reached[above] = _heads(trees, reached[above])
    return reached == b


def has_head_rules(trees: Trees) -> bool:
    """Whether the rules cover nine in ten of the phrases that have several children."""
    categories, codes = trees.column(CATEGORY)
    covered = np.array([category in HEAD_RULES for category in categories], bool)[codes[trees.arity > 1]]
    return bool(covered.sum() >= 0.9 * len(covered))


_PLAIN = {
    "<#": Relation(_below, lambda trees, a, b: _heads(trees, a) == b),
    ">#": Relation(_parent, lambda trees, a, b: _heads(trees, b) == a),
    "<<#": Relation(_below, _is_headed_by),
    ">>#": Relation(earlier_in_sentence, lambda trees, a, b: _is_headed_by(trees, b, a)),
    "<": Relation(_below, lambda trees, a, b: trees.parent[b] == a, lambda trees: trees.parent),
    ">": Relation(_parent),
    "<<": Relation(_below),
    ">>": Relation(earlier_in_sentence, lambda trees, a, b: trees.end[b] > a),
    "<<<": Relation(_below, lambda trees, a, b: trees.arity[b] == 0),
    "<:": Relation(lambda trees, a: (a + 1, a + 1 + (trees.arity[a] == 1))),
    ">:": Relation(_parent, lambda trees, a, b: trees.arity[b] == 1),
    "<<:": Relation(_below, _have_the_same_words),
    ">>:": Relation(earlier_in_sentence, _have_the_same_words),
    "<<,": Relation(lambda trees, a: (a + 1, _first_leaf(trees, a) + 1)),
    ">>,": Relation(earlier_in_sentence, _start_together),
    "<<-": Relation(_below, _end_together),
    ">>-": Relation(earlier_in_sentence, _end_together),
    "$": Relation(_in_parent, _are_sisters),
    "$++": Relation(_right_in_parent, _are_sisters),
    "$--": Relation(_left_in_parent, _are_sisters),
    "$+": Relation(_next_sister),
    "$-": Relation(_left_in_parent, lambda trees, a, b: _are_sisters(trees, a, b) & (trees.end[b] == a)),
    "..": Relation(lambda trees, a: (trees.end[a], trees.sentence_end(a))),
    ",,": Relation(earlier_in_sentence, lambda trees, a, b: trees.end[b] <= a),
    ".": Relation(_starting_after),
    ",": Relation(earlier_in_sentence, lambda trees, a, b: _start_together(trees, a, trees.end[b])),
    "==": Relation(lambda trees, a: (a, a + 1)),
    "<=": Relation(lambda trees, a: (a, trees.end[a]), lambda trees, a, b: (a == b) | (trees.parent[b] == a)),
    ":": SAME_SENTENCE,
}


class Group(NamedTuple):
    """A bracketed stretch of a label's regular expression, such as the index in `/-([0-9]+)$/#1%index`."""

    column: str
    pattern: GuardedPattern
    number: int

    def texts(self, trees: Trees, nodes: Ints) -> np.ndarray:
        labels, codes = trees.column(self.column)
        distinct, back = np.unique(codes[nodes], return_inverse=True)
        found = map(self.pattern.search, labels[distinct])
        return np.array([each and each[self.number] for each in found], object)[back]


def groups_differ(first: Group, second: Group) -> Relation:
    return Relation(whole_sentence, lambda trees, a, b: first.texts(trees, a) != second.texts(trees, b))


def is_searched_backwards(symbol: str) -> bool:
    """Tregex tries ancestors from the nearest, and later sisters from the last."""
    return symbol.startswith((">", "$++", "$.."))


def relation_for(symbol: str) -> Relation:
    symbol = _SYNONYMS.get(symbol, symbol)
    numbered = _NUMBERED.fullmatch(symbol)
    if not numbered:
        return _PLAIN[symbol]
    number = int(numbered[2])

    def is_nth_child(trees: Trees, child: Ints, parent: Ints) -> Bools:
        rank = number if number > 0 else trees.arity[parent] + 1 + number
        return (trees.parent[child] == parent) & (trees.rank[child] == rank)

    def holding_nth_child(trees: Trees, a: Ints) -> Window:
        end = a + 2 if number == 1 else trees.end[a]
        return a + 1, np.where(trees.arity[a] < abs(number), a + 1, end)

    def is_nth_leaf(trees: Trees, a: Ints, b: Ints) -> Bools:
        wanted = (
            trees.leaves_before[a] + number - 1 if number > 0 else trees.leaves_before[trees.end[a]] + number
        )
        return (trees.arity[b] == 0) & (trees.leaves_before[b] == wanted)

    return {
        "<": Relation(holding_nth_child, lambda trees, a, b: is_nth_child(trees, b, a)),
        ">": Relation(_parent, is_nth_child),
        "<<<": Relation(_below, is_nth_leaf),
    }[numbered[1]]
