import pytest

from tests.formats.samples import CONLL_2005, CONLL_2012, FILES, TREES, WORDS, columns, read, trees, words
from tkcore.common.errors import InputError
from tkcore.trees.sentence import Frame, Span


def conllu(*rows):
    """Rows of id, form and head."""
    return "".join("{}\t{}\t_\tNOUN\t_\t_\t{}\tdep\t_\t_\n".format(*row) for row in rows) + "\n"


SOUND = conllu((1, "owls", 2), (2, "nap", 0))


def test_ranges_and_empty_nodes_are_not_words():
    text = conllu(("0.1", "x", "_"), ("1-2", "del", "_"), (1, "de", 2), (2, "el", 0), ("2.1", "y", "_"))
    odd = conllu(("1-1", "a", "_"), (1, "New York", 0), ("9-3", "b", "_"), (2, "#", 0), (3, "_", 1))
    corpus = read(text + odd)
    assert [words(sentence) for sentence in corpus.sentences] == [["de", "el"], ["New York", "#", "_"]]
    assert corpus.sentences[1].dependencies.heads == (0, 0, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\t", "   "),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n\n", "\n\t\t\n"),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: text.replace("\t_\t_\n", "\n"),
        lambda text: text.replace("\n2\t", "\n# an aside\n2\t"),
    ],
)
@pytest.mark.parametrize("name", ["conllu", "conllx"])
def test_untidy_columns(name, change):
    corpus = read(change(FILES[name]))
    assert [s.dependencies for s in corpus.sentences] == [s.dependencies for s in read(FILES[name]).sentences]


@pytest.mark.parametrize(
    ("broken", "line", "reason"),
    [
        (conllu((1, "a", 0), (2, "b", 3), (3, "c", 2)), 5, "cycle"),
        (conllu((1, "a", 1)), 4, "cycle"),
        (conllu((1, "a", 0), (2, "b", 7)), 5, "outside the sentence"),
        (conllu((1, "a", 0), (2, "b", "_")), 5, "no head"),
        (conllu((1, "a", 0), (2, "b", "x")), 5, "not a word's number"),
        (conllu((1, "a", 0), (3, "b", 1)), 5, "word 2 is missing"),
        (conllu((1, "a", 0))[:-1] + "2\tb\t_\tNOUN\t_\t_\t1\tdep\n\n", 5, "short row"),
        (conllu((1, "a\tb", 0)), 4, "long row"),
    ],
)
def test_a_broken_sentence_costs_only_itself(broken, line, reason):
    corpus = read(SOUND + broken + SOUND)
    [skipped] = corpus.skipped
    assert (len(corpus.sentences), skipped.line) == (2, line)
    assert reason in skipped.reason


def test_unattached_punctuation_goes_to_the_root():
    corpus = read(conllu((1, "owls", 2), (2, "nap", 0), (3, "!", "_")))
    assert corpus.sentences[0].dependencies.heads == (2, 0, 2)
    assert "line 3" in corpus.warnings[0]


def test_a_tagged_file_is_refused_as_unparsed():
    with pytest.raises(InputError, match="not parsed"):
        read(conllu((1, "owls", "_"), (2, "nap", "_")) * 3)


def test_document_comments_hold_for_the_document_even_if_its_first_sentence_is_broken():
    corpus = read(
        "# newdoc id = a\n# meta::genre = news\n# sent_id = 1\n# text = a\n"
        + conllu((1, "a", 1))
        + f"# sent_id = 2\n{SOUND}# newdoc\n# sent_id = 3\n{SOUND}"
    )
    second, third = corpus.sentences
    assert (second.document, second.metadata) == (
        "a",
        {"newdoc id": "a", "meta::genre": "news", "sent_id": "2"},
    )
    assert (third.document, third.metadata) == ("corpus, document 2", {"sent_id": "3"})


def test_conllu_plus_names_its_columns():
    corpus = read("# global.columns = ID HEAD FORM DEPREL MWE\n" + columns("{n} {h} {w} {r} *"))
    assert [words(sentence) for sentence in corpus.sentences] == WORDS


@pytest.mark.parametrize(
    "text",
    [
        FILES["conll2008"],
        FILES["conll2009"],
        columns("{n} {w} _ {w} _ {t} _ _ _ {h} _ {r} {y} {pred} {arg}"),
        columns("{n} {w} {w} X {t} _ {h} {r} _ _ {pred} {arg}"),
        columns("{n} {w} {w} X {t} _ {h} {r} {y} {pred} {arg}"),
    ],
)
def test_roles_on_heads(text):
    corpus = read(text)
    assert corpus.sentences[1].frames == (Frame("nap", (1,), (Span("A0", 0, 1),)),)
    assert corpus.sentences[1].dependencies.heads == (2, 0, 4, 2)


def test_predicates_must_match_their_columns():
    corpus = read(FILES["conll2009"].replace("hums.01", "_"))
    assert [skipped.reason for skipped in corpus.skipped] == [
        "the sentence has 0 predicates, but 1 columns of roles"
    ]


def test_roles_on_spans():
    first, second = read(CONLL_2012).sentences
    assert (first.document, first.frames) == ("notes/a", (Frame("hum", (1,), (Span("ARG0", 0, 1),)),))
    assert second.frames == (Frame("nap", (1,), (Span("ARG0", 0, 1), Span("ARGM-ADV", 2, 4))),)
    corpus = read(CONLL_2005)
    assert trees(corpus) == TREES
    assert corpus.sentences[1].frames == (Frame("nap", (1,), (Span("A0", 0, 1), Span("AM-ADV", 2, 4))),)


def test_awkward_words_in_starred_columns():
    corpus = read("# # (TOP(S* - (A0*\n* SYM * - *\n( -LRB- * - *)\n\\ VB *)) go (V*)\n")
    assert words(corpus.sentences[0]) == ["#", "*", "-LRB-", "\\"]


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("(ARGM-ADV*", "*", 9, "closes that never opened"),
        ("*)         -", "* -", 8, "ARGM-ADV is never closed"),
        ("*)))", "*))", 6, "unbalanced brackets"),
        ("nap 01", "nap", 7, "short row"),
        ("0 2 ,", "0 5 ,", 8, "word is missing"),
    ],
)
def test_broken_starred_columns_are_placed(old, new, line, reason):
    corpus = read(CONLL_2012.replace(old, new))
    [skipped] = corpus.skipped
    assert (trees(corpus), skipped.line) == (TREES[:1], line)
    assert reason in skipped.reason
