"""A row for each example and a column for each finding, ready for a regression in R."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.findings import Control
from tkcore.patterns.concordance import running_text
from tkcore.patterns.pattern import Feature, FlatFeature, QueryFeature
from tkcore.reading.tables import with_metadata
from tkcore.reading.treebank import Treebank
from tkcore.tasks.registry import VARIANTS

_RESERVED_IN_R = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
    | {"Inf", "NaN", "NA"}
)
_LONGEST_NAME = 48


def sites_table(evidence: Evidence, starred: Sequence[Feature], control: Control) -> pd.DataFrame:
    """`attrs["features"]` gives the fragment or query of each 0/1 column."""
    table = _examples(evidence.bank)
    titles = dict(_titles(evidence, starred, control))
    names = valid_names([*table.columns, *titles.values()])
    flags = {number: evidence.present(feature).astype(int) for number, feature in enumerate(titles)}
    sites = pd.concat([table, pd.DataFrame(flags, table.index)], axis=1).set_axis(names, axis=1)
    spellings = [feature.spelling for feature in titles]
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
    return with_metadata(table, bank, range(len(bank)))


def _titles(
    evidence: Evidence, starred: Sequence[Feature], control: Control
) -> Iterator[tuple[Feature, str]]:
    """Each feature once: a class's findings, its single words and tags, and then what was starred."""
    seen = set()
    for label in evidence.classes:
        for words in (False, True):
            entries = evidence.findings.entries(label, control, words=words)
            for rank, feature in zip(entries["rank"], entries["feature"], strict=True):
                if feature not in seen:
                    seen.add(feature)
                    yield feature, f"{label[:16]} {'word' * words}{rank} {_gist(feature)}"
    for number, feature in enumerate((each for each in dict.fromkeys(starred) if each not in seen), 1):
        yield (
            feature,
            f"{'query' if isinstance(feature, QueryFeature) else 'starred'}{number} {_gist(feature)}",
        )


def _gist(feature: Feature) -> str:
    return feature.text.replace("≥", " from ") if isinstance(feature, FlatFeature) else feature.text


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
