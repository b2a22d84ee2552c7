"""What stands around and among the words is metadata or a fault, and never a word."""

import json

import pytest

from tests.formats.samples import read, trees, words
from tkcore.common.errors import InputError

WRENS, TOADS, MOLES = "(S (N wrens) (V sing))", "(S (N toads) (V hop))", "(S (N moles) (V dig))"
ROWS = "1\tWrens\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tsing\t_\tVERB\t_\t_\t0\troot\t_\t_\n"


def numbered(template):
    return "\n".join(template.replace("#", str(number)) for number in (1, 2))


@pytest.mark.parametrize(
    ("text", "node"),
    [
        ("(S (N wrens (base wren)) (V sang (base sing)) (P .))", "base wren"),
        ("label,tree\na,(S (N wrens (stem wren)) (V sang (stem sing)))", "stem wren"),
        (numbered(f"( (HEAD (KEY tale.#) (BY anon)) {WRENS})"), "KEY tale.1"),
        (numbered(f"( {WRENS} (REF tale_#))"), "REF tale_1"),
    ],
)
def test_notes_that_would_pass_for_words_are_refused(text, node):
    with pytest.raises(InputError, match=f"cannot be told from their annotation: .*{node}"):
        read(text)


@pytest.mark.parametrize(
    "template",
    [
        f"( (META (N laughter#)) {WRENS})",
        "( (NP (N wren#)) (VP (V sings)))",
        "(S (NP wrens#) (VP eat (NP gnats)))",
        "(sang (wrens# the) (hedge the))",
        "( (S (N wrens#)) (ID TALE,1.#))",
    ],
)
def test_trees_of_a_like_shape_are_read(template):
    assert len(read(numbered(template)).sentences) == 2


@pytest.mark.parametrize("blank", ["(_SP  )", "(SPACE \n  )", "(NP (N \t))"])
def test_an_empty_word_goes_with_its_tag(blank):
    tree = WRENS.replace("(V", f"{blank} (V")
    for corpus in (read(tree), read(json.dumps({"tree": tree}))):
        assert trees(corpus) == [WRENS]
        assert "only white space" in corpus.warnings[0]


def test_a_word_in_brackets_of_its_own_stays():
    assert trees(read("(S (N (wrens )) (V (sing )))\n(S (N toads) (V (hop)))")) == [WRENS, TOADS]


@pytest.mark.parametrize(
    ("value", "places"),
    [
        ({"street": WRENS, "b": TOADS, "c": MOLES}, [(None, "street"), (None, "b"), (None, "c")]),
        ({"trees": {"tree1": WRENS, "tree2": TOADS}}, [(None, "tree1"), (None, "tree2")]),
        ({"x": {"1": WRENS, "2": TOADS}, "y": {"1": MOLES}}, [("x", "1"), ("x", "2"), ("y", "1")]),
        ({"gold": WRENS, "predicted": WRENS}, [(None, None)]),
    ],
)
def test_json_with_trees_by_id(value, places):
    assert [(each.document, each.id) for each in read(json.dumps(value)).sentences] == places


@pytest.mark.parametrize("span", ['"(1, 2)"', '"[1, 2]"', "1-2"])
def test_a_token_of_several_words_is_no_word(span):
    corpus = read(f"id,text,head,deprel\n{span},du,,\n1,de,3,case\n2,le,3,det\n3,pain,0,root\n")
    assert list(map(words, corpus.sentences)) == [words(read("(S de le pain)").sentences[0])]


@pytest.mark.parametrize(
    "text",
    [
        "i,text,head,dep\n0,Wrens,0,\n1,eat,1,\n2,gnats,2,\n",
        "i,text,head\n0,Wrens,0\n1,eat,1\n2,gnats,2\n",
        "id,text,head,deprel\n1,Wrens,0,\n2,eat,1,\n3,gnats,2,\n",
        json.dumps({"tokens": [{"id": at, "text": "hop", "head": at, "dep": ""} for at in range(3)]}),
    ],
)
def test_heads_that_only_fill_their_column_are_refused(text):
    with pytest.raises(InputError, match="not parsed"):
        read(text)


@pytest.mark.parametrize("body", [ROWS, ROWS.replace("\n2", "\n<g/>\n2"), f"{WRENS}\n"])
def test_the_attributes_of_open_elements_are_metadata(body):
    corpus = read(
        f'<doc id="d1" type="song &amp; dance">\n<p type=verse>\n<s id="s1">\n{body}</s>\n</p>\n'
        f"<s>\n{body}</s>\n</doc>\n<text id='d2'>\n<s>\n{body}</s>\n</text>\n"
    )
    assert [
        (each.document, each.id, each.metadata.get("type"), each.metadata.get("p_type"))
        for each in corpus.sentences
    ] == [("d1", "s1", "song & dance", "verse"), ("d1", None, "song & dance", None), ("d2", None, None, None)]


@pytest.mark.parametrize(("columns", "rest"), [("ID FORM", ""), ("ID FORM HEAD DEPREL", "\t_\t_")])
def test_any_comment_may_hold_the_tree(columns, rest):
    sentence = f"# penn = {WRENS}\n# text = wrens sing\n1\twrens{rest}\n2\tsing{rest}\n\n"
    corpus = read(f"# global.columns = {columns}\n{sentence * 2}")
    assert trees(corpus) == [WRENS] * 2


def test_a_comment_that_stands_only_on_first_sentences_is_the_documents():
    comments = [
        "newdoc id = a\n# sent_id = 1\n# hand = P\n# mood = x",
        "sent_id = 2",
        "newdoc id = b",
        "mood = y",
    ]
    corpus = read("".join(f"# {each}\n{ROWS}\n" for each in comments))
    assert [each.metadata.get("hand") for each in corpus.sentences] == ["P", "P", None, None]
    assert [each.metadata.get("mood") for each in corpus.sentences] == ["x", None, None, "y"]
