"""Files as other projects and tools write them, each of which could be misread without a sign."""

import json

import pytest

import tkcore
from tests.formats.samples import read, trees, words
from tkcore.common.errors import InputError
from tkcore.formats.files.sources import Upload

OWLS, BATS = "(S (N owls) (V nap))", "(S (N bats) (V fly))"


def tabbed(*rows):
    return "".join((row if row.startswith("#") else row.replace(" ", "\t")) + "\n" for row in rows)


FIRST, SECOND = "1 nap _ VERB _ _ 0 root _ _", "2 now _ ADV _ _ 1 advmod _ _"


def skips(corpus):
    return [(skipped.line, skipped.reason) for skipped in corpus.skipped]


@pytest.mark.parametrize(
    ("written", "tree"),
    [
        ("(NP (L (/SS) (NP 개/NNG) (R )/SS))", "(NP (L -LRB-/SS) (NP 개/NNG) (R -RRB-/SS))"),
        ("(S (N owl(s)) (V nap))", "(S (N owl-LRB-s-RRB-) (V nap))"),
        ("(S(N(owls))(V(nap)))", OWLS),
        ("(S (N owls) (V(nap)))", OWLS),
        ("(S (CD 5) (NN\n%))", "(S (CD 5) (NN %))"),
        (r"(S\n  (N owls)\n  (V nap))", OWLS),
        (r"(n (n\n (A old)) (n owl))", r"(n (n\n (A old)) (n owl))"),
        ("\u202b(S (N بومة)\u200f (V تنام))\u202c", "(S (N بومة) (V تنام))"),
    ],
)
def test_bracket_dialects(written, tree):
    corpus = read(f"{written}\n{BATS}\n")
    assert (trees(corpus), corpus.skipped) == ([tree, BATS], [])


def test_switchboard_speaker_codes_are_not_sentences():
    corpus = read(f"( (CODE (SYM SpeakerB7) (. .) ))\n( {OWLS} )\n")
    assert (trees(corpus), skips(corpus), corpus.markup) == ([f"(ROOT {OWLS})"], [], 1)


def test_a_comment_among_the_rows_does_not_cut_the_sentence():
    corpus = read(tabbed(FIRST, "# note = checked", SECOND, "# note = next", FIRST))
    assert [words(sentence) for sentence in corpus.sentences] == [["nap", "now"], ["nap"]]
    assert not corpus.skipped


def test_a_sentence_that_has_only_comments_is_listed_and_lends_none():
    whole = tabbed("# sent_id = b", FIRST, "", "# sent_id = c", FIRST, "")
    corpus = read(tabbed("# sent_id = a", "# label = lost", "") + whole + "# sent_id = d\n")
    assert [sentence.metadata for sentence in corpus.sentences] == [{"sent_id": "b"}, {"sent_id": "c"}]
    assert skips(corpus) == [(1, "the sentence has no words"), (10, "the sentence has no words")]


def test_withheld_words_are_warned_of():
    assert "withholds" in read(tabbed(FIRST.replace("nap", "_"), SECOND.replace("now", "_"))).warnings[0]


def roles(text):
    return tkcore.read(Upload("roles", text.encode()), task="roles")


def test_universal_propositions_2():
    text = "# global.columns = ID FORM UPOS HEAD DEPREL UP:PRED UP:ARGHEADS UP:ARGSPANS\n"
    for arguments in ("A0:1|A1:3", "A0:9", "A0", "_"):
        verb = f"2 eat VERB 0 root eat.01 {arguments} _"
        text += tabbed("1 owls NOUN 2 nsubj _ _ _", verb, "3 mice NOUN 2 obj _ _ _", "")
    bank = roles(text)
    assert bank.labels == ["ARG0", "ARG1"]
    assert "(ARG (NOUN mice))" in str(bank.trees[1])
    assert sorted(skipped.line for skipped in bank.skipped) == [6, 11]


def test_conll_2009_role_names_of_other_languages():
    text = tabbed("1 gatos _ _ n n _ _ 2 2 suj suj _ _ {}", "2 comen _ _ v v _ _ 0 0 top top Y comer.a2 _")
    assert roles(text.format("arg0-agt")).labels == ["ARG0"]
    with pytest.raises(InputError, match="unless adjuncts are asked for"):
        roles(text.format("ACT"))


def test_noparse_is_a_failed_parse():
    rows = ["d 0 0 owls NNS (TOP(S(NP*) -", "d 0 1 nap VBP (VP*))) -", ""]
    corpus = read(tabbed(*rows, "d 0 0 oh XX (TOP(NOPARSE* -", "d 0 1 no XX *)) -"))
    assert (len(corpus.sentences), [line for line, _ in skips(corpus)]) == (1, [4])


def test_a_hashtag_in_negra_is_a_word():
    corpus = read("#BOS 1\n#2020 XY -- -- 500\nja ITJ -- -- 500\n#500 S -- -- 0\n#EOS 1\n")
    assert trees(corpus) == ["(ROOT (S (XY #2020) (ITJ ja)))"]


def test_dependencies_in_tiger_xml_are_not_read_as_flat_trees():
    terminals = '<t id="1" word="owls"/><t id="2" word="nap"><edge idref="1" label="subj"/></t>'
    with pytest.raises(InputError, match="word to word"):
        read(f"<corpus><s><graph><terminals>{terminals}</terminals></graph></s></corpus>")


@pytest.mark.parametrize(
    "text",
    [
        f"label\ttree\na\t{OWLS} {BATS}\nb\t{OWLS}\n",
        json.dumps([{"label": "a", "trees": [OWLS, BATS]}, {"label": "b", "trees": [OWLS]}]),
    ],
)
def test_a_row_of_several_trees_is_a_document(text):
    corpus = read(text)
    assert trees(corpus) == [OWLS, BATS, OWLS]
    found = [(sentence.metadata["label"], sentence.document) for sentence in corpus.sentences]
    assert found == [("a", "corpus, row 1"), ("a", "corpus, row 1"), ("b", "corpus, row 2")]


def test_a_failed_parse_in_the_first_row_is_no_header():
    corpus = read(f"a\tFAILED\nb\t{OWLS}\nc\t{BATS}\n")
    assert [sentence.metadata for sentence in corpus.sentences] == [{"label": "b"}, {"label": "c"}]
    assert [line for line, _ in skips(corpus)] == [1]


def test_json_as_pandas_writes_it():
    rows = [[1.0, OWLS], [float("nan"), BATS]]
    corpus = read(json.dumps({"columns": ["label", "tree"], "index": [0, 1], "data": rows}))
    assert [sentence.metadata for sentence in corpus.sentences] == [{"label": "1"}, {}]


@pytest.mark.parametrize(
    ("labels", "doubted"),
    [
        *((pair, True) for pair in (("+1", "1.0"), ("News", "news"), ("a", "NA"))),
        *((pair, False) for pair in (("+1", "-1"), ("2011-04", "2011-05"))),
    ],
)
def test_doubtful_class_names_are_kept_and_warned_of(labels, doubted):
    text = "label\ttree\n" + "".join(f"{label}\t{OWLS}\n" for label in labels)
    bank = tkcore.read(Upload("corpus", text.encode()))
    assert (bank.labels, bool(bank.warnings)) == (list(labels), doubted)


def test_utf8_read_as_another_encoding_is_warned_of():
    assert "looks like UTF-8" in read("(S (N сова))".encode(), encoding="cp1251").warnings[0]
    assert not read("(S (N сова))".encode("cp1251"), encoding="cp1251").warnings
