"""A written query must find what it was written from, and no more than the fragment would."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.queries.samples import TREES, WORDS, dependencies, found, tree_index, tree_sentences, word_index
from tests.queries.test_grew_properties import sentences, spelt
from tests.strategies import trees
from tkcore.common.errors import InputError
from tkcore.queries import build_index, query_for_fragment, query_for_nodes, search
from tkcore.trees.brackets import safe_label
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree import Tree
from tkcore.views.constituents import ConstituentViewer
from tkcore.views.dependencies import DependencyViewer
from tkcore.views.replacements import Replacement, ReplacementTable
from tkcore.views.view import View


def test_clicked_nodes_are_written_plainly():
    assert query_for_nodes(tree_index(), 0, [4, 7, 10], with_words=[7]) == (
        "VP=vp < (PRT=prt << up=word) < (NP=np $-- =prt)"
    )
    assert query_for_nodes(tree_index(), 1, [2, 9, 12]) == r"/^PRP\$$/=prp .. (NP=np $++ PRT=prt)"
    assert query_for_nodes(word_index(), 0, [1, 2, 3], with_words=[2]) == (
        'pattern { W1 [upos=VERB]; W2 [upos=ADP, form="up"]; W3 [upos=DET]; '
        "W1 -[compound:prt]-> W2; W1 ->> W3; W1 << W2; W2 << W3 }"
    )


@pytest.mark.parametrize(("sentence", "places"), [(0, []), (0, [5]), (0, [-1]), (2, [0])])
def test_clicks_outside_the_sentence_are_refused(sentence, places):
    with pytest.raises(InputError):
        query_for_nodes(word_index(), sentence, places)


@given(
    st.one_of(trees().map(lambda t: tree_index([t])), sentences().map(lambda s: word_index([spelt(s)]))),
    st.data(),
)
def test_the_clicked_nodes_are_among_the_matches(index, data):
    size = index.starts[1] - (index.kind == "dependency")
    places = data.draw(st.sets(st.integers(0, size - 1), min_size=1, max_size=4))
    matches = search(index, query_for_nodes(index, 0, places))
    assert places in [set(map(index.place, row)) for row in zip(*matches.named.values(), strict=True)]


@given(st.text(min_size=1, max_size=4) | st.text("\\/\"'$*.|[]{}-_%a1 ()", min_size=1, max_size=4))
def test_any_word_can_be_written(word):
    tree = Tree.from_nodes(["S", safe_label(word), "other"], [-1, 0, 0])
    words = dependencies("x//N//0/root other//N//1/obj")._replace(forms=(word.replace("\n", " "), "other"))
    corpus = [Sentence("file", 1, trees={"tree": tree}, dependencies=words)]
    for kind, place in (("constituency", 1), ("dependency", 0)):
        index = build_index(corpus, kind)
        matches = search(index, query_for_nodes(index, 0, [], with_words=[place]))
        assert list(map(index.place, matches.top)) == [place]


def random_fragment(random, tree, node, gapped):
    labels, children = tree.nodes().labels, tree.nodes().children()

    def grown(node, expand):
        if not children[node]:
            return labels[node]
        kept = [child for child in children[node] if not gapped or random.random() < 0.7] if expand else []
        return f"({' '.join([labels[node], *(grown(child, random.random() < 0.7) for child in kept)])})"

    return grown(node, True)


def occurs(fragment, part, tree, node, gapped):
    if fragment.labels[part] != tree.labels[node]:
        return False
    wanted, offered = fragment.children()[part], tree.children()[node]
    if wanted and not gapped and len(wanted) != len(offered):
        return False
    left = iter(offered)
    return all(any(occurs(fragment, child, tree, other, gapped) for other in left) for child in wanted)


def check_against_the_view(index, shown, view, gapped, random):
    """Queries for random fragments of the viewed trees find the sentences that the fragments occur in."""
    for _ in range(6):
        tree = random.choice(shown)
        top = random.choice([node for node, below in enumerate(tree.nodes().children()) if below] or [None])
        if top is None:
            continue
        fragment = random_fragment(random, tree, top, gapped)
        nodes = Tree(fragment).nodes()
        expected = {
            number
            for number, other in enumerate(other.nodes() for other in shown)
            if any(occurs(nodes, 0, other, node, gapped) for node in range(len(other.labels)))
        }
        query = query_for_fragment(index, fragment, gapped=gapped, view=view)
        assert set(search(index, query).sentence.tolist()) == expected, (fragment, query)


ANNOTATED = [
    *TREES,
    "(S (NP-SBJ-2 (PRP she)) (, ,) (VP (VBD Picked) (NP (-NONE- *T*-1)) (PRT (RP up))) (. .))",
    "(S (NP-1 (PRP She)) (VP (VBD picked) (PRT-CLR (RP up)) (NP=2 (-NONE- *T*-2))))",
    "(S (NPS (PRP it)) (VP (VBD picked) (PRT (RP up))))",
]
HISTORICAL = [
    "(IP (NP-SBJ (N Menn-maður)) (VB fóru-fara) (NP *T*-1) (. .-.))",
    "(IP (NP-SBJ (N maður-maður)) (VB fer-fara) (NP (N vel-búinn-vel-búa)))",
    "(IP (NP-SBJ (N menn-maður)) (VB fara-fara) (NP (N vel-vel)))",
]
VIEWS = ["all", "lower", "no-words", "no-function-tags", "no-indices", "no-function-tags,no-indices"]
VIEWS += ["no-punctuation", "no-empty", "lower,no-empty,no-punctuation,no-indices"]


@pytest.mark.parametrize("gapped", [False, True])
@pytest.mark.parametrize("keywords", [*VIEWS, "split-lemmas", "split-lemmas,lower", "split-lemmas,lemma"])
def test_constituent_fragments(keywords, gapped):
    view, corpus = View.parse(keywords), HISTORICAL if "split" in keywords else ANNOTATED
    shown = [ConstituentViewer(view).show(Tree(tree)).tree for tree in corpus]
    for seed in range(3):
        check_against_the_view(tree_index(corpus), shown, view, gapped, Random(seed))


@pytest.mark.parametrize("gapped", [False, True])
@pytest.mark.parametrize("structure", ["grct", "lct", "loct"])
@pytest.mark.parametrize("keywords", ["all", "lower,no-punctuation", "lemma,features=Case", "no-words"])
def test_dependency_fragments(keywords, structure, gapped):
    corpus = [
        *WORDS,
        "she/she/PRON//2/nsubj Picked/pick/VERB//0/root up/up/ADP//2/compound:prt ././PUNCT//2/punct",
        "it/it/PRON/Case=Acc/3/obj She/she/PRON/Case=Nom/3/nsubj picked/pick/VERB//0/root",
        "She/she/PRON/Case=Nom/2/nsubj picked/pick/VERB//0/root up/up/ADP//2/compound:prt",
        "up/up/ADP//0/root (/(/SYM//0/root",
    ]
    view = View.parse(f"{keywords},{structure}")
    shown = [DependencyViewer(view).show(dependencies(words), structure).tree for words in corpus]
    for seed in range(3):
        check_against_the_view(word_index(corpus), shown, view, gapped, Random(seed))


def test_fragments_are_written_plainly():
    fragment = "(VP (VBD _) (NP) (PRT (RP up)))"
    assert query_for_fragment(tree_index(), fragment) == "VP <... { VBD < __ ; NP ; PRT <... { RP < up } }"
    assert query_for_fragment(tree_index(), "(VP (VBD) (PRT))", gapped=True) == "VP < (VBD $++ PRT)"
    assert query_for_fragment(word_index(), "(obj (det) (NOUN _))") == (
        "pattern { W1 [upos=NOUN]; * -[obj]-> W1; W2 []; W1 -[det]-> W2; W2 << W1 }\nwithout { W1 -> X }"
    )


@pytest.mark.parametrize(("fragment", "count"), [("(picked)", 5), ("(NP)", 6)])
def test_a_fragment_of_one_node_is_a_word_or_a_phrase(fragment, count):
    index, view = tree_index(ANNOTATED), View.parse("lower,no-empty,no-function-tags,no-indices")
    assert len(search(index, query_for_fragment(index, fragment, view=view))) == count


def test_order_is_left_out_where_the_trees_lack_it():
    index = build_index(tree_sentences(["(bark (dogs NNS nsubj) (loudly RB advmod) VBP root)"]))
    query = query_for_fragment(index, "(bark (dogs) (loudly) VBP root)")
    assert found(index, query) == found(index, query_for_nodes(index, 0, [0, 1])) == ["bark"]


FINE = [
    "(IP-MAT (NP-SBJ (PRO-N He-he)) (VBP spekyth-speak) (PP (P vnto-vnto) (NP (NS-D kynges-king))))",
    "(IP-SUB-1 (NP-SBJ (PRO-A he-he)) (VBD maketh-make) (PP (P unto-unto) (NP (N-A cats-cat))))",
    "(IP-INF-SBJ (NP-SBJ (PRO she-she)) (VB makes-make) (PP (P to-to) (NP (N-A hous-house))))",
    "(IP-SUB (NP-OB1 (PRO he-he)) (VBI go-go) (PP (P to-to) (NP (N-A king-king))))",
]
ROWS = ["tag NS N", "tag /(obj|iobj)/ arg", "tag ADP P", "word vnto unto", r"word /(.+)yth/ \1eth"]
TABLE = ReplacementTable("mine", tuple(Replacement(*row.split(), 1) for row in ROWS))
GENERAL = ["coarse-tags", "coarse-tags,no-indices,no-words", "grammar,lemma,coarse-tags,endings=eth+s+es"]


@pytest.mark.parametrize("keywords", [*GENERAL, "coarse-tags,no-function-tags,lower"])
def test_merged_and_replaced_constituents(keywords):
    view = replace(View.parse(keywords), tagsets=("Penn historical",), split_lemmas=True, replacements=TABLE)
    shown = [ConstituentViewer(view).show(Tree(tree)).tree for tree in FINE]
    for seed in range(4):
        check_against_the_view(tree_index(FINE), shown, view, seed % 2, Random(seed))


@pytest.mark.parametrize("structure", ["grct", "lct", "loct"])
@pytest.mark.parametrize("keywords", GENERAL)
def test_merged_and_replaced_dependencies(keywords, structure):
    corpus = [
        "cats/cat/NOUN//2/nsubj:pass spekyth/speak/VERB//0/root vnto/vnto/ADP//2/obj",
        "kynges/king/NOUN//2/nsubj maketh/make/VERB//0/root unto/unto/ADP//2/iobj",
        "king/king/NOUN//2/nsubj makes/make/VERB//0/root as/as/ADP//2/obl:tmod",
    ]
    view = replace(View.parse(f"{keywords},{structure}"), tagsets=("universal",), replacements=TABLE)
    shown = [DependencyViewer(view).show(dependencies(words), structure).tree for words in corpus]
    for seed in range(2):
        check_against_the_view(word_index(corpus), shown, view, seed % 2, Random(seed))
