"""Dependencies as parsers and their wrappers write them."""

import json
from itertools import permutations

import pytest

import tkcore
from tests.formats.samples import read, workbook
from tkcore.common.errors import InputError
from tkcore.formats.files.sources import Upload

TREE = "(ROOT (S (NP (JJ Old) (NNS wrens)) (VP (VBP sing))))"
WRENS = (("Old", "wrens", "sing"), (2, 3, 0))
ROOKS = (("Rooks", "caw"), (2, 0))


def parses(corpus):
    assert corpus.skipped == []
    return [(each.dependencies.forms, each.dependencies.heads) for each in corpus.sentences]


def conllu(heads, relations="___", comment=""):
    rows = enumerate(zip(WRENS[0], heads, relations, strict=True), 1)
    return comment + "".join(f"{n}\t{w}\t_\tNOUN\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, h, r) in rows) + "\n"


@pytest.mark.parametrize("heads", ["012", "000", "___"])
def test_a_tree_in_a_comment_is_the_only_one_of_an_unparsed_sentence(heads):
    file = Upload("a", conllu(heads, comment=f"# constituency = {TREE}\n").encode())
    assert list(map(str, tkcore.read(file).trees)) == [TREE]
    with pytest.raises(InputError, match="no trees called"):
        tkcore.read(file, tree="dependency")


def test_a_tree_in_a_comment_stands_beside_real_heads():
    file = Upload("a", conllu("230", "abc", f"# constituency = {TREE}\n").encode())
    assert str(tkcore.read(file, tree="constituency").trees[0]) == TREE
    assert str(tkcore.read(file, tree="dependency", view="loct").trees[0]) == "(sing (wrens Old))"


def test_dummy_heads_are_told_from_unlabelled_parses():
    with pytest.raises(InputError, match="not parsed"):
        read(conllu("012") * 2)
    assert len(parses(read(conllu("012") + conllu("230")))) == 2


@pytest.mark.parametrize("space", ["\n", "\n\n", " ", "\t", "\\n"])
def test_a_white_space_token_is_dropped(space):
    sentence = (
        f"1\tRooks\trook\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\t{space}\t{space}\tSPACE\t_SP\t_\t3\tdep\t_\t_\n"
        "3\tcaw\tcaw\tVERB\tVBP\t_\t0\tROOT\t_\t_\n\n"
    )
    corpus = read(sentence * 2)
    assert parses(corpus) == [ROOKS, ROOKS]
    assert corpus.sentences[1].line == sentence.count("\n") + 1
    assert "white space" in corpus.warnings[0]


def test_only_a_root_may_head_itself():
    corpus = read(conllu("233", ["a", "b", "ROOT"]) * 2 + conllu("233", "abc"))
    assert [each.dependencies.heads for each in corpus.sentences] == [WRENS[1]] * 2
    assert "heads itself" in corpus.warnings[0]
    assert "cycle" in corpus.skipped[0].reason


def test_conllu_plus_may_declare_its_columns_in_any_order():
    names = ("ID", "FORM", "HEAD", "DEPREL")
    rows = [("1-2", "#tag", "_", "_"), ("1", "#", "2", "dep"), ("2", "tag", "0", "root")]
    for order in [*permutations(range(4)), (3, 1, 2)]:
        lines = ["\t".join(row[at] for at in order) + "\n" for row in rows[0 not in order :]]
        sentence = "# sent_id = s\n" + "".join(lines) + "\n"
        text = f"# global.columns = {' '.join(names[at] for at in order)}\n" + sentence * 2
        assert parses(read(text)) == [(("#", "tag"), (2, 0))] * 2
    with pytest.raises(InputError, match="line 10: other columns"):
        read(text + "# global.columns = ID FORM HEAD\n")


@pytest.mark.parametrize(
    "text",
    [
        "sentence_id,token_id,token,head_token_id,dep_rel 1,1-2,Oldwrens,NA,NA 1,1,Old,2,a 1,2,wrens,3,b "
        "1,3,sing,0,root 2,1,Rooks,2,b 2,2,caw,0,root",
        "token_id,token,head_token_id,dep_rel 1,1,Old,2,a 2,2,wrens,3,b 3,3,sing,3,ROOT 4,1,Rooks,2,b "
        "5,2,caw,2,ROOT",
        "i,text,head_i,dep_ 0,Old,1,a 1,wrens,2,b 2,sing,2,ROOT 3,Rooks,4,b 4,caw,4,ROOT",
        "text,head,dep Old,1,a wrens,2,b sing,2,ROOT Rooks,4,b caw,4,ROOT",
        "Birds Word;Head Old;2.0 wrens;3.0 sing;0.0 ; Rooks;2.0 caw;0.0",
        "sent,word,head 1,Old,2 ,wrens,3 ,sing,0 2,Rooks,2 ,caw,0",
    ],
    ids=["UDPipe", "row names", "through the text", "no numbers", "blank rows", "ids written once"],
)
def test_a_table_with_a_word_a_row(text):
    assert parses(read(text.replace(" ", "\n"))) == [WRENS, ROOKS]


ROWS = [
    ["doc_id", "sentence_id", "genre", "token_id", "token", "feats", "head", "offset"],
    *(
        [doc, 1, doc.upper(), n, word, "NA", 4 - 2 * n, n]
        for doc in "pq"
        for n, word in ((1, "head"), (2, "token"))
    ),
]


def test_what_the_words_of_a_sentence_share_is_its_metadata():
    for data in (workbook(a=ROWS), "\n".join(",".join(map(str, row)) for row in ROWS).encode()):
        bank = tkcore.read(Upload("words", data), "genre")
        assert (bank.labels, bank.groups, bank.ids) == (["P", "Q"], ["p", "q"], ["p:1", "q:1"])
        first = read(data).sentences[0]
        assert ("offset" in first.metadata, first.dependencies.features) == (False, ("", ""))


@pytest.mark.parametrize(
    ("row", "reason"),
    [("2,2,caw", "a short row"), ("2,3,caw,0", "word 2 is missing"), ("2,2,caw,caw", "“caw”")],
)
def test_a_broken_row_costs_its_sentence(row, reason):
    corpus = read(f"sid,id,word,head\n1,1,Hush,0\n2,1,Rooks,0\n{row}\n3,1,Hush,0\n")
    [skipped] = corpus.skipped
    assert ([each.id for each in corpus.sentences], skipped.line) == (["1", "3"], 4)
    assert reason in skipped.reason


def test_a_blank_word_and_a_label_that_differs_inside_a_sentence_are_reported():
    corpus = read("sid,word,head,genre\n1,Rooks,2,x\n1,caw,0,X\n2,,2,y\n2,caw,0,y\n")
    assert [each.metadata.get("genre") for each in corpus.sentences] == [None, "y"]
    assert corpus.warnings == [
        "corpus (line 2): “genre” is left out where a sentence's words differ in it.",
        "corpus (line 4): a word that is blank was read as _.",
    ]


def test_rows_with_a_tree_are_not_words():
    for text in (
        "word,head,tree\nup,1,(P a b)\nin,2,(P c d)\n",
        '{"word": "up", "head": 1, "tree": "(P a b)"}',
    ):
        assert str(read(text).sentences[0].trees["tree"]) == "(P a b)"


def test_posts_with_a_parent_are_not_words():
    with pytest.raises(InputError, match="raw text"):
        read("id,parent,text\n1,0,Do rooks caw?\n2,1,They do at dusk.\n")


def test_stanza_lists():
    sentences = [
        [{"id": n, "text": word, "head": head} for n, (word, head) in enumerate(zip(*parse, strict=True), 1)]
        for parse in (WRENS, ROOKS)
    ]
    sentences[1].insert(0, {"id": [1, 2], "text": "Rookscaw"})
    for text in (f"// Birds\n{json.dumps(sentences, indent=2)}", "\n".join(map(json.dumps, sentences))):
        assert parses(read(text)) == [WRENS, ROOKS]


def test_spacy_documents():
    spans = [(0, 3, 1), (4, 9, 2), (10, 14, 2), (14, 15, 2), (15, 20, 5), (21, 24, 5)]
    tokens = [
        {"id": n, "start": start, "end": end, "pos": "SPACE" if n == 3 else "X", "head": head}
        | {"dep": "ROOT" if head == n else "dep"}
        for n, (start, end, head) in enumerate(spans)
    ]
    document = {"text": "Old wrens sing\nRooks caw", "ents": [], "tokens": tokens}
    assert parses(read(json.dumps(document))) == [WRENS, ROOKS]
    lines = "\n".join(json.dumps(document | {"label": label}) for label in "xy")
    bank = tkcore.read(Upload("docs", lines.encode()))
    assert (bank.labels, len(set(bank.groups))) == (["x", "x", "y", "y"], 2)
