import gzip
import io
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tkcore
from tests.strategies import annotated_sentences, odd_trees
from tkcore import InputError, Tree, Treebank
from tkcore.common.errors import Skipped
from tkcore.formats.corpus import read_corpus
from tkcore.formats.files.sources import Upload
from tkcore.formats.tables.label_table import LabelTable
from tkcore.labels.classes import ClassEdits
from tkcore.labels.filters import Filter
from tkcore.reading.builder import sentences_bank
from tkcore.reading.options import ReadOptions
from tkcore.studies.storage.archive import encode, open_archive, write_archive
from tkcore.studies.storage.treebank import dump_treebank, load_treebank
from tkcore.studies.storage.trees import checked_trees
from tkcore.tasks.options import TaskOptions, Variant
from tkcore.trees.context import Context
from tkcore.trees.sentence import Dependencies, Frame, Relation, Sentence, Span
from tkcore.trees.tree_sources import TreeSource
from tkcore.views.replacements import Replacement, ReplacementTable
from tkcore.views.view import View

EVERY_ANNOTATION = Sentence(
    "a/b.txt",
    3,
    "s1",
    "d1",
    {"AUTHOR": "Þ:F", "text": "two\nlines"},
    {"tree": Tree("(S (A a))")},
    Dependencies(
        ("a", "b"), ("", "b"), ("X", "Y"), ("x", ""), ("", "Case=Nom"), (2, 0), ("dep", "root"), ("", "A=b")
    ),
    {"f": 0.5},
    (Frame("see", (1,), (Span("ARG0", 0, 1),)),),
    Relation("of", Span("", 0, 1), Span("CITY", 1, 2)),
)
EVERY_OPTION = ReadOptions(
    label="AUTHOR.2",
    document="AUTHOR.1",
    where=(Filter("year", ("1",), 1.0, 2.0),),
    source_names=("first",),
    view=View(
        "none",
        True,
        False,
        "lct",
        "native",
        ("Case",),
        False,
        False,
        False,
        True,
        ("Penn",),
        ("of",),
        "*",
        True,
        True,
        coarse_tags=True,
        endings=("eth",),
        replacements=ReplacementTable("mine.csv", (Replacement("tag", "/N(S)/", "N", 2),)),
    ),
    task="variants",
    task_options=TaskOptions(True, True, True, (Variant("a", "A=x"), Variant("b", "B=x")), True),
    classes=ClassEdits((1.0,), None, {"a": "b"}, ("b",), ("c",), True, True),
    label_table=LabelTable("t.csv", {"hand": {"s1": "A"}}, "sentence", ("odd",)),
    max_per_document=5,
    encoding="utf-16",
    format="brackets",
    text_column="text",
    parse="model",
    sources=(TreeSource("first", "grct"),),
    separators={"AUTHOR": ":"},
    labelled_nodes="root",
    labelled=False,
)


def test_the_example_sets_every_field_so_that_a_new_one_cannot_go_unstored():
    bare = Sentence("", 0)
    assert all(getattr(EVERY_ANNOTATION, f.name) != getattr(bare, f.name) for f in fields(bare) if f.compare)


def round_trip(bank):
    file = io.BytesIO()
    write_archive(file, dump_treebank(bank, "bank/"))
    with open_archive(file.getvalue()) as archive:
        return load_treebank(archive, "bank/")


def plain(bank):
    contexts = [
        each._replace(word_nodes=None if each.word_nodes is None else list(each.word_nodes))
        for each in bank.contexts
    ]
    return replace(bank, contexts=contexts)


def test_every_field_comes_back():
    words = ("Þú", "sást", "(", "\udce9")
    bank = Treebank(
        trees=[Tree("(S (A a) (B b))"), Tree("(X)")],
        labels=["=1+1", "two\nlines"],
        groups=["d1", "d2"],
        ids=["1", "2"],
        contexts=[
            Context("a/b.txt", 3, words, np.array([2, -1, 4, -1]), (2, 0, 2, 2), ("a", "b", "c", "d")),
            Context("a/b.txt", 3, words, None, marks=(Span("ARG", 0, 2),), marked_nodes=(0,)),
        ],
        sentence_rows=[0, 0],
        sentences=[EVERY_ANNOTATION],
        markup=3,
        sampled_from=7,
        units=["u", "u"],
        other_trees=[(None,), (Tree("(T t)"),)],
        vectors=[{"voice=active": 0.1}, {}],
        source_names=("first", "second"),
        kind="dependency",
        has_words=False,
        background="none",
        options=EVERY_OPTION,
        skipped=[Skipped("a/b.txt", 9, "cut short")],
        warnings=["careful"],
    )
    defaults = Treebank([], None, None, [], [], [], [])
    assert all(
        getattr(bank, item.name) != getattr(defaults, item.name) for item in fields(bank) if item.compare
    )
    assert plain(round_trip(bank)) == plain(bank)


@pytest.mark.parametrize("options", [{}, {"view": "grammar"}, {"tree": ["constituency", "dependency"]}])
def test_the_sample_comes_back(options):
    bank = tkcore.read(tkcore.SAMPLE, **options)
    assert plain(round_trip(bank)) == plain(bank)


@given(st.lists(annotated_sentences(), min_size=1, max_size=4))
def test_any_sentences_come_back(sentences):
    bank = replace(Treebank.of_trees([Tree("(a b)")] * len(sentences), "file"), sentences=sentences)
    assert list(round_trip(bank).sentences) == sentences


def test_nothing_is_stored_of_the_sentences_that_were_filtered_out():
    table = (
        "tree\tlabel\twriter\n(S (N owls))\ta\topen\n(S (N bats))\tb\topen\n(HIDDEN (N hidden))\ta\thidden\n"
    )
    corpus = read_corpus(Upload("t.tsv", table.encode()))
    read = tkcore.read(corpus, where={"writer": "open"})
    for bank in (read, sentences_bank(corpus, read.options.sources[0], read.options.where)):
        members = dump_treebank(bank, "")
        stored = b"".join(gzip.decompress(data) for name, data in members.items() if name.endswith(".gz"))
        assert b"owls" in stored
        assert b"hidden" not in stored.lower()
        assert len(round_trip(bank).sentences) == 2


@pytest.mark.parametrize(
    ("name", "numbers", "cause"),
    [
        ("nodes-depth", [0, 2, 2], "not well formed"),
        ("nodes-depth", [1, 1, 2], "not well formed"),
        ("nodes-label", [0, 1, 9], "does not fit"),
        ("nodes-size", [4], "does not fit"),
        ("words-size", [1, 1], "does not fit"),
        ("words-heads", [2, 1], "heads do not agree"),
        ("words-heads", [3, 0], "heads do not agree"),
    ],
)
def test_arrays_are_checked_before_they_are_trusted(name, numbers, cause):
    bank = replace(Treebank.of_trees([Tree("(a b)")], "file"), sentences=[EVERY_ANNOTATION])
    name, file = f"sentences/{name}.npy.gz", io.BytesIO()
    write_archive(file, dump_treebank(bank, "") | {name: encode(name, np.array(numbers, np.uint8))})
    with pytest.raises(InputError, match=cause), open_archive(file.getvalue()) as archive:
        load_treebank(archive, "")


@given(st.lists(odd_trees(), max_size=5))
def test_the_quick_check_accepts_whatever_a_tree_writes(forest):
    assert checked_trees([str(tree) for tree in forest]) == forest


@settings(max_examples=300)
@given(odd_trees(), st.integers(0, 40), st.integers(0, 2), st.text("() a\n\t\\", max_size=3))
@example(Tree("(a b)"), 5, 0, "\n(c d)")
@example(Tree("(a b)"), 5, 0, " (c d)")
@example(Tree("(a b)"), 0, 5, "")
def test_the_quick_check_accepts_only_what_the_parser_does(tree, at, cut, inserted):
    line = str(tree)[:at] + inserted + str(tree)[at + cut :]
    try:
        checked_trees(["(a b)", line, "(c d)"])
    except InputError:
        assert line != str(tree)
    else:
        assert Tree(line).nodes() == Tree.trusted(line).nodes()
