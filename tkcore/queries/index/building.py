"""From sentences to the index of one source of trees."""

from collections.abc import Sequence

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.queries.index.base import Index
from tkcore.queries.index.constituents import ConstituentIndex
from tkcore.queries.index.dependencies import DependencyIndex
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences
from tkcore.trees.tree_sources import TreeSource, constituents_of, find_source, sources_by_file, tree_sources
from tkcore.views.fitting import dependencies_of, knowing_empty_elements
from tkcore.views.view import View
from tkcore.views.words import WordRules


def build_index(
    sentences: Sequence[Sentence], source: TreeSource | str | None = None, *, progress: Progress | None = None
) -> Index:
    """`source` may be a source's name or a kind, such as `Query.kind`. None takes the default trees.

    A table keeps its index. Two threads that ask at once may both build it, so that either can be cancelled.
    """
    table = Sentences.of(sentences)
    if not isinstance(source, TreeSource):
        offered = tree_sources(table)
        if not offered:
            raise InputError("there are no trees to search")
        source = offered[0] if source is None else find_source(offered, source)
    if source not in table.indexes:
        build = _constituents if source.kind == "constituency" else _dependencies
        table.indexes[source] = build(table, source, progress or Progress())
    return table.indexes[source]


def _constituents(table: Sentences, source: TreeSource, progress: Progress) -> Index:
    # An index must not hold the table that holds it.
    nodes = table.only("nodes")

    def rules() -> WordRules:
        return WordRules(knowing_empty_elements(View(), nodes, source))

    trees = constituents_of(table, sources_by_file(table, source))
    return ConstituentIndex(trees, rules, table.keeper(repr(source)), progress)


def _dependencies(table: Sentences, source: TreeSource, progress: Progress) -> Index:
    by_file = sources_by_file(table, source)
    written = {own.written for own in by_file.values()}

    def recovered(sentence: Sentence) -> Sentence:
        own = by_file.get(sentence.file)
        parse = dependencies_of(sentence, own) if own and own.is_in(sentence) else None
        return Sentence(sentence.file, sentence.line, dependencies=parse)

    progress.update(0.0)
    parsed = table if written == {"heads"} else Sentences.of(map(recovered, progress.track(table)))
    structure = "grct" if source.written == "heads" else source.written
    return DependencyIndex(
        parsed.words,
        table,
        table.keeper(repr(source)),
        structure=structure,
        has_word_order=written <= {"heads", "grct"},
    )
