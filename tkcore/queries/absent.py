"""The labels that a query names and the trees lack. Under `!` or in a choice they would pass unseen."""

import re
from dataclasses import replace

from tkcore.queries.errors import QueryError
from tkcore.queries.index.constituents import CATEGORY, LABEL
from tkcore.queries.index.dependencies import META, RELATION, RELATION_PIECES, DependencyIndex
from tkcore.queries.matching.labels import LabelTester
from tkcore.queries.matching.plan import LabelTest
from tkcore.queries.nearest import nearest_labels, nearest_sentence
from tkcore.queries.query import Query
from tkcore.queries.syntax import escaped

_NOUNS = {
    LABEL: "label or word",
    CATEGORY: "basic category",
    RELATION: "relation",
    **{column: column.removeprefix("the ").replace("'s", "") for column in RELATION_PIECES.values()},
}
_PLAIN_STRETCH = re.compile(r"\w[\w:-]*")
_NOT_PLAIN = re.compile(r"\\.|\(\?\w*:?|\[[^\]]*\]")
_EMPTY_ELEMENT = re.compile(r"\*([^*]+\*)?(-\d+)?")


def notes_on_labels(labels: LabelTester, query: Query) -> list[str]:
    """A note for each test that names what the trees lack. A wildcard taken for a label is refused."""
    refuse_wildcards(labels, query)
    tests = dict.fromkeys(replace(test, negated=False) for part in query.parts for test in part.tests)
    return list(dict.fromkeys(filter(None, (absent_labels(labels, test) for test in tests))))


def refuse_wildcards(labels: LabelTester, query: Query) -> None:
    for test in (test for part in query.parts for test in part.tests if query.language == "Tregex"):
        for label in test.literals:
            if "*" in label and not (_EMPTY_ELEMENT.fullmatch(label) or labels.has_text(test.column, label)):
                problem = f"there is no label “{label}”, and “*” is no wildcard in Tregex"
                raise QueryError(f"{problem}. Write {_wildcard(label)}", query.text, query.text.find(label))


def absent_labels(labels: LabelTester, test: LabelTest) -> str:
    """What a test names that no node has, and the nearest texts that exist. Otherwise ""."""
    literals = _absent_literals(labels, test)
    if not literals and labels.is_ever_passed(replace(test, negated=False)):
        return ""
    labels.budget.check()
    index, noun = labels.index, _NOUNS.get(test.column, test.column)
    frequencies = index.column(test.column).frequencies()
    if test.column.startswith(META) and not frequencies:
        return f"No sentence has the metadata “{test.column.removeprefix(META)}”."
    if isinstance(index, DependencyIndex) and not frequencies:
        if test.column in _NOUNS:
            return f"No word has a {noun}."
        nearest = nearest_labels(noun, index.feature_names())
        return f"No word has the feature “{noun}”.{nearest_sentence(nearest)}"
    if literals:
        wanted = " or ".join(f"“{literal}”" for literal in literals)
        return f"There is no {noun} {wanted}.{nearest_sentence(nearest_labels(literals[0], frequencies))}"
    if test.pattern is None:
        return ""
    message = f"No {noun} matches the regular expression “{test.pattern.text}”."
    if test.whole:
        message += " In Grew it must match from the first letter to the last."
    if test.whole and "\\|" in test.pattern.text:
        message += ' In re"…", alternatives are written with \\|, and | alone is a letter.'
    stretches = _PLAIN_STRETCH.findall(_NOT_PLAIN.sub(" ", test.pattern.text))
    longest = max(stretches, key=len, default="")
    exact = [longest] if longest in frequencies else []
    return message + nearest_sentence([*exact, *nearest_labels(longest, frequencies, 3 - len(exact))])


def _absent_literals(labels: LabelTester, test: LabelTest) -> list[str]:
    return [literal for literal in test.literals if not labels.has_text(test.column, literal)]


def _wildcard(label: str) -> str:
    r"""The regular expression for a label of CorpusSearch, in which `\*` is a star and `*` anything."""
    pieces = (escaped(piece.replace("\\", "")) for piece in re.split(r"(?<!\\)\*", label))
    return "/" + f"^{'.*'.join(pieces)}$".removeprefix("^.*").removesuffix(".*$") + "/"
