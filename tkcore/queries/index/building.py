"""From sentences to the index of one source of trees."""

from collections.abc import Sequence

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.queries.index.base import Index
from tkcore.queries.index.constituents import ConstituentIndex
from tkcore.queries.index.dependencies import DependencyIndex
from tkcore.trees.sentence import Dependencies, Sentence
from tkcore.trees.tree_sources import TreeSource, find_source, sources_by_file, tree_sources
from tkcore.views.fitting import dependencies_of


def build_index(
    sentences: Sequence[Sentence], source: TreeSource | str | None = None, *, progress: Progress | None = None
) -> Index:
    """`source` may be a source's name or a kind, such as `Query.kind`. None takes the default trees."""
    progress = progress or Progress()
    if not isinstance(source, TreeSource):
        offered = tree_sources(sentences)
        if not offered:
            raise InputError("there are no trees to search")
        source = offered[0] if source is None else find_source(offered, source)
    by_file = sources_by_file(sentences, source)
    if source.kind == "constituency":
        names = {file: own.name for file, own in by_file.items()}
        trees = [s.trees.get(names[s.file]) if s.file in names else None for s in sentences]
        return ConstituentIndex(trees, progress)
    reading = progress.part(0.0, 0.5).track(sentences)
    found = [_dependencies(sentence, by_file.get(sentence.file)) for sentence in reading]
    ordered = all(own.written in ("heads", "grct") for own in by_file.values())
    structure = "grct" if source.written == "heads" else source.written

    def metadata(key: str) -> list[str | None]:
        return [each.id if key == "sent_id" else each.metadata.get(key) for each in sentences]

    building = progress.part(0.5, 1.0)
    return DependencyIndex(found, building, structure=structure, has_word_order=ordered, metadata=metadata)


def _dependencies(sentence: Sentence, source: TreeSource | None) -> Dependencies | None:
    return dependencies_of(sentence, source) if source and source.is_in(sentence) else None
