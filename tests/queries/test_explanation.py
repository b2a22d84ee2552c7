import pytest

from tests.queries.samples import tree_index, word_index
from tkcore.queries import QueryError, explain_no_matches, nearest_labels, parse_query, search


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("vp < NP", "There is no label or word “vp”. The nearest is “VP”."),
        ("VP < (NP < (NN < boook)) < PRT", "The nearest is “book”."),
        ("VP < /^VBZ/=verb", "matches the regular expression “^VBZ”. The nearest is “VBD”."),
        ("VP < NP <1 PRT < VBD", "The query has matches until “<1 PRT” is added"),
        ("VP < (NP < VBD) < PRT", "until “< VBD”"),
        ("VP !< missing !< NP", "until “!< NP”"),
        ("VP [< PRT | < missing] < S", "until “< S”"),
        ("(NP < S) | (S < S)", "Nothing matches"),
        ("pattern { V -[dobj]-> O }", "There is no relation “dobj”. The nearest is “obj”."),
        ("pattern { V -[compound]-> O }", "“compound:prt”"),
        ("pattern { V [lemma=picked] }", "There is no lemma “picked”. The nearest is “pick”"),
        ("pattern { V [tense=Past] }", "the feature “tense”. The nearest is “Tense”."),
        ('pattern { V [form=re"it|up"] }', "alternatives are written with \\|"),
        ("pattern { V -[obj]-> O; O << V; O [] }", "until “O << V”"),
        ("pattern { V -[obj]-> O } without { V -> S }", "until “without"),
    ],
)
def test_no_matches_are_explained(query, words):
    index = tree_index() if parse_query(query).language == "Tregex" else word_index()
    assert words in explain_no_matches(index, query)


@pytest.mark.parametrize(
    ("query", "count", "notes"),
    [
        ("VP < NP !< PRT|VBD", 0, []),
        ("S !< np-sbj", 2, ["There is no label or word “np-sbj”. The nearest are “NP-SBJ” and “NP-SBJ-1”."]),
        ("VP < NP|QQ|ZZ", 2, ["There is no label or word “QQ” or “ZZ”."]),
        ("VP [< NP | < @QQ] ?< !*T*", 2, ["basic category “QQ”", "label or word “*T*”"]),
        ("VP <+(QQ) NP !<< /^ZZ/ !< QQ", 2, ["“QQ”", "regular expression “^ZZ”"]),
        ("pattern { X [upos=VERB|Noun] }", 2, ["There is no upos “Noun”. The nearest is “NOUN”."]),
        (
            "pattern { X [upos=VERB, !tense] }",
            2,
            ["No word has the feature “tense”. The nearest is “Tense”."],
        ),
        ("pattern { X [upos=VERB] } without { X -[dobj]-> Y }", 2, ["There is no relation “dobj”"]),
        (
            "pattern { X [Tense<>past] } without { meta.genre = news }",
            2,
            ["Tense “past”", "metadata “genre”"],
        ),
    ],
)
def test_every_label_that_the_trees_lack_is_noted(query, count, notes):
    matches = search(tree_index() if parse_query(query).language == "Tregex" else word_index(), query)
    assert len(matches) == count
    assert all(words in note for words, note in zip(notes, matches.notes, strict=True))


@pytest.mark.parametrize(
    ("label", "meant"),
    [("NP-SBJ*", "/^NP-SBJ/"), ("*-SBJ", "/-SBJ$/"), ("VP|N*J", "/^N.*J$/"), (r"\*T\**", r"/^\*T\*/")],
)
def test_a_wildcard_is_refused_with_its_regular_expression(label, meant):
    with pytest.raises(QueryError) as caught:
        search(tree_index(), f"S !< {label}")
    assert str(caught.value).endswith(f"is no wildcard in Tregex. Write {meant}")


def test_a_label_with_a_star_is_found_where_it_exists():
    assert len(search(tree_index(["(S (MD* cannot) (NP*SBJ *T*-1))"]), "S < MD* < (NP*SBJ < *T*-1)")) == 1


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
