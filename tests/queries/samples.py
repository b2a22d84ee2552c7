"""Small indexes, and their matches in forms that are easy to write down."""

from contextlib import contextmanager
from unittest.mock import patch

from tkcore.queries import build_index, search
from tkcore.trees.sentence import Dependencies, Sentence
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import TreeSource

TREES = [
    "(S (NP-SBJ (PRP She)) (VP (VBD picked) (PRT (RP up)) (NP (DT the) (NN book))) (. .))",
    "(S (NP-SBJ-1 (PRP$ Her) (NN aunt)) (VP (VBD picked) (NP (PRP it)) (PRT (RP up))))",
]
# A word is form/lemma/upos/features/head/relation.
WORDS = [
    "She/she/PRON/Case=Nom/2/nsubj picked/pick/VERB/Tense=Past/0/root up/up/ADP//2/compound:prt "
    "the/the/DET//5/det book/book/NOUN/Number=Sing/2/obj",
    "Her/her/PRON/Number[psor]=Sing/2/nmod:poss aunt/aunt/NOUN/Number=Sing/3/nsubj "
    "picks/pick/VERB/Tense=Pres/0/root it/it/PRON/Case=Acc|Number=Sing/3/obj up/up/ADP//3/compound:prt",
]


def tree_sentences(trees):
    return [Sentence("file", line, trees={"tree": Tree(tree)}) for line, tree in enumerate(trees)]


def tree_index(trees=TREES):
    return build_index(tree_sentences(trees), TreeSource("tree", "constituents"))


def dependencies(words):
    forms, lemmas, upos, features, heads, relations = zip(*(w.split("/") for w in words.split()), strict=True)
    blank = ("",) * len(forms)
    return Dependencies(forms, lemmas, upos, blank, features, tuple(map(int, heads)), relations, blank)


def word_sentences(sentences):
    return [Sentence("file", line, dependencies=dependencies(words)) for line, words in enumerate(sentences)]


def word_index(sentences=WORDS):
    return build_index(word_sentences(sentences))


def found(index, query, name=None):
    """The words of each match's top node, or of a named one. In dependencies, only the node's own."""
    matches = search(index, query)
    nodes = matches.named[name] if name else matches.top
    return [" ".join(index.words(node, subtree=False)) for node in nodes]


@contextmanager
def tiny_pieces():
    """So that small examples cross the edges of blocks and of pieces."""
    with (
        patch("tkcore.queries.index.base.BLOCK_NODES", 12),
        patch("tkcore.queries.matching.matcher.PIECE_CELLS", 24),
    ):
        yield
