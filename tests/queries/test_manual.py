"""The manual's examples are queries, and what it lists as refused is refused."""

import re
from pathlib import Path

import pytest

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
    tregex += examples("Labels") + examples("Relations")
    grew = [block for language, block in blocks if language == "grew"]
    grew += [f"pattern {{ {code} }}" for code in examples("Words") + examples("Edges, order and agreement")]
    assert {parse_query(text).language for text in tregex} == {"Tregex"}
    assert {parse_query(text).language for text in grew} == {"Grew"}


@pytest.mark.parametrize("text", examples("What is refused in Tregex") + examples("What is refused in Grew"))
def test_what_is_listed_as_refused_is_refused_by_name(text):
    with pytest.raises(QueryError, match=r"not supported|in brackets"):
        parse_query(text)
