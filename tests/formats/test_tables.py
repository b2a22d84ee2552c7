import copy
import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.samples import LABELLED, RELATIONS, TREES, read, trees, workbook
from tkcore.common.errors import InputError
from tkcore.formats.brackets.svmlight import parse_example
from tkcore.formats.files.sources import Upload
from tkcore.formats.tables.plain_table import read_table
from tkcore.trees.sentence import Relation, Span
from tkcore.trees.tree import Tree

A, B = TREES


def labelled(corpus, column="label"):
    return list(zip((sentence.metadata[column] for sentence in corpus.sentences), trees(corpus), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        f"label;tree\na;{A}\nb;{B}\n",
        f"label,tree\na,{A}\nb,{B}\n",
        f"tree|label\n{A}|a\n{B}|b\n",
        f"a\t{A}\nb\t{B}\n",
        f"a {A}\nb {B}\n",
        json.dumps({"a": [A], "b": [B]}),
        json.dumps({"label": ["a", "b"], "tree": TREES}),
        json.dumps({"label": {"0": "a", "1": "b"}, "tree": {"0": A, "1": B}}),
        json.dumps({"s1": {"label": "a", "tree": A}, "s2": {"label": "b", "tree": B}}),
        f"sep=;\nlabel;tree\na;{A}\nb;{B}\n",
        f'Birds (a pilot), May\n\n label , tree \n,\na, "{A}"\n\nlabel,tree\nb, "{B}"\n',
        f"Birds\t\t\nlabel\ttree\t\na\t{A}\t\nb\t{B}\t\n",
        f'"label","tree"\n"1","a","{A}"\n"2","b","{B}"\n',
        f'label\ttext\ttree\na\t"Hush\t{A}\nb\tshe said"\t{B}\n',
        'label,tree\na,"' + A.replace(" (", "\n(") + f'"\nb,"{B}"\n',
        f'{{"data": [{{"label": "a", "tree": "{A}"}}, {{"label": ["b"], "tree": "{B}"}}]}}',
    ],
)
def test_untidy_tables(text):
    corpus = read(text)
    assert (labelled(corpus), corpus.skipped) == (LABELLED, [])


@given(st.lists(st.text('ab ,;\t"\n()é', max_size=8), min_size=2, max_size=5), st.sampled_from(",;\t"))
def test_cells_agree_with_the_csv_module(remarks, separator):
    text = io.StringIO()
    rows = [["remark", "tree", "label"], *([f"x{remark}", B, "b"] for remark in remarks)]
    csv.writer(text, delimiter=separator).writerows(rows)
    corpus = read(text.getvalue())
    assert labelled(corpus, "remark") == [(f"x{remark}".strip(), B) for remark in remarks]


def test_flat_trees_and_numbered_rows_are_still_a_table():
    assert labelled(read("a\t(S x y)\nb\t(S z)\n")) == [("a", "(S x y)"), ("b", "(S z)")]
    rows = "".join(f"{n}\tx\tx\tx\tx\tx\t0\tx\t{A}\n" for n in (1, 2))
    assert trees(read(rows)) == [A, A]


def test_ids_documents_and_several_trees():
    corpus = read(f"Sent_ID\tDoc ID\tother\tParse\tnote\n7\td\t(X (Y z))\t{A}\t(sic)\n8\td\t(X (Y\t{B}\t\n")
    first, second = corpus.sentences
    assert (first.id, first.document, first.metadata["note"]) == ("7", "d", "(sic)")
    assert (list(first.trees), list(second.trees)) == (["Parse", "other"], ["Parse"])
    assert "line 3" in corpus.warnings[0]


def test_broken_rows_are_listed():
    corpus = read(f"label\ttree\nc\t\na\t{A}\nd\nb\t{B}\ne\t(S (N a)\na\t{A}\n")
    assert labelled(corpus) == [*LABELLED, LABELLED[0]]
    assert [(skipped.line, skipped.reason[:11]) for skipped in corpus.skipped] == [
        (2, "the tree is"),
        (4, "a short row"),
        (6, "unbalanced "),
    ]


def test_a_row_cut_inside_its_quotes_costs_only_itself():
    corpus = read(f'label,tree\nc,"(S (N a\na,"{A}"\nb,"{B}"\n')
    assert (labelled(corpus), [skipped.line for skipped in corpus.skipped]) == (LABELLED, [2])


def test_workbooks():
    corpus = read(
        workbook(notes=[["Read me"]], data=[["Birds"], [], ["Year", "tree"], [1850.0, A], [1900, B]])
    )
    assert labelled(corpus, "Year") == [("1850", A), ("1900", B)]
    assert [sentence.line for sentence in corpus.sentences] == [4, 5]
    assert labelled(read(workbook(a=[["tree"], [A]], b=[["tree"], [B]])), "sheet") == LABELLED


def test_a_broken_json_record_costs_only_itself():
    first, second = (json.dumps({"about": {"label": label}, "tree": tree}) for label, tree in LABELLED)
    for text in (f"{first}\n{first[:-9]}\n{second}\n", f"[{first},\n{first[:-9]},\n{second}]"):
        corpus = read(text)
        assert (labelled(corpus, "about.label"), [skipped.line for skipped in corpus.skipped]) == (
            LABELLED,
            [2],
        )


def test_relations_and_their_spans():
    relation = Relation("Agent(e1,e2)", Span("BEING", 0, 1), Span("", 1, 3))
    outside = copy.deepcopy(RELATIONS[0]) | {"obj_end": 3}
    other_style = {key: value for key, value in RELATIONS[0].items() if not key.startswith(("subj", "obj"))}
    other_style |= {"h": {"pos": [0, 1], "type": "BEING"}, "t": {"pos": [1, 3]}}
    corpus = read("[\n" + ",\n".join(map(json.dumps, [RELATIONS[0], outside, other_style])) + "]")
    assert [sentence.relation for sentence in corpus.sentences] == [relation, relation]
    [skipped] = corpus.skipped
    assert skipped.line == 3
    assert "outside its sentence" in skipped.reason


def test_svmlight_examples_hold_trees_and_vectors():
    line = f"+1 qid:3 |BT| {A} |BT| |BT| (P (# #)) |ET| 1:.5 7:2 |BV| 1:3 |EV| # a remark"
    assert parse_example(line) == ("+1", [Tree(A), None, Tree("(P (# #))")], {"1": 0.5, "7": 2, "2:1": 3})
    [sentence] = read(line).sentences
    assert (list(sentence.trees), sentence.metadata["label"]) == (["tree", "tree3"], "+1")
    for broken in (f"1 |BT| {A}", f"1 |BT| {A} |ET| 1:nan", "1 |BT| (S (N a) |ET|"):
        with pytest.raises(InputError):
            parse_example(broken)


def test_kelp_examples_hold_trees_vectors_and_text():
    [sentence] = read(f"a |BS:q| Why ? |ES| |BT:x| {A} |ET| |BDV:d| 1,2 |EDV| |BT:y| {B} |ET|").sentences
    assert sentence.trees == {"x": Tree(A), "y": Tree(B)}
    assert (sentence.vector, sentence.metadata) == ({"d:1": 1, "d:2": 2}, {"q": "Why ?", "label": "a"})


def test_a_table_without_trees():
    rows = [{"id": "s1", "genre": "news"}, {"id": "s2", "genre": "law, old"}]
    for data in (b"Genres\n\nid;genre\ns1;news\ns2;law, old\n", json.dumps(rows).encode()):
        assert [record.cells for record in read_table(Upload("t", data))[0]] == rows
    with pytest.raises(InputError, match="t, line 3: a short row"):
        read_table(Upload("t", b"id,genre\ns1,news\ns2\ns3,law\n"))
