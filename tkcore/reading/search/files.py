"""From files and a query to a table of matches: `tkcore.search`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from warnings import warn

import pandas as pd

from tkcore.common.progress import Progress
from tkcore.formats.corpus import CorpusData, read_corpus
from tkcore.formats.files.sources import Source
from tkcore.labels.filters import Filter, apply_filters, filters_of
from tkcore.labels.metadata import Metadata
from tkcore.queries import parse_query
from tkcore.reading.search.results import Results, find
from tkcore.reading.search.searchable import Searchable, searchable_sources
from tkcore.trees.tree_sources import find_source

_READING_SHARE = 0.6


def search(
    paths: Source | Sequence[Source],
    query: str,
    *,
    tree: str | None = None,
    where: Mapping[str, Any] | None = None,
    encoding: str | None = None,
    format: str | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Every match of a query, in the order of the files.

    A row has the sentence's id, file and line; the match's `words`, with those to its `left` and `right`;
    the words of each named node; and the sentence's metadata. Whatever was skipped is warned of, and so is
    the reason why nothing matches.

    Args:
        paths: A file, a folder or an archive, or a list of them.
        query: Tregex for constituents, or a Grew request for dependencies.
        tree: The column or source of the trees. None takes the first that suits the query.
        where: Filters on the metadata, as in `read`.
        encoding: The files' encoding, if it is neither Unicode nor Windows-1252.
        format: The files' format, if detection gets it wrong.
        progress: Hears the stage and the share of the work done.
    """
    results, notes = search_files(paths, query, tree, filters_of(where), encoding, format, progress)
    for note in notes:
        warn(note, stacklevel=2)
    return results.table()


def search_files(
    paths: Source | Sequence[Source],
    text: str,
    tree: str | None,
    where: Sequence[Filter],
    encoding: str | None,
    format: str | None,
    progress: Progress | None,
) -> tuple[Results, list[str]]:
    """The results, and what the user should know about them."""
    progress = progress or Progress()
    query = parse_query(text)  # Before the files are read, so that a slip costs no time.
    reading = progress.part(0, _READING_SHARE, "Reading the files")
    corpus = read_corpus(paths, encoding=encoding, format=format, progress=reading)
    offered = searchable_sources(corpus)
    suited = next((source for source in offered if source.kind == query.kind), offered[0])
    source = suited if tree is None else find_source(offered, tree)
    searchable = Searchable(_filtered(corpus, source.name, where), source)
    results = find(searchable, query, progress.part(_READING_SHARE, 1))
    notes = [*searchable.holder.warnings, *results.notes()]
    if corpus.skipped:
        notes.insert(0, f"{len(corpus.skipped):,} skipped, the first being {corpus.skipped[0]}")
    return results, notes


def _filtered(corpus: CorpusData, source_name: str, where: Sequence[Filter]) -> CorpusData:
    metadata = Metadata(corpus.sentences, source=source_name)
    kept, notes = apply_filters(metadata, [each.resolved(metadata) for each in where])
    return replace(
        corpus, sentences=[corpus.sentences[row] for row in kept], warnings=corpus.warnings + notes
    )
