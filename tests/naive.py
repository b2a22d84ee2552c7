"""Slow, obvious versions of everything compiled. Trees here are nested tuples: (label, *children)."""

import itertools
import math
import re
from collections import Counter, defaultdict


def parse(text):
    stack = [[]]
    for opening, label, closing in re.findall(r"(\(\s*)?([^\s()]+)|(\))", str(text)):
        if closing:
            finished = tuple(stack.pop())
            stack[-1].append(finished)
        elif opening:
            stack.append([label])
        else:
            stack[-1].append((label,))
    return stack[0][0]


def write(tree):
    return "(" + " ".join([tree[0], *map(write, tree[1:])]) + ")"


def nodes(tree):
    return [tree, *(node for child in tree[1:] for node in nodes(child))]


def height(tree):
    return 1 + max(map(height, tree[1:])) if tree[1:] else 0


def productions(tree):
    return sum(len(node) > 1 for node in nodes(tree))


def subset_trees(node):
    if len(node) == 1:
        return []
    choices = [[(child[0],), *subset_trees(child)] for child in node[1:]]
    return [(node[0], *children) for children in itertools.product(*choices)]


def partial_trees(node, lam, mu, gaps):
    """(fragment, value) for every occurrence rooted at the node."""
    found = [((node[0],), math.sqrt(mu) * lam)]
    below = [partial_trees(child, lam, mu, gaps) for child in node[1:]]
    for length in range(1, len(below) + 1):
        for chosen in itertools.combinations(range(len(below)), length):
            spread = chosen[-1] - chosen[0] + 1 - (length if gaps == "skipped" else 0)
            for parts in itertools.product(*(below[place] for place in chosen)):
                value = math.sqrt(mu) * lam**spread * math.prod(value for _, value in parts)
                found.append(((node[0], *(part for part, _ in parts)), value))
    return found


def occurrences(node, kernel):
    if kernel.name in ("pt", "lot"):
        if kernel.name == "lot":
            return partial_trees(node, 1.0, kernel.mu, kernel.gaps)
        return partial_trees(node, kernel.lam, kernel.mu, kernel.gaps)
    if len(node) == 1:
        return [(node, math.sqrt(kernel.lam))] if kernel.name == "sst-leaves" else []
    fragments = [node] if kernel.name == "st" else subset_trees(node)
    return [(fragment, kernel.lam ** (productions(fragment) / 2)) for fragment in fragments]


def features(text, kernel, normalize=False):
    values = defaultdict(float)
    for node in nodes(parse(text)):
        for fragment, value in occurrences(node, kernel):
            values[fragment] += value
    length = math.sqrt(dot(values, values)) if normalize else 1
    return {fragment: value / length for fragment, value in values.items()}


def rooted_counts(text, kernel):
    return Counter(
        fragment
        for node in nodes(parse(text))
        for fragment in {found for found, _ in occurrences(node, kernel)}
    )


def dot(first, second):
    return sum(value * second.get(fragment, 0.0) for fragment, value in first.items())


def weights(texts, coefficients, kernel):
    """Every fragment's weight, and its frequency in the support vectors."""
    weight, frequency = defaultdict(float), Counter()
    for text, coefficient in zip(texts, coefficients, strict=True):
        if coefficient:
            frequency += rooted_counts(text, kernel)
            for fragment, value in features(text, kernel, normalize=True).items():
                weight[fragment] += coefficient * value
    return dict(weight), frequency


def level(fragment, kernel):
    """How many times a base fragment was expanded to make this one."""
    if kernel.name == "st":
        return 0
    return height(fragment) if kernel.kind.skips_children else max(height(fragment) - 1, 0)


def widths(fragment, kernel):
    """For each expansion, the nodes expanded (productions) or added (partial trees)."""
    counts, layer = [], [fragment]
    for _ in range(level(fragment, kernel)):
        layer = [child for node in layer for child in node[1:]]
        counts.append(len(layer) if kernel.kind.skips_children else sum(len(node) > 1 for node in layer))
    return counts


def cut(tree, depth):
    return (tree[0], *(cut(child, depth - 1) for child in tree[1:] if depth > 0))


def expansions(fragment, candidates, kernel):
    return [
        other
        for other in candidates
        if level(other, kernel) == level(fragment, kernel) + 1 and cut(other, height(other) - 1) == fragment
    ]


def greedy(relevant, kernel):
    """Algorithm 4.4, given the set of all relevant fragments."""
    pending = [fragment for fragment in relevant if level(fragment, kernel) == 0]
    result = set(pending)
    while pending:
        grown = expansions(pending.pop(), relevant, kernel)
        for width in itertools.count(1):
            found = [other for other in grown if widths(other, kernel)[-1] == width]
            if not found:
                break
            result.update(found)
            pending += found
    return result


def bounded(relevance, number, max_width, kernel):
    """Algorithm 4.3. Returns the relevances kept, largest first; ties with the last are expanded too."""
    front = [fragment for fragment in relevance if level(fragment, kernel) == 0]
    seen = []
    while front:
        seen = sorted([*seen, *(relevance[fragment] for fragment in front)], reverse=True)[:number]
        cutoff = seen[-1] * (1 - 1e-10) if len(seen) == number else 0
        front = [
            other
            for fragment in front
            if relevance[fragment] >= cutoff
            for other in expansions(fragment, relevance, kernel)
            if widths(other, kernel)[-1] <= max_width
        ]
    return seen
