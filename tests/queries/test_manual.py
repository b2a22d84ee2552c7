"""The manual's examples are queries, and what it lists as refused is refused."""

import re
from pathlib import Path

import pytest

from tests.queries.samples import found, tree_index
from tkcore.queries import QueryError, parse_query

MANUAL = (Path(__file__).parents[2] / "docs" / "queries.md").read_text("utf-8")


def examples(heading):
    """The code in the first column of a section's table."""
    section = MANUAL.split(f"### {heading}\n")[1].split("\n#")[0]
    cells = [cell.split(", and ")[0] for cell in re.findall(r"(?m)^\| (`.*?) \| ", section)]
    assert cells
    return [code.replace("\\|", "|") for cell in cells for code in re.findall("`(.*?)`", cell)]


def test_the_examples_are_read_in_their_language():
    blocks = re.findall(r"(?s)```(tregex|grew)\n(.*?)```", MANUAL)
    tregex = [line for language, block in blocks if language == "tregex" for line in block.splitlines()]
    tregex += examples("Labels") + examples("Relations") + examples("Coming from CorpusSearch")
    grew = [block for language, block in blocks if language == "grew"]
    grew += [f"pattern {{ {code} }}" for code in examples("Words") + examples("Edges, order and agreement")]
    assert {parse_query(text).language for text in tregex} == {"Tregex"}
    assert {parse_query(text).language for text in grew} == {"Grew"}


@pytest.mark.parametrize(
    ("function", "fits", "does_not"),
    [
        ("A iDomsFirst B", "(A (, ,) (B b) (C c))", "(A (C c) (B b))"),
        ("A iDomsLast B", "(A (C c) (B b) (. .))", "(A (B b) (C c) (. .))"),
        ("A iDomsOnly B", "(A (, ,) (B b) (. .))", "(A (B b) (C c))"),
        ("A iPrecedes B", "(S (A a) (C (, ,) (B b)))", "(S (A a) (C (D d) (B b)))"),
        ("A isRoot", "(ROOT (A a))", "(ROOT (S (A a)))"),
        ("A* sameIndex B*", "(S (A-1 a) (B-X-1 b))", "(S (A-1 a) (B-11 b))"),
    ],
)
def test_the_translations_from_corpussearch(function, fits, does_not):
    query = re.search(rf"\| `(.*)` \| `{re.escape(function)}`", MANUAL)[1]
    assert [len(found(tree_index([tree]), query)) for tree in (fits, does_not)] == [1, 0]


@pytest.mark.parametrize("text", examples("What is refused in Tregex") + examples("What is refused in Grew"))
def test_what_is_listed_as_refused_is_refused_by_name(text):
    with pytest.raises(QueryError, match=r"not supported|in brackets"):
        parse_query(text)
