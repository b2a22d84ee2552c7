"""`tkcore.search`, `tkcore search`, and counting and sorting what they find."""

import json

import pytest

import tkcore
from tests.tasks.particles import SPLIT, VARIANTS, conllu, write_corpus
from tkcore.cli.main import main
from tkcore.formats.files.sources import Upload
from tkcore.patterns.counting.aspects import Aspect
from tkcore.queries import parse_query
from tkcore.reading.search import ready

TABLE = """id\tgenre\twords\ttree
s1\tnews\tx\t(S (NP (PRP We)) (VP (VBD held) (NP (DT the) (NN cup)) (PRT up)) (. .))
s2\ttale\ty\t(S (VP (VB Put) (NP (PRP it)) (PRT up)))
s3\tpoem\tz\t(S (VP (VB Go)))
s4\ttale\tz\t(S (VP (VB put) (NP (NN =1+1)) (PRT up)))
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.tsv").write_text(TABLE)
    return tmp_path / "a.tsv"


def test_a_row_has_the_place_the_words_the_parts_and_the_metadata(file):
    table = tkcore.search(file, SPLIT)
    assert table["id"].tolist() == ["s1", "s2", "s4"]
    shown = ["line", "left", "words", "right", "verb", "object", "genre", "words (metadata)"]
    assert table.loc[0, shown].tolist() == [2, "We", "held the cup up", ".", "held", "the cup", "news", "x"]
    assert tkcore.search(file, "VB=line")["line (node)"].tolist() == ["Put", "Go", "put"]


def test_filters_skips_and_missing_matches_are_told(file):
    with pytest.warns(UserWarning, match="Kept the 2 of 4"):
        assert len(tkcore.search(file, SPLIT, where={"genre": "tale"})) == 2
    with pytest.warns(UserWarning, match="No match.*“PRTS”. The nearest"):
        assert "genre" in tkcore.search(file, "VP < PRTS")
    with pytest.warns(UserWarning, match="1 skipped"):
        tkcore.search(Upload("a.mrg", b"(S (A b))\n(S (A b)\n(S (A b))"), "A")
    with pytest.raises(tkcore.InputError, match="the trees are constituents"):
        tkcore.search(file, "pattern { X [] }")


def test_the_query_chooses_the_trees():
    assert len(tkcore.search(tkcore.SAMPLE, "WRB < Where"))
    assert len(tkcore.search(tkcore.SAMPLE, 'pattern { W [form="Where"] }'))
    words = Upload(
        "a.conllu", conllu("I PRON 2 nsubj", "held VERB 0 root", "a DET 4 det", "cup NOUN 2 obj").encode()
    )
    [row] = tkcore.search(words, "pattern { V -[obj]-> O }")[["left", "words", "V", "O"]].to_numpy().tolist()
    assert row == ["I", "held a cup", "held", "cup"]


def test_counts_by_a_class_and_by_what_a_node_holds(file):
    matches = tkcore.Corpus(file).matches(SPLIT)
    for aspect, expected in {
        Aspect("words", "verb"): {"put": 2, "held": 1},
        Aspect("label", "verb"): {"VB": 2, "VBD": 1},
        Aspect("length", "object"): {"1": 2, "2": 1},
        Aspect("before"): {"(none)": 2, "we": 1},
    }.items():
        assert aspect in matches.aspects()
        assert dict(matches.counts([aspect])[[aspect.column, "matches"]].to_numpy()) == expected
    study = tkcore.Study(tkcore.read(file, label="genre", drop="poem"))
    counts = study.analysis.matches(study.pattern(SPLIT)).counts([Aspect("class")])
    assert counts[["Class", "matches"]].to_numpy().tolist() == [["tale", 2], ["news", 1]]


def test_leaves_with_lemmas_are_shown_as_words_and_counted_by_either():
    results = tkcore.Corpus(Upload("a.psd", b"(IP (VBD went-go) (VB goes-go))")).matches("/^VB/=verb")
    assert results.table()["verb"].tolist() == ["went", "goes"]
    assert results.counts([Aspect("lemmas", "verb")])["The lemmas of verb"].tolist() == ["go"]


def test_sorting_and_a_seeded_sample(tmp_path):
    results = tkcore.Corpus(write_corpus(tmp_path)).matches(SPLIT)
    verbs = results.sorted_by(Aspect("words", "verb")).table()["verb"].tolist()
    assert verbs == sorted(results.table()["verb"]) != results.table()["verb"].tolist()
    first, again, other = (results.sample(10, seed).table()["id"].tolist() for seed in (1, 1, 2))
    assert first == again != other and len(set(first)) == 10


def test_ready_queries_parse_and_an_unknown_tag_set_gets_its_own():
    assert all(parse_query(each.query).names for group in ready._EXAMPLES.values() for each in group)
    corpus = tkcore.Corpus(Upload("a.mrg", b"(Satz (X$ a) (X$ b) (Y c))"))
    searchable = corpus.matcher().searchable()
    offers = ready.offers_for(searchable.sentences, searchable.source)
    assert [len(corpus.matches(each.query)) for each in offers.examples] == [2, 1]
    assert not offers.recipes


def test_the_command(file, capsys):
    def output(*arguments, status=0):
        assert main(["search", *map(str, arguments)]) == status
        return capsys.readouterr()

    assert output(SPLIT, file).out.splitlines()[0] == "s1\tWe\theld the cup up\t."
    assert output(SPLIT, file, "--count", "--where", "genre=tale").out == "2\n"
    assert len(json.loads(output(SPLIT, file, "--json", "--sample", 2).out)) == 2
    assert ",'=1+1," in output(SPLIT, file, "--csv").out
    assert "The nearest" in output("PRTS", file).err
    assert "at character 5" in output("VP <", file, status=1).err


def test_variants_on_the_command_line(file, capsys):
    flags = [part for name, query in VARIANTS.items() for part in ("--variant", f"{name}={query}")]
    assert main(["inspect", str(file), *flags, "--surrounding-clause", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["classes"] == {"split": 3} and "S-AROUND" in report["example"]
    with pytest.raises(SystemExit):
        main(["inspect", str(file), "--variant", SPLIT])
    assert "NAME=QUERY" in capsys.readouterr().err
