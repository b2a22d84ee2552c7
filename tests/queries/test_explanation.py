import pytest

from tests.queries.samples import tree_index, word_index
from tkcore.queries import explain_no_matches, nearest_labels, parse_query


@pytest.mark.parametrize(
    ("query", "part", "words"),
    [
        ("vp < NP", "vp", "There is no label or word “vp”. The nearest is “VP”."),
        ("VP < (NP < (NN < boook)) < PRT", "< boook", "The nearest is “book”."),
        ("VP < /^VBZ/=verb", "< /^VBZ/=verb", "matches the regular expression “^VBZ”. The nearest is “VBD”."),
        ("VP < NP <1 PRT < VBD", "<1 PRT", "The query has matches until “<1 PRT” is added"),
        ("VP < (NP < VBD) < PRT", "< VBD", "until “< VBD”"),
        ("VP !< missing !< NP", "!< NP", "until “!< NP”"),
        ("VP [< PRT | < missing] < S", "< S", "until “< S”"),
        ("(NP < S) | (S < S)", "(NP < S) | (S < S)", "Nothing matches"),
        ("pattern { V -[dobj]-> O }", "V -[dobj]-> O", "There is no relation “dobj”. The nearest is “obj”."),
        ("pattern { V -[compound]-> O }", "V -[compound]-> O", "“compound:prt”"),
        (
            "pattern { V [lemma=picked] }",
            "V [lemma=picked]",
            "There is no lemma “picked”. The nearest is “pick”",
        ),
        ("pattern { V [tense=Past] }", "V [tense=Past]", "the feature “tense”. The nearest is “Tense”."),
        ('pattern { V [form=re"it|up"] }', 'V [form=re"it|up"]', "alternatives are written with \\|"),
        ("pattern { V -[obj]-> O; O << V; O [] }", "O << V", "until “O << V”"),
        ("pattern { V -[obj]-> O } without { V -> S }", "without { V -> S }", "until “without"),
    ],
)
def test_no_matches_are_explained(query, part, words):
    index = tree_index() if parse_query(query).language == "Tregex" else word_index()
    explanation = explain_no_matches(index, query)
    assert query[explanation.start : explanation.end] == part
    assert words in explanation.message


def test_nearest_labels_go_from_case_to_tags_to_stems_to_spelling():
    labels = {"DO": 9, "DOPS": 1, "DOPI": 5, "DOP-1": 1, "dop": 1, "NEG": 99, "DOP": 1}
    assert nearest_labels("DOP", labels, count=9) == ["dop", "DOP-1", "DOPI", "DOPS", "DO"]


def test_a_word_is_found_beside_its_lemma():
    leaves = ["fór-fara", "hestar-hestur", "og-og"]
    assert [nearest_labels(word, leaves) for word in ("fara", "fór", "hestr")] == [
        ["fór-fara"],
        ["fór-fara"],
        ["hestar-hestur"],
    ]
