"""Fit a view to a corpus, then show sentences through it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tkcore.trees.bracketed_dependencies import recover_dependencies
from tkcore.trees.brackets import bare_leaves
from tkcore.trees.sentence import Dependencies, Sentence
from tkcore.trees.tree_sources import TreeSource, spread
from tkcore.views.constituents import ConstituentViewer, tagged_words
from tkcore.views.dependencies import DependencyViewer
from tkcore.views.tagsets import detect_tagset
from tkcore.views.view import View, Viewed
from tkcore.views.words import is_empty_element, split_lemma

_SAMPLE = 500
_FREQUENCY_SAMPLE = 10_000
_MOST_FUNCTION_WORDS = 150


class Viewer:
    """Shows sentences through a view that `learn_view` has fitted."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._as_written = _is_as_written(view)
        self._constituents = ConstituentViewer(view)
        self._dependencies = DependencyViewer(view)

    def show(self, sentence: Sentence, source: TreeSource) -> Viewed | None:
        """None if the sentence lacks that tree or the view leaves nothing of it."""
        structure = self._view.structure
        if source.written == "heads":
            heads = sentence.dependencies
            return None if heads is None else self._dependencies.show(heads, structure or "grct")
        tree = sentence.trees.get(source.name)
        if tree is None:
            return None
        if source.kind == "dependency" and (recovered := recover_dependencies(tree, source.written)):
            heads, word_nodes = recovered
            if self._as_written and structure in (None, source.written):
                return Viewed(tree, heads.forms, word_nodes, heads.heads, heads.relations)
            return self._dependencies.show(heads, structure or source.written)
        if self._as_written:
            return Viewed(tree, tuple(bare_leaves(str(tree))), None)
        return self._constituents.show(tree)


def _is_as_written(view: View) -> bool:
    keeps = view.punctuation and view.function_tags and view.indices and view.empty_elements
    return keeps and view.words == "all" and not view.lemma and not view.split_lemmas


def learn_view(view: View, sentences: Sequence[Sentence], sources: Sequence[TreeSource]) -> View:
    """Fill in the tag sets, the function words and whether leaves are split. A learnt view stays as it is."""
    if view.tagsets is not None or _is_as_written(view):
        return view
    if view.split_lemmas is None and any(has_lemma_leaves(sentences, source) for source in sources):
        view = replace(view, split_lemmas=True)
    tagsets: list[str] = []
    function_words: set[str] = set()
    for source in sources:
        if tagset := detect_tagset([tag for tag, _ in _sample_words(sentences, source, _SAMPLE)]):
            tagsets.append(tagset)
        elif view.words == "grammar":
            words = [word for _, word in _sample_words(sentences, source, _FREQUENCY_SAMPLE)]
            function_words |= _commonest([split_lemma(w)[0] for w in words] if view.split_lemmas else words)
    return replace(view, tagsets=tuple(dict.fromkeys(tagsets)), function_words=tuple(sorted(function_words)))


def has_lemma_leaves(sentences: Sequence[Sentence], source: TreeSource) -> bool:
    """Whether the leaves are written `word-lemma`."""
    if source.kind != "constituency":
        return False
    leaves = [leaf for _, leaf in _sample_words(sentences, source, _SAMPLE)]
    return sum(bool(split_lemma(leaf)[1]) for leaf in leaves) > 0.8 * len(leaves)


def _commonest(words: list[str]) -> set[str]:
    """The most frequent words that together make up half of the text, as function words roughly do."""
    counts = Counter(word.lower() for word in words if any(map(str.isalpha, word)))
    chosen, left = set(), counts.total() / 2
    for word, count in counts.most_common(_MOST_FUNCTION_WORDS):
        if left <= 0 or count < 3:
            break
        chosen.add(word)
        left -= count
    return chosen


def _sample_words(sentences: Sequence[Sentence], source: TreeSource, count: int) -> list[tuple[str, str]]:
    """The tags and words of about `count` sentences, without empty elements."""
    words: list[tuple[str, str]] = []
    for sentence in spread(list(filter(source.is_in, sentences)), count):
        if heads := _dependencies(sentence, source):
            tags = (upos or xpos for upos, xpos in zip(heads.upos, heads.xpos, strict=True))
            words += zip(tags, heads.forms, strict=True)
        else:
            tagged = tagged_words(sentence.trees[source.name])
            words += (pair for pair in tagged if not is_empty_element(*pair, historical=True))
    return words


def _dependencies(sentence: Sentence, source: TreeSource) -> Dependencies | None:
    if source.written == "heads":
        return sentence.dependencies
    if source.kind == "dependency" and (
        found := recover_dependencies(sentence.trees[source.name], source.written)
    ):
        return found[0]
    return None
