import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import naive
from tests.strategies import trees
from tkcore.kernels import KERNELS
from tkcore.kernels.kernel import TreeKernel
from tkcore.kernels.kind import Shape
from tkcore.patterns.match import locate
from tkcore.patterns.matching import find_matches
from tkcore.trees.context import Context
from tkcore.trees.tree import Tree


@pytest.mark.parametrize("name", KERNELS)
@given(text=trees(), other=trees(), data=st.data())
def test_matches_are_the_naive_ones_and_spell_the_fragment(name, text, other, data):
    kernel, tree = TreeKernel(name), Tree(text).nodes()
    pool = sorted({*naive.features(text, kernel), *naive.features(other, kernel), ("a", ("b",))})
    rooted = [dict(naive.occurrences(node, kernel)) for node in naive.nodes(naive.parse(text))]
    for fragment in data.draw(st.lists(st.sampled_from(pool), min_size=5, max_size=5)):
        shape = Tree(naive.write(fragment)).nodes()
        found = find_matches(shape, tree, kernel.kind.shape)
        assert list(found) == [node for node, fragments in enumerate(rooted) if fragment in fragments]
        for nodes in found.values():
            assert nodes == sorted(set(nodes))
            assert [tree.labels[node] for node in nodes] == shape.labels
            assert [tree.parents[node] for node in nodes[1:]] == [nodes[up] for up in shape.parents[1:]]


def test_a_very_deep_match_needs_no_recursion():
    deep = Tree("".join(f"(n{level} " for level in range(3000)) + "w" + ")" * 3000).nodes()
    assert find_matches(deep, deep, Shape.SUBSEQUENCES) == {0: list(range(3001))}


def keyword(fragment, tree, kernel, words, above=(), **context):
    nodes, words = Tree(tree).nodes(), tuple(words.split())
    [matched] = find_matches(Tree(fragment).nodes(), nodes, TreeKernel(kernel).kind.shape).values()
    focus, start, end = locate(matched, nodes, Context("file", 1, words, **context), above)
    return [words[word] for word in focus], " ".join(words[start:end]), start


def test_a_constituent_covers_the_words_under_its_open_nodes():
    tree = "(S (NP (PRP we)) (VP (VBD _) (PP (IN by) (NP (DT the) (NN _)))) (RB _))"
    assert keyword("(PP (IN by) (NP))", tree, "sst", "We sat by the lake quietly") == (
        ["by"],
        "by the lake",
        2,
    )


def test_a_trace_has_an_empty_keyword_in_its_place():
    tree = "(S (VB go) (NP (-NONE- *T*-1)) (RB now))"
    assert keyword("(NP (-NONE-))", tree, "sst", "go now", word_nodes=[2, 7]) == ([], "", 1)


@pytest.mark.parametrize(
    ("fragment", "tree", "word_nodes"),
    [
        (
            "(root (nsubj) (VERB))",
            "(root (nsubj (det (DET the)) (NOUN owl)) (VERB sang) (advmod (ADV on)))",
            [4, 6, 8, 11],
        ),
        (
            "(sang (owl (nsubj)) (VERB))",
            "(sang (owl (the DET det) NOUN nsubj) (on ADV advmod) VERB root)",
            [2, 1, 0, 7],
        ),
    ],
)
def test_a_dependency_match_names_its_head_words(fragment, tree, word_nodes):
    above = ("word", "tag", "relation") if tree.startswith("(root") else ("word",)
    found = keyword(fragment, tree, "pt", "The owl sang on", above, word_nodes=word_nodes, heads=(2, 3, 0, 3))
    assert found == (["owl", "sang"], "owl sang", 1)
