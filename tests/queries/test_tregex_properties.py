"""Random Tregex queries on random trees, against the naive matcher and against nltk.tgrep."""

from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.queries.naive_tregex import RELATIONS, naive_matches, written
from tests.queries.samples import tiny_pieces, tree_index
from tests.strategies import trees
from tkcore.queries import explain_no_matches, search
from tkcore.trees.heads import HEAD_RULES
from tkcore.trees.tree import Tree

forests = st.lists(trees(max_nodes=12), min_size=2, max_size=4)
DESCRIPTIONS = ["__", "__", "a", "a", "b", "!b", "a|b", "/^[ac]/"]
# nltk.tgrep compares subtrees by value for >>, and spells the other relations differently or lacks them.
SHARED = ["<", ">", "<<", ">>", "<1", "<2", "<-1", "<-2", ">1", ">2", ">-1", ">-2", "<,", "<-", "<:", ">:"]
SHARED += ["<<,", "<<:", ">>:", ".", ",", "..", ",,", "$", "$.", "$,", "$..", "$,,"]


@pytest.fixture(autouse=True, scope="module")
def head_rules_for_the_random_labels():
    with patch.dict(HEAD_RULES, a="> b", b="< a"):
        yield


def random_pattern(random, relations=tuple(RELATIONS), descriptions=DESCRIPTIONS, *, names=True, deepest=3):
    numbers = count()

    def pattern(depth, known, may_name):
        description, name = random.choice(descriptions), None
        if known and random.random() < 0.3:
            earlier = random.choice(sorted(known))
            description, name = random.choice([(None, earlier), (f"~{earlier}", None)])
        if description and may_name and random.random() < 0.5:
            name = f"n{next(numbers)}"
            known.add(name)
        width = random.randint(1, 2) if depth == 0 else random.randint(0, 1) if depth < deepest else 0
        return description, name, [condition(depth, known, may_name) for _ in range(width)]

    def condition(depth, known, may_name):
        kind = random.choice(["!", "|", "?" if names else "!", *[""] * (4 + 2 * depth)])
        if kind == "|":
            scopes = [set(known), set(known)]
            branches = [[condition(depth + 1, scope, may_name)] for scope in scopes]
            known.update(*scopes)
            return kind, branches
        if kind:
            width = random.randint(1, 2)
            return kind, [condition(depth + 1, known, may_name and kind == "?") for _ in range(width)]
        return random.choice(relations), pattern(depth + 1, known, may_name)

    return pattern(0, set(), names)


def rows(index, query):
    matches = search(index, query)
    columns = [
        [-1 if n < 0 else index.place(n) for n in nodes] for nodes in (matches.top, *matches.named.values())
    ]
    return list(zip(matches.sentence.tolist(), *columns, strict=True)), tuple(matches.named)


@settings(max_examples=8)
@given(forests)
def test_every_relation_holds_between_the_same_pairs(forest):
    index = tree_index(forest)
    for symbol in RELATIONS:
        pattern = ("__", None, [(symbol, ("__", "other", []))])
        assert rows(index, written(pattern))[0] == naive_matches(forest, pattern, ["other"]), symbol


@settings(max_examples=30)
@given(forests, st.randoms(use_true_random=True))
def test_queries_agree_with_the_naive_matcher(forest, random):
    with tiny_pieces():
        index = tree_index(forest)
        for _ in range(5):
            pattern = random_pattern(random)
            actual, names = rows(index, written(pattern))
            assert actual == naive_matches(forest, pattern, names), written(pattern)
        assert (explain_no_matches(index, written(pattern)) == "") == bool(actual)


@settings(max_examples=15)
@given(forests, st.randoms(use_true_random=True))
def test_variable_groups_agree_with_the_naive_matcher(forest, random):
    with tiny_pieces():
        index = tree_index(forest)
        for _ in range(5):
            descriptions = ["/(.)/#1%x", "/(.)/#1%x", "/(.)/#1%y", "/(a?)$/#1%x", "__"]
            pattern = random_pattern(random, ["<", ">", "<<", "$", ".."], descriptions, names=False)
            assert rows(index, written(pattern))[0] == naive_matches(forest, pattern, []), written(pattern)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@settings(max_examples=10)
@given(forests, st.randoms(use_true_random=True))
def test_queries_agree_with_nltk(forest, random):
    pytest.importorskip("pyparsing")
    from nltk import ParentedTree, tgrep

    def parented(tree):
        # Leaves are childless trees, because nltk.tgrep cannot look upwards from a string.
        labels, parents = Tree(tree).nodes()
        nodes = [_Node(label, []) for label in labels]
        for node, parent in zip(nodes[1:], parents[1:], strict=True):
            nodes[parent].append(node)
        return nodes

    class _Node(ParentedTree):
        def __bool__(self):
            return True

    index = tree_index(forest)
    for _ in range(3):
        query = written(
            random_pattern(random, SHARED, ["__", "a", "b", "a|b", "/^[ac]/"], names=False, deepest=2)
        )
        holds = tgrep.tgrep_compile(query)
        expected = [
            (s, n) for s, tree in enumerate(forest) for n, node in enumerate(parented(tree)) if holds(node)
        ]
        assert rows(index, query)[0] == expected, query
