"""Find the keywords of a view that change nothing in a corpus."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from tkcore.trees.brackets import pieces_of
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import TreeSource, sources_by_file
from tkcore.views.constituents import ConstituentViewer
from tkcore.views.dependencies import DependencyViewer, distinct_words
from tkcore.views.fitting import dependencies_of
from tkcore.views.view import View

_Piece = tuple[str, ...]


def idle_keywords(view: View, sentences: Sequence[Sentence], source: TreeSource) -> list[str]:
    """The keywords of a learnt view without which every tree would be the same.

    A view treats each word and label by itself, so each distinct one is tried once. The search ends as soon
    as every keyword has changed something, and only an idle one costs a pass over the whole corpus.
    """
    others = {keyword: _show(other, source) for keyword, other in view.each_left_out().items()}
    if not others:
        return []
    show = _show(view, source)
    source_of = sources_by_file(sentences, source)
    seen: set[_Piece] = set()
    for sentence in sentences:
        own = source_of.get(sentence.file)
        if own is None or not own.is_in(sentence):
            continue
        if new := set(_pieces(sentence, own)) - seen:
            seen |= new
            others = {word: other for word, other in others.items() if all(show(p) == other(p) for p in new)}
            if not others:
                break
    return list(others)


def _show(view: View, source: TreeSource) -> Callable[[_Piece], object]:
    if source.kind == "constituency":
        return ConstituentViewer(view).show_piece
    return partial(DependencyViewer(view).show_word, structure=view.structure or source.written)


def _pieces(sentence: Sentence, source: TreeSource) -> Iterable[_Piece]:
    if source.kind == "constituency":
        return pieces_of(str(sentence.trees[source.name]))
    parse = dependencies_of(sentence, source)
    return distinct_words(parse) if parse else ()
