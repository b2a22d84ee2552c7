import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.samples import read, trees
from tkcore.common.errors import InputError
from tkcore.formats import limits
from tkcore.formats.brackets.historical import split_metadata, split_nodes
from tkcore.formats.brackets.one_tree import quick_tree
from tkcore.trees.tree import Tree

LAYOUTS = {
    "a line each": lambda tree: tree + "\n",
    "one line": lambda tree: tree + " ",
    "indented": lambda tree: tree.replace(" (", "\n\t(") + "\n",
    "all indented": lambda tree: "  " + tree.replace(" (", "\n    (") + "\n",
    "flush left": lambda tree: tree.replace(" (", "\n(") + "\n\n",
    "closed on lines of their own": lambda tree: tree[:-1].replace(" (", "\n  (") + "\n)\n",
    "tight": lambda tree: tree.replace(" (", "(") + "\n",
    "loose": lambda tree: tree.replace("(", "( ").replace(")", " )") + "\n\n",
}


def random_trees(labels, words):
    def phrase(children):
        return st.builds(
            lambda label, below: f"({label} {' '.join(below)})", st.sampled_from(labels), children
        )

    tagged = phrase(st.lists(st.sampled_from(words), min_size=1, max_size=1))
    nested = st.recursive(tagged, lambda inner: phrase(st.lists(inner, min_size=1, max_size=3)), max_leaves=8)
    return phrase(st.lists(nested, min_size=1, max_size=3))


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"((()))  ", "a", "NP ", "\n", "\xa0", "é", "\\", "\x1c"]), max_size=14))
def test_quick_path_agrees_with_the_parser(pieces):
    text = "(" + "".join(pieces) + ")"
    quick = quick_tree(text)
    assert quick is None or quick == Tree(text)


@given(
    st.lists(
        random_trees(["S", "NP", ",", "#"], ["a", "10\xa0000", "猫", ",", '"', "*", "#", "0"]), min_size=1
    ),
    st.sampled_from(sorted(LAYOUTS)),
)
def test_write_then_read(written, layout):
    text = "".join(map(LAYOUTS[layout], written))
    corpus = read(text)
    assert (trees(corpus), corpus.skipped) == (written, [])
    assert str(quick_tree(LAYOUTS[layout](written[0]))) == written[0]


@settings(max_examples=200)
@given(random_trees(["S", "S", "ID", "CODE", "CODING-IP", "METADATA"], ["a", "b c", "\\ ", "CODE"]))
def test_quick_metadata_agrees_with_the_walk(text):
    assert split_metadata(Tree(text)) == split_nodes(Tree(text).nodes())


FAULTS = {
    "cut short": lambda text: text[: text.index("(VP")].rstrip() + text[len(text.rstrip()) :],
    "stray closing": lambda text: text.replace("b)", "b)))", 1),
    "one closing too many": lambda text: text.replace("b)", "b))", 1),
    "stray opening": lambda text: text.replace("(NP", "((NP", 1),
}


@pytest.mark.parametrize("root", ["(ROOT {})", "( {})", "{}"])
@pytest.mark.parametrize("layout", ["a line each", "indented", "flush left", "closed on lines of their own"])
def test_a_broken_tree_costs_only_itself(root, layout):
    sound = [root.format(f"(S (NP (N b) (N w{number})) (VP (V c)) (. .))") for number in range(6)]
    for first in FAULTS.values():
        for second in FAULTS.values():
            texts = [LAYOUTS[layout](tree) for tree in sound]
            texts[0], texts[3] = first(texts[0]), second(texts[3])
            corpus = read("".join(texts))
            assert trees(corpus) == [str(Tree(sound[at])) for at in (1, 2, 4, 5)]
            assert [skipped.line for skipped in corpus.skipped] == [1, "".join(texts[:3]).count("\n") + 1]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("(())", "failed parse"),
        ("(TOP )", "failed parse"),
        (")", "stray closing"),
        ("(", "unbalanced"),
        ("SENTENCE_SKIPPED_OR_UNPARSABLE", "outside a tree"),
        ("S (N a) (V b))", "outside a tree"),
        ("\n  (V b))", "unbalanced"),
    ],
)
def test_debris_between_trees_is_listed(line, reason):
    corpus = read(f"(S (N a))\n{line}\n(S (N b))\n")
    assert trees(corpus) == ["(S (N a))", "(S (N b))"]
    [skipped] = corpus.skipped
    assert (skipped.file, skipped.line) == ("corpus", 2 + line.count("\n"))
    assert reason in skipped.reason


def test_a_broken_tree_among_several_on_a_line():
    corpus = read("(ROOT (N a)) (ROOT (N b) (ROOT (N c))")
    assert (trees(corpus), len(corpus.skipped)) == (["(ROOT (N a))", "(ROOT (N c))"], 1)


def test_sentences_above_their_trees_do_not_make_a_file_broken():
    corpus = read("a\n(S (N a))\nb\n(S (N b))\nc\n(S (N c)\nd\n(S (N d))\n")
    assert trees(corpus) == ["(S (N a))", "(S (N b))", "(S (N d))"]
    assert [skipped.line for skipped in corpus.skipped] == [1, 3, 5, 6, 7]


def test_a_mostly_broken_file_is_refused():
    with pytest.raises(InputError, match=r"corpus, line 2: unbalanced.*Most of the file.*another format"):
        read("(S (N a))\n(S (N b)\n(S (N c)\n")


@pytest.mark.parametrize(
    ("written", "tree"),
    [
        ("( (N a) (V b))", "(ROOT (N a) (V b))"),
        ("(S (N (a))(V (b)))", "(S (N a) (V b))"),
        (r"(S (P \() (N a))", "(S (P -LRB-) (N a))"),
        (r"(S (P :\)) (N a))", "(S (P :-RRB-) (N a))"),
        (r"(S (SYM \) (N a))", r"(S (SYM \ ) (N a))"),
        ("(S (P () (N a) (P )))", "(S (P -LRB-) (N a) (P -RRB-))"),
        ('(S ($( ") (N a))', '(S ($-LRB- ") (N a))'),
        ("(S (VP (V 0=is) (A 2=it)) (N 1=so))", "(ROOT (S (VP (V is)) (N so) (A it)))"),
        ("*x* A notice *x*\n<S ID=1>\n(S (N a))\n</S>\n%% the end", "(S (N a))"),
        ("(S (N a) (V\nb) (N c))", "(S (N a) (V b) (N c))"),
        ("(S\n\xa0\xa0(N a\xa0b)\xa0(N \xa0))", "(S (N a\xa0b) (N \xa0))"),
        ("(S (N a))\n\nroot(ROOT-0, a-1)\nnmod:of(a-1, b-2')", "(S (N a))"),
    ],
)
def test_dialects(written, tree):
    corpus = read(f"(X (Y z))\n{written}\n(X (Y z))")
    assert (trees(corpus), corpus.skipped) == (["(X (Y z))", tree, "(X (Y z))"], [])


def test_comments_name_documents_and_labels():
    corpus = read("# newdoc id = d\n# genre = news\n# sent_id = 1\n(S (N a))\n# sent_id = 2\n(S (N b))")
    assert [(s.id, s.document, s.metadata["genre"]) for s in corpus.sentences] == [
        ("1", "d", "news"),
        ("2", "d", "news"),
    ]


def test_historical_bookkeeping_becomes_metadata():
    corpus = read(
        "( (CODE <P_1>))\n\n"
        "( (METADATA (AUTHOR (NAME Ann) (BORN 1500)) (LETTER 7))\n"
        "  (IP (NP (CODE {COM:torn})) (N owl) (CODE <P_2>)) (ID ANN,1.1))\n\n"
        "( (CODE (CODE <heading>) (NP (N lark))))\n"
    )
    assert trees(corpus) == ["(ROOT (IP (N owl)))", "(ROOT (NP (N lark)))"]
    first, second = corpus.sentences
    assert first.metadata == {
        **{"AUTHOR.NAME": "Ann", "AUTHOR.BORN": "1500", "LETTER": "7"},
        **{"CODE": "{COM:torn} <P_2>", "ID": "ANN,1.1"},
    }
    assert (first.id, first.line, first.document, second.document) == ("ANN,1.1", 3, "ANN", "ANN")
    assert (corpus.skipped, corpus.markup) == ([], 1)


def test_corpussearch_node_numbers_are_dropped():
    corpus = read("/~*\nowls nap\n*~/\n(0  (1 IP (2 N owls)\n   (4 V nap))\n  (6 ID A,1))\n")
    assert (trees(corpus), corpus.sentences[0].id) == (["(ROOT (IP (N owls) (V nap)))"], "A,1")


def wide(children):
    return "(S" + " (N a)" * children + ")"


def deep(levels):
    return "(S " * levels + "a" + ")" * levels


@pytest.mark.parametrize("template", ["{}\n", 'label,tree\nx,"{}"\n', '{{"tree": "{}"}}', "1 |BT| {} |ET|"])
def test_large_trees_are_read(template):
    for tree in (wide(1000), deep(2000), "(S" + f" {wide(3000)}" * 9 + ")"):
        assert trees(read(template.format(tree))) == [tree]


def test_trees_past_a_limit_are_named():
    too_many = "(S" + f" {wide(5000)}" * 11 + ")"
    large = [wide(limits.MAX_CHILDREN + 1), deep(limits.MAX_DEPTH + 1), too_many]
    corpus = read("\n".join([wide(1)] * 3 + large))
    assert [skipped.reason for skipped in corpus.skipped] == [
        "the tree has 10,001 children under one node, above the limit of 10,000",
        "the tree has 10,001 levels, above the limit of 10,000",
        "the tree has 110,012 nodes, above the limit of 100,000",
    ]
