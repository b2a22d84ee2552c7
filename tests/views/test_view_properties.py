"""Views against slow, obvious versions, and the node of every word under every view."""

import pickle
from dataclasses import replace
from unittest import mock

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import tkcore
from tests.strategies import odd_trees
from tkcore.formats.files.sources import Upload
from tkcore.trees.bracketed_dependencies import recover_dependencies
from tkcore.trees.brackets import safe_label
from tkcore.trees.columns import Column
from tkcore.trees.forest import forest_of, pack
from tkcore.trees.sentence import Dependencies, Sentence
from tkcore.trees.table import Sentences
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import TreeSource
from tkcore.views.shown import coding
from tkcore.views.view import View
from tkcore.views.viewer import Viewer
from tkcore.views.words import split_lemma

BRACKETS, HEADS = TreeSource("tree", "constituents"), TreeSource("dependencies", "heads")
TAGGED = [("DT", "The"), ("NN", "Cat"), ("NN", "a\u00a0b"), ("SYM", "\\"), (",", ","), ("-NONE-", "*T*-1")]
PHRASES = ["S", "NP-SBJ", "NP-SBJ-2", "VP-1"]

views = st.builds(
    View,
    words=st.sampled_from(["all", "lower", "none", "grammar"]),
    punctuation=st.booleans(),
    function_tags=st.booleans(),
    indices=st.booleans(),
    empty_elements=st.booleans(),
    structure=st.sampled_from([None, "grct", "lct", "loct"]),
    tagsets=st.just(("Penn",)),
)
phrases = st.recursive(
    st.sampled_from(TAGGED),
    lambda below: st.tuples(st.sampled_from(PHRASES), st.lists(below, min_size=1, max_size=4)),
    max_leaves=15,
)


@st.composite
def parses(draw):
    """Any heads without a cycle: crossing arcs and several roots included."""
    order = draw(st.permutations(range(1, draw(st.integers(1, 9)) + 1)))
    heads = {word: draw(st.sampled_from([0, *order[:at]])) for at, word in enumerate(order)}
    tags = tuple(draw(st.sampled_from(["DT", "NN", ","])) for _ in order)
    forms = tuple(f"W ({word})" for word in sorted(heads))
    blank = ("",) * len(order)
    relations = tuple(f"r{word}" for word in sorted(heads))
    return Dependencies(
        forms, blank, blank, tags, blank, tuple(heads[word] for word in sorted(heads)), relations, blank
    )


def brackets(phrase):
    label, below = phrase
    return f"({label} {below if isinstance(below, str) else ' '.join(map(brackets, below))} )"


def naive_word(tag, word, view):
    if view.words == "none":
        return None
    if view.words == "grammar" and tag not in ("DT", ","):
        return "_"
    return word if view.words == "all" else word.lower()


def naive_view(phrase, view, words):
    """The viewed brackets, or "". Adds each word and the label that carries it to `words`."""
    label, below = phrase
    if isinstance(below, str):
        word = "" if label == "-NONE-" else below
        if (label == "," and not view.punctuation) or (label == "-NONE-" and not view.empty_elements):
            words.append((word, None))
            return ""
        shown = (below if view.indices else "*T*") if label == "-NONE-" else naive_word(label, below, view)
        words.append((word, shown or label))
        return f"({label} {shown or ''} )"
    category, *rest = label.split("-")
    kept = [part for part in rest if (view.indices if part.isdigit() else view.function_tags)]
    inside = "".join(naive_view(child, view, words) for child in below)
    return f"({'-'.join([category, *kept])} {inside})" if inside else ""


@settings(max_examples=400)
@given(phrases, views)
def test_constituents_and_their_word_nodes_equal_the_naive_view(phrase, view):
    words = []
    expected = naive_view(phrase, view, words)
    viewed = Viewer(view).show(Sentence("f", 1, trees={"tree": Tree(brackets(phrase))}), BRACKETS)
    if not expected:
        assert viewed is None
        return
    assert viewed.tree == Tree(expected)
    nodes = viewed.tree.nodes()
    carriers = nodes.leaves() if viewed.word_nodes is None else viewed.word_nodes
    assert [node for node in carriers if node >= 0] == nodes.leaves()
    assert [
        (w, nodes.labels[n] if n >= 0 else None) for w, n in zip(viewed.words, carriers, strict=True)
    ] == words


@settings(max_examples=400)
@given(parses(), views)
def test_each_dependent_is_at_its_node_under_its_nearest_kept_head(parse, view):
    viewed = Viewer(view).show(Sentence("f", 1, dependencies=parse), HEADS)
    kept = [view.punctuation or tag != "," for tag in parse.xpos]
    if not any(kept):
        assert viewed is None
        return
    assert viewed.tree == Tree(str(viewed.tree))
    assert viewed.words == parse.forms
    assert [node >= 0 for node in viewed.word_nodes] == kept
    labels, parents = viewed.tree.nodes()
    is_grct = view.structure in (None, "grct")

    def top(word):
        node = viewed.word_nodes[word]
        return node if not is_grct else parents[node] if view.words == "none" else parents[parents[node]]

    for word in (word for word in range(len(kept)) if kept[word]):
        tag, head = parse.xpos[word], parse.heads[word]
        shown = naive_word(tag, parse.forms[word], view)
        expected = (shown or tag) if is_grct else f"[{tag}]" if shown in (None, "_") else shown
        assert labels[viewed.word_nodes[word]] == safe_label(expected)
        assert not is_grct or labels[top(word)] == parse.relations[word]
        while head and not kept[head - 1]:
            head = parse.heads[head - 1]
        assert parents[top(word)] == top(head - 1) if head else parents[top(word)] <= 0


@given(parses())
def test_a_grct_gives_back_its_heads(parse):
    viewed = Viewer(View()).show(Sentence("f", 1, dependencies=parse), HEADS)
    recovered, nodes = recover_dependencies(viewed.tree, "grct")
    original = [viewed.word_nodes.index(node) for node in nodes]
    assert [parse.relations[word] for word in original] == list(recovered.relations)
    assert [parse.heads[word] for word in original] == [
        head and original[head - 1] + 1 for head in recovered.heads
    ]


@settings(max_examples=200)
@given(
    st.lists(st.text("() ab-*0_\\", max_size=14).map("(ROOT ({}))".format), min_size=1, max_size=4),
    st.sampled_from(
        [None, "grammar", "no-words,no-empty", "lemma,split-lemmas,no-function-tags", "lct", "loct"]
    ),
    st.sampled_from([None, "root"]),
)
def test_odd_trees_give_well_formed_trees_or_an_input_error(lines, view, label):
    try:
        bank = tkcore.read(Upload("odd.mrg", "\n".join(lines).encode()), label, view=view)
    except tkcore.InputError:
        return
    for tree, context in zip(bank.trees, bank.contexts, strict=True):
        assert tree == Tree(str(tree))
        nodes = tree.nodes()
        carriers = nodes.leaves() if context.word_nodes is None else context.word_nodes
        assert len(carriers) == len(context.words)
        assert max(carriers) < len(nodes.labels)


def assert_shown_as_each_is_alone(sentences, view, source):
    viewer = Viewer(view)
    together = viewer.show_all(Sentences.of(sentences), {"f": source})
    alone = [viewer.show(each, source) for each in sentences]
    words = together.words.split(together.words["word"].tolist())
    for tree, own_words, wording, viewed in zip(
        together.trees(), words, together.wordings(), alone, strict=True
    ):
        if viewed is None or not viewed.words:
            assert not own_words
            continue
        pairs = zip(viewed.words, viewed.word_nodes or viewed.tree.nodes().leaves(), strict=True)
        listed = list(zip(*((word, node) for word, node in pairs if word or node >= 0), strict=True))
        assert (tree, *wording[:4]) == (viewed.tree, *listed, viewed.heads, viewed.relations)
        assert tuple(own_words) == wording[0]
    one_by_one = viewer.show_all(Sentences.of(sentences), {"f": source})
    for position, (tree, wording) in enumerate(zip(together.trees(), together.wordings(), strict=True)):
        assert (one_by_one.tree(position), one_by_one.wording(position)) == (tree, wording)
    left = together.take(np.flatnonzero(together.words.size))
    quick, slow = forest_of(left.nodes()), pack(left.trees())
    assert quick.labels == slow.labels
    for ours, theirs in zip((*quick.nodes, *quick.dag), (*slow.nodes, *slow.dag), strict=True):
        assert (ours.dtype, ours.tolist()) == (theirs.dtype, theirs.tolist())
    assert pickle.loads(pickle.dumps(left)).trees() == left.trees()
    assert Column.of(left.fingerprints).codes.tolist() == Column.of(left.trees()).codes.tolist()


@settings(max_examples=150)
@given(st.lists(phrases.map(brackets).map(Tree) | odd_trees() | st.none(), max_size=5), views)
def test_many_trees_at_once_are_shown_as_each_is_alone(trees, view):
    sentences = [
        Sentence("f", 1, trees={"other": Tree("(a b)")} | ({"tree": tree} if tree else {})) for tree in trees
    ]
    assert_shown_as_each_is_alone(sentences, view, BRACKETS)


@settings(max_examples=150)
@given(st.lists(parses() | st.none(), max_size=5), views, st.sampled_from([7, coding.BATCH]))
def test_many_parses_at_once_are_shown_as_each_is_alone(parses, view, batch):
    with mock.patch.object(coding, "BATCH", batch):
        assert_shown_as_each_is_alone([Sentence("f", 1, dependencies=each) for each in parses], view, HEADS)


@given(st.text("ab-", max_size=7))
def test_a_lemma_follows_the_middle_hyphen(leaf):
    joints = [at for at in range(1, len(leaf) - 1) if leaf[at] == "-"]
    joint = joints[len(joints) // 2] if joints else len(leaf)
    assert split_lemma(leaf) == (leaf[:joint], leaf[joint + 1 :])


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["N-D", "VBD", "NN", "C", ",", "-NONE-"]),
            st.sampled_from(["was", "x-y", "0", "*", "*T*-1", "eth-e", "_"]),
        ),
        min_size=1,
    ),
    st.sampled_from([("Penn",), ("Penn historical",), ("Penn historical", "Penn")]),
    st.sampled_from(["grammar", "grammar,lemma", "grammar,coarse-tags"]),
    st.booleans(),
)
def test_words_that_their_tag_hides_are_shown_as_if_one_by_one(tagged, tagsets, keywords, has_lemmas):
    viewer = Viewer(replace(View.parse(keywords), tagsets=tagsets, split_lemmas=has_lemmas)).constituents
    tree = Tree(f"(S (N owl) {' '.join(map(brackets, tagged))})")
    packed = viewer.packed(Sentences.of([Sentence("f", 1, trees={"tree": tree})]).nodes)
    alone = viewer.show(tree)
    assert packed.trees() == [alone.tree]
    assert list(filter(None, packed.words["word"].tolist())) == list(filter(None, alone.words))
