"""A row for each example and a column for each finding, ready for a regression in R."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from tkcore.analysis.analysis import Analysis
from tkcore.analysis.findings.results import Keys, Question
from tkcore.labels.numbers import NumberColumn
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.query import Query
from tkcore.reading.tables import with_metadata
from tkcore.reading.treebank import Treebank
from tkcore.tasks.registry import VARIANTS
from tkcore.trees.context import running_text

_RESERVED_IN_R = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
    | {"Inf", "NaN", "NA"}
)
_LONGEST_NAME = 48
_NUMBER = re.compile(r"(?!0\d)[-+−]?[\d.,]{1,15}([eE]-\d+)?")


def sites_table(analysis: Analysis, starred: Sequence[Pattern], keys: Keys) -> pd.DataFrame:
    """`attrs["features"]` gives the fragment or query of each 0/1 column."""
    table = _examples(analysis.bank)
    titles = dict(_titles(analysis, starred, keys))
    names = valid_names([*table.columns, *titles.values()])
    flags = analysis.matcher.columns(list(titles)).toarray().astype(int)
    sites = pd.concat([table, pd.DataFrame(flags, table.index)], axis=1).set_axis(names, axis=1)
    spellings = [pattern.spelling for pattern in titles]
    sites.attrs["features"] = dict(zip(names[len(table.columns) :], spellings, strict=True))
    return sites


def _examples(bank: Treebank) -> pd.DataFrame:
    contexts = bank.contexts
    columns: list[tuple[str, object]] = [
        ("id", bank.ids),
        ("variant" if bank.options.task == VARIANTS else "number" if bank.numeric else "class", bank.labels),
        ("document", bank.groups),
        ("file", [context.file for context in contexts]),
        ("line", [context.line for context in contexts]),
        ("sentence", [running_text(context.words) for context in contexts]),
        ("sentence_length", bank.lengths()),
    ]
    for part, lengths in bank.part_lengths().items():
        words = [
            running_text(word for s in each.marks if s.label == part for word in each.words[s.start : s.end])
            for each in contexts
        ]
        columns += [(part, words), (f"{part}_length", lengths)]
    # A part may have the name of another column, so the names are made distinct first.
    names = valid_names(name for name, _ in columns)
    table = pd.DataFrame({name: values for name, (_, values) in zip(names, columns, strict=True)})
    described = with_metadata(table, bank, range(len(bank)))
    return described.assign(**{key: _as_numbers(described[key]) for key in described if key not in table})


def _as_numbers(texts: pd.Series) -> pd.Series:
    """A column of numbers as such, unless they are codes that would lose by it: 007, or 1.1 beside 1.10."""
    given = set(texts.dropna()) - {"NA"}
    if not given or not all(map(_NUMBER.fullmatch, given)):
        return texts
    read = NumberColumn(given)
    if read.are_dates or len(set(read.numbers.values())) < len(given) or "," in "".join(read.doubtful):
        return texts
    column = texts.map(read.numbers).astype(float)
    return column.astype(int) if (column % 1 == 0).all() else column


def _titles(analysis: Analysis, starred: Sequence[Pattern], keys: Keys) -> Iterator[tuple[Pattern, str]]:
    """Each pattern once: a class's findings, its single words and tags, and then what was starred."""
    seen: set[Pattern] = set()
    questions = [Question(label, keys, words=words) for label in analysis.classes for words in (False, True)]
    for (label, _, _, words, *_), found in zip(questions, analysis.lists(questions), strict=True):
        for rank, (pattern, *_) in enumerate(found.entries, 1):
            if pattern not in seen:
                seen.add(pattern)
                yield pattern, f"{label[:16]} {'word' * words}{rank} {_gist(pattern)}"
    for number, each in enumerate((each for each in dict.fromkeys(starred) if each not in seen), 1):
        yield each, f"{'query' if isinstance(each, Query) else 'starred'}{number} {_gist(each)}"


def _gist(pattern: Pattern) -> str:
    return pattern.text.replace("≥", " from ")


def valid_names(titles: Iterable[str]) -> list[str]:
    """Distinct names of ASCII letters, digits and underscores, which R takes as they are in any locale."""
    names: dict[str, None] = {}
    for title in titles:
        plain = "".join(c for c in unicodedata.normalize("NFKD", title) if not unicodedata.combining(c))
        stem = "_".join(re.findall("[A-Za-z0-9]+", plain))[:_LONGEST_NAME].rstrip("_")
        if not stem[:1].isalpha() or stem in _RESERVED_IN_R:
            stem = f"x_{stem}".rstrip("_")
        name, copies = stem, 1
        while name in names:
            copies += 1
            name = f"{stem}_{copies}"
        names[name] = None
    return list(names)
