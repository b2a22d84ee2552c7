"""Words and labels that look like structure or bookkeeping."""

import pytest

from tests.formats.samples import TREES, read, trees
from tkcore.common.errors import InputError

PLAIN = "(S (N a) (V b))"
LAYOUTS = ["{0}\n{1}\n{0}\n", "label\ttree\nx\t{0}\ny\t{1}\nx\t{0}\n"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "words",
    [
        *(["(020)7946"], ["g(h(y))"], ["(re)make(s)"], ["wren(s)"], ["print()"]),
        *(["left(over", "right)side"], ["lone)ly"], [":-)"], [";-(", ":-)"]),
    ],
)
def test_brackets_inside_a_word_stay_in_it(layout, words):
    template = "(S " + " ".join("(NN {})" for _ in words) + " (V b))"
    named = [word.replace("(", "-LRB-").replace(")", "-RRB-") for word in words]
    corpus = read(layout.format(PLAIN, template.format(*words)))
    assert (trees(corpus), corpus.skipped) == ([PLAIN, template.format(*named), PLAIN], [])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_tree_that_balances_by_chance_is_skipped(layout):
    corpus = read(layout.format(PLAIN, "(S (NP (NN left(over) (NN x)) (LS 1)) (V b))"))
    assert trees(corpus) == [PLAIN, PLAIN]
    assert "left(over" in corpus.skipped[0].reason


@pytest.mark.parametrize("layout", [*LAYOUTS, "x |BT:t| {0} |ET|\ny |BT:t| {1} |ET|\n"])
@pytest.mark.parametrize(
    ("written", "leaves"),
    [
        ('(Call (Str ("good day")))', ['"good\xa0day"']),
        ("(Call (Str 'see f(x) below'))", ["'see\xa0f-LRB-x-RRB-\xa0below'"]),
        ('(S (" ") (N a) (" "))', ['"', "a", '"']),
        ('(S (UH "Good) (NN day"))', ['"Good', 'day"']),
        ("(S (POS 's) ('' ''))", ["'s", "''"]),
    ],
)
def test_a_quoted_string_is_one_leaf(layout, written, leaves):
    [tree] = read(layout.format(PLAIN, written)).sentences[1].trees.values()
    assert tree.leaves() == leaves


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "tree",
    [
        "(Let (ID n) (INT 3))",
        "(Let (INT 3) (ID n2))",
        "(ROOT (Expr (INT 3)) (ID n))",
        "(Para (CODE ls) (W a))",
    ],
)
def test_id_and_code_are_categories_under_a_labelled_root(layout, tree):
    corpus = read(layout.format(PLAIN, tree))
    assert (trees(corpus)[1], corpus.sentences[1].id) == (tree, None)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("written", "id"),
    [
        (f"( {PLAIN} (ID one))", "one"),
        (f"(ROOT {PLAIN} (ID s1))", "s1"),
        ("(S (N a) (V b) (ID A,1.2))", "A,1.2"),
    ],
)
def test_a_sentence_id_is_still_metadata(layout, written, id):
    corpus = read(layout.format(PLAIN, written))
    assert (corpus.sentences[1].id, corpus.sentences[1].trees["tree"].leaves()) == (id, ["a", "b"])


def corenlp(name, *parses):
    spread = [parse.replace(" (VP", "\n  (VP") for parse in parses]
    return f"Document: ID={name} (2 sentences, 9 tokens)\n" + "".join(
        f"\nSentence #{number} (3 tokens, sentiment: Neutral):\n(Words) here\n\nTokens:\n[Text=( Lemma=(]\n\n"
        f"{parse}\n\nDependency Parse (basic):\nroot(ROOT-0, hums-2)\n"
        for number, parse in enumerate(spread, 1)
    )


def test_corenlp_text_output():
    corpus = read(corenlp("a", f"Constituency parse: \n{TREES[0]}", "") + corenlp("b", TREES[1]))
    assert trees(corpus) == TREES
    assert [(each.document, each.metadata["sentiment"]) for each in corpus.sentences] == [
        ("a", "Neutral"),
        ("b", "Neutral"),
    ]
    assert [skipped.line for skipped in corpus.skipped] == [16]
    with pytest.raises(InputError, match="CoreNLP's text output without constituency trees"):
        read(corenlp("a", ""))
