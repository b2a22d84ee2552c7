"""The queries that are one small edit away from a given one: with another order, or with another word."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from lark import Token

from tkcore.common.errors import InputError
from tkcore.queries.grew import hints as grew
from tkcore.queries.grew.writer import value
from tkcore.queries.index.base import Index
from tkcore.queries.index.constituents import LABEL
from tkcore.queries.query import Query
from tkcore.queries.searching import search
from tkcore.queries.tregex import hints as tregex
from tkcore.queries.tregex.writer import description

_GRAMMARS = {"Tregex": tregex.GRAMMAR, "Grew": grew.GRAMMAR}
_OPPOSITES = {
    "RELATION": [("$++", "$--"), ("$+", "$-"), ("$..", "$,,"), ("$.", "$,"), ("..", ",,"), (".", ",")],
    "ORDER": [("<<", ">>"), ("<", ">")],
}
_TURNED = {
    (kind, a): b for kind, pairs in _OPPOSITES.items() for pair in pairs for a, b in (pair, pair[::-1])
}
_UNNAMED = "the-other-word"


class Edit(NamedTuple):
    """A pattern's `text` after a `change`, which is of order, of a word or of a node."""

    text: str
    kind: str
    change: str


def query_edits(query: Query, index: Index, most_words: int) -> Iterator[Edit]:
    """With a relation of order turned round, or with one of the commonest other words in a word's place."""

    def replaced(token: Any, text: str) -> str:
        return query.text[: token.start_pos] + text + query.text[token.end_pos :]

    parsed: Any = _GRAMMARS[query.language].parse(query.text)
    for token in parsed.scan_values(lambda each: isinstance(each, Token) and (each.type, each) in _TURNED):
        turned = _TURNED[token.type, token]
        yield Edit(replaced(token, turned), "order", f"{turned} for {token}")
    is_grew = query.language == "Grew"
    for token, any_word, name, column in _grew_words(parsed) if is_grew else _tregex_words(parsed, index):
        # A word under a negation is in no match, so it cannot be named and has no place to be filled.
        with suppress(InputError, KeyError):
            nodes = search(index, replaced(token, any_word)).named[name]
            words = index.column(column).at(nodes[(nodes >= 0) & index.is_word[nodes]]).frequencies()
            for word, _ in Counter(words).most_common(most_words + 1):
                written = value(word) if is_grew else description(word)
                yield Edit(replaced(token, written), "word", f"{written} for {token}")


def _tregex_words(parsed: Any, index: Index) -> Iterator[tuple[Token, str, str, str]]:
    """Each literal word, what matches any word there, its node's name then, and the column of such words."""
    words = index.column(LABEL).at(index.is_word).frequencies()
    for described, name in (node.children for node in parsed.find_data("described")):
        negated, _, label, *_ = described.children
        if not negated and label in words:
            yield label, "__" if name else f"__={_UNNAMED}", name or _UNNAMED, LABEL


def _grew_words(parsed: Any) -> Iterator[tuple[Token, str, str, str]]:
    for node in parsed.find_data("node"):
        for feature, sign, values in (each.children for each in node.find_data("feature")):
            if feature in ("form", "lemma") and sign == "=" and len(values.children) == 1:
                yield values.children[0], "*", node.children[0], str(feature)
