"""Find the keywords of a view that change nothing in a corpus."""

from collections.abc import Callable, Iterator, Sequence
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
    candidates = view.each_left_out()
    undecided = {
        word: _show(other, source) for word, other in candidates.items() if _applies(word, view, source)
    }
    show = _show(view, source)
    active: set[str] = set()
    for piece in _distinct_pieces(sentences, source) if undecided else ():
        shown = show(piece)
        for keyword in [word for word, other in undecided.items() if other(piece) != shown]:
            active.add(keyword)
            del undecided[keyword]
        if not undecided:
            break
    return [keyword for keyword in candidates if keyword not in active]


def _applies(keyword: str, view: View, source: TreeSource) -> bool:
    """False where the kind of tree settles it, which spares a pass over the corpus."""
    if source.kind == "dependency":
        return keyword not in ("no-function-tags", "no-indices", "no-empty", "split-lemmas")
    if keyword == "lemma":
        return view.annotated_tags or bool(view.split_lemmas)
    return view.annotated_tags if keyword.startswith("features=") else keyword != "native"


def _show(view: View, source: TreeSource) -> Callable[[_Piece], object]:
    if source.kind == "constituency":
        return ConstituentViewer(view).show_piece
    return partial(DependencyViewer(view).show_word, structure=view.structure or source.written)


def _distinct_pieces(sentences: Sequence[Sentence], source: TreeSource) -> Iterator[_Piece]:
    source_of = sources_by_file(sentences, source)
    seen: set[_Piece] = set()
    seen_stretches: set[str] = set()
    for sentence in sentences:
        own = source_of.get(sentence.file)
        if own is None or not own.is_in(sentence):
            continue
        pieces: set[_Piece]
        if own.kind == "constituency":
            # Cutting at brackets is far quicker than finding pieces, and few of the stretches are new.
            stretches = set(str(sentence.trees[own.name]).split("(")) - seen_stretches
            seen_stretches |= stretches
            pieces = {piece for stretch in stretches for piece in pieces_of("(" + stretch)}
        else:
            parse = dependencies_of(sentence, own)
            pieces = distinct_words(parse) if parse else set()
        yield from pieces - seen
        seen |= pieces
