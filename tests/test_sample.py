"""The sample corpus, data/questions.tsv, is well formed and varied."""

import re
from collections import Counter
from pathlib import Path

import pytest
from nltk import Tree

DATA = Path(__file__).resolve().parents[1] / "data"
COLUMNS = ["id", "class", "question", "constituency", "dependency"]
CLASSES = {"ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM"}
PENN_TAGS = set(
    """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP
    SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : `` '' $ # -LRB- -RRB-""".split()  # noqa: SIM905
)
PENN_PHRASES = set(
    """S SBAR SBARQ SINV SQ ADJP ADVP CONJP FRAG INTJ LST NAC NP NX PP PRN PRT QP RRC UCP
    VP WHADJP WHADVP WHNP WHPP X""".split()  # noqa: SIM905
)
UD_RELATIONS = set(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det
    discourse dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl
    orphan parataxis punct reparandum vocative xcomp acl:relcl aux:pass compound:prt
    det:predet nmod:poss nsubj:pass obl:npmod obl:tmod""".split()  # noqa: SIM905
)


def is_word(node):
    return len(node) == 1 and isinstance(node[0], str)


def inner_nodes(tree):
    """The nodes below the top one that are not (tag word) pairs."""
    return [node for node in tree.subtrees() if node is not tree and not is_word(node)]


@pytest.fixture(scope="module")
def table():
    text = (DATA / "questions.tsv").read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]


@pytest.fixture(scope="module")
def rows(table):
    """One dict a row. Tree.fromstring rejects unbalanced brackets."""
    result = [dict(zip(COLUMNS, fields, strict=True)) for fields in table[1:]]
    for row in result:
        for column in ("constituency", "dependency"):
            row[column] = Tree.fromstring(row[column])
    return result


def test_header_and_fields(table):
    assert table[0] == COLUMNS
    for fields in table[1:]:
        assert len(fields) == len(COLUMNS) and all(fields), fields


def test_size_and_ids(rows):
    assert len(rows) >= 600
    assert [row["id"] for row in rows] == [f"q{n:03d}" for n in range(1, len(rows) + 1)]


def test_six_classes(rows):
    sizes = Counter(row["class"] for row in rows)
    assert set(sizes) == CLASSES
    assert min(sizes.values()) >= 45


def test_note_gives_the_class_sizes(rows):
    note = (DATA / "README.md").read_text(encoding="utf-8")
    for name, size in Counter(row["class"] for row in rows).items():
        assert f"| {name} | {size} |" in note


def test_same_words_in_all_three_columns(rows):
    for row in rows:
        words = row["question"].split(" ")
        assert row["constituency"].leaves() == words, row["id"]
        assert row["dependency"].leaves() == words, row["id"]


def test_tags_are_penn_and_equal_in_both_trees(rows):
    for row in rows:
        tagged = row["constituency"].pos()
        assert tagged == row["dependency"].pos(), row["id"]
        assert {tag for _, tag in tagged} <= PENN_TAGS, row["id"]


def test_phrase_labels_are_penn(rows):
    for row in rows:
        tree = row["constituency"]
        assert tree.label() == "ROOT" and len(tree) == 1, row["id"]
        for node in inner_nodes(tree):
            assert node.label() in PENN_PHRASES, row["id"]
            assert node and all(isinstance(child, Tree) for child in node), row["id"]


def test_relations_are_ud(rows):
    for row in rows:
        tree = row["dependency"]
        assert tree.label() == "root", row["id"]
        assert {node.label() for node in inner_nodes(tree)} <= UD_RELATIONS, row["id"]


def test_each_relation_has_one_head_word(rows):
    for row in rows:
        tree = row["dependency"]
        for node in [tree, *inner_nodes(tree)]:
            assert all(isinstance(child, Tree) for child in node), row["id"]
            assert sum(is_word(child) for child in node) == 1, row["id"]


def test_no_duplicates(rows):
    seen = Counter(re.sub(r"\W", "", row["question"].lower()) for row in rows)
    assert [question for question, count in seen.items() if count > 1] == []


def test_tag_sequences_vary(rows):
    sequences = Counter(tuple(tag for _, tag in row["constituency"].pos()) for row in rows)
    assert len(sequences) >= 0.75 * len(rows)
    assert max(sequences.values()) <= 0.03 * len(rows)


def test_what_opens_questions_of_every_class(rows):
    assert {row["class"] for row in rows if row["question"].startswith("What ")} == CLASSES
