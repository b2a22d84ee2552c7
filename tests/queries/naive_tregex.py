"""Tregex the slow, obvious way. A node is the path of child numbers that leads to it.

A pattern is (description, name, conditions), with a description of None for `=name`.
"""

import re

from tkcore.trees.heads import head_child
from tkcore.trees.tree import Tree


class NaiveTree:
    def __init__(self, brackets):
        labels, parents = Tree(brackets).nodes()
        self.paths = [()]
        for node, parent in list(enumerate(parents))[1:]:
            self.paths.append((*self.paths[parent], parents[:node].count(parent)))
        self.label = dict(zip(self.paths, labels, strict=True))
        self.children = {a: [b for b in self.paths if b and b[:-1] == a] for a in self.paths}

    def leaves(self, a):
        return [b for b in self.paths if dominates(a, b) and not self.children[b]]

    def via(self, a, b, choose):
        """Whether b is reached from a by repeating a choice among the children."""
        return any(child == b or self.via(child, b, choose) for child in choose(self.children[a]))

    def head(self, children):
        """A list of the head among some sisters, if there are any."""
        labels = tuple(self.label[child] for child in children)
        return children and [children[head_child(self.label[children[0][:-1]], labels)]]

    def just_precedes(self, a, b):
        return precedes(a, b) and not any(precedes(a, c) and precedes(c, b) for c in self.paths)


def dominates(a, b):
    return a != b and b[: len(a)] == a


def precedes(a, b):
    return a < b and not dominates(a, b)


def sisters(a, b):
    return bool(a and b) and a != b and a[:-1] == b[:-1]


RELATIONS = {
    "<": lambda t, a, b: b in t.children[a],
    "<<": lambda t, a, b: dominates(a, b),
    "<1": lambda t, a, b: t.children[a][:1] == [b],
    "<2": lambda t, a, b: t.children[a][1:2] == [b],
    "<-1": lambda t, a, b: t.children[a][-1:] == [b],
    "<-2": lambda t, a, b: t.children[a][-2:-1] == [b],
    "<:": lambda t, a, b: t.children[a] == [b],
    "<<,": lambda t, a, b: t.via(a, b, lambda children: children[:1]),
    "<<-": lambda t, a, b: t.via(a, b, lambda children: children[-1:]),
    "<<:": lambda t, a, b: t.via(a, b, lambda children: children if len(children) == 1 else []),
    "<#": lambda t, a, b: t.head(t.children[a]) == [b],
    "<<#": lambda t, a, b: t.via(a, b, t.head),
    "<+(a)": lambda t, a, b: (
        dominates(a, b) and all(t.label[b[:n]] == "a" for n in range(len(a) + 1, len(b)))
    ),
    "<+(!a)": lambda t, a, b: (
        dominates(a, b) and all(t.label[b[:n]] != "a" for n in range(len(a) + 1, len(b)))
    ),
}
for _symbol, _same in {"<,": "<1", "<-": "<-1", "<`": "<-1", "<<`": "<<-"}.items():
    RELATIONS[_symbol] = RELATIONS[_same]
_CONVERSES = {symbol.replace("<", ">"): symbol for symbol in RELATIONS}
RELATIONS |= {
    "<<<": lambda t, a, b: b in t.leaves(a),
    "<<<2": lambda t, a, b: t.leaves(a)[1:2] == [b],
    "<<<-1": lambda t, a, b: t.leaves(a)[-1:] == [b],
    "$": lambda t, a, b: sisters(a, b),
    "$++": lambda t, a, b: sisters(a, b) and a < b,
    "$..": lambda t, a, b: sisters(a, b) and precedes(a, b),
    "$+": lambda t, a, b: sisters(a, b) and a[-1] + 1 == b[-1],
    "$.": lambda t, a, b: sisters(a, b) and t.just_precedes(a, b),
    "..": lambda t, a, b: precedes(a, b),
    ".": lambda t, a, b: t.just_precedes(a, b),
    "==": lambda t, a, b: a == b,
    "<=": lambda t, a, b: a == b or b in t.children[a],
}
_CONVERSES |= {"$--": "$++", "$,,": "$..", "$-": "$+", "$,": "$.", ",,": "..", ",": "."}
for _symbol, _other in _CONVERSES.items():
    RELATIONS[_symbol] = lambda t, a, b, other=_other: RELATIONS[other](t, b, a)


def fits(description, label):
    if description.startswith("!"):
        return not fits(description[1:], label)
    if description.startswith("/"):
        return bool(re.search(description[1:-1], label))
    return description == "__" or label in description.split("|")


def match(tree, pattern, node, names):
    """Each way to extend `names` so that the pattern matches at the node."""
    description, name, conditions = pattern
    if description is None:
        return every(tree, conditions, node, names) if names.get(name) == node else []
    if description.startswith("~"):
        is_alike = tree.label.get(names.get(description[1:])) == tree.label[node]
    else:
        description, _, group = description.partition("#1%")
        is_alike = fits(description, tree.label[node])
        if is_alike and group:
            text = re.search(description[1:-1], tree.label[node])[1]
            is_alike = names.get(f"%{group}", text) == text
            names = names | {f"%{group}": text}
    return every(tree, conditions, node, names | {name: node} if name else names) if is_alike else []


def every(tree, conditions, node, names):
    ways = [names]
    for condition in conditions:
        ways = [way for before in ways for way in satisfy(tree, condition, node, before)]
        ways = [dict(items) for items in {tuple(way.items()) for way in ways}]
    return ways


def satisfy(tree, condition, node, names):
    kind, content = condition
    if kind == "!":
        return [] if every(tree, content, node, names) else [names]
    if kind == "?" and len(content) == 1 and content[0][0] in RELATIONS:
        return satisfy(tree, content[0], node, names)[:1] or [names]
    if kind == "?":
        return every(tree, content, node, names) or [names]
    if kind == "|":
        return [way for branch in content for way in every(tree, branch, node, names)]
    others = [other for other in tree.paths if RELATIONS[kind](tree, node, other)]
    if kind.startswith((">", "$++", "$..")):
        others.reverse()
    return [way for other in others for way in in_order(match(tree, content, other, names))]


def in_order(ways):
    """By their named nodes, in the order of the text. A name that is left out comes last."""
    names = sorted({name for way in ways for name in way if name[0] == "n"}, key=lambda name: int(name[1:]))
    return sorted(ways, key=lambda way: [(name not in way, way.get(name)) for name in names])


def naive_matches(trees, pattern, names):
    """Sorted (sentence, top, named...) with nodes in preorder, and -1 for a name left out."""
    rows = set()
    for sentence, tree in enumerate(map(NaiveTree, trees)):
        for top, node in enumerate(tree.paths):
            for way in match(tree, pattern, node, {}):
                rows.add((sentence, top, *(tree.paths.index(way[n]) if n in way else -1 for n in names)))
    return sorted(rows)


def written(pattern):
    description, name, conditions = pattern
    return " ".join([(description or "") + (f"={name}" if name else ""), *map(_condition, conditions)])


def _condition(condition):
    kind, content = condition
    if kind in ("!", "?"):
        inner = " ".join(map(_condition, content))
        return kind + (inner if len(content) == 1 and inner[0] != "?" and inner[0] != "!" else f"[{inner}]")
    if kind == "|":
        return "[" + " | ".join(" & ".join(map(_condition, branch)) for branch in content) + "]"
    return f"{kind} ({written(content)})" if content[2] else f"{kind} {written(content)}"
