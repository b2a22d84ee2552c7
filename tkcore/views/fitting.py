"""Fit a view to a corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from tkcore.trees.bracketed_dependencies import recover_dependencies
from tkcore.trees.columns import Column, Ints
from tkcore.trees.sentence import Dependencies, Sentence
from tkcore.trees.tree_sources import TreeSource
from tkcore.views.constituents import leaves_of, tagged_words
from tkcore.views.dependencies import either_tag, feature_names
from tkcore.views.labels import LabelRules, find_tag_separators, split_annotation
from tkcore.views.shown.coding import decided
from tkcore.views.tagsets import HISTORICAL, detect_tagset
from tkcore.views.view import View
from tkcore.views.words import WordRules, is_empty_element, is_starred_empty, split_lemma

_SAMPLE = 500
_FREQUENCY_SAMPLE = 10_000
_MOST_FUNCTION_WORDS = 150


def learn_view(view: View, sentences: Sequence[Sentence], sources: Sequence[TreeSource]) -> View:
    """Fill in how the corpus writes its labels and leaves, its tag sets and its function words.

    A learnt view stays as it is.
    """
    if view.tagsets is not None:
        return view
    if view.keeps_brackets() and not (view.features and any(tag_features(sentences, s) for s in sources)):
        return view
    if view.split_lemmas is None and any(has_lemma_leaves(sentences, source) for source in sources):
        view = replace(view, split_lemmas=True)
    view = _with_label_habits(
        view, [piece for source in sources for piece in _sample_pieces(sentences, source)]
    )
    tagsets: list[str] = []
    function_words: set[str] = set()
    for source in sources:
        if tagset := detect_tagset([tag for tag, _ in _spoken_words(view, sentences, source, _SAMPLE)]):
            tagsets.append(tagset)
        elif view.words == "grammar":
            words = [word for _, word in _spoken_words(view, sentences, source, _FREQUENCY_SAMPLE)]
            forms = [split_lemma(word)[0] for word in words] if view.split_lemmas else words
            function_words |= _commonest(list(map(lru_cache(maxsize=None)(WordRules(view).respelt), forms)))
    if view.coarse_tags and view.tags == "native":
        tagsets += filter(None, (_native_tagset(sentences, source) for source in sources))
    return replace(view, tagsets=tuple(dict.fromkeys(tagsets)), function_words=tuple(sorted(function_words)))


def knowing_empty_elements(view: View, sentences: Sequence[Sentence], source: TreeSource) -> View:
    """A view that shows trees as they are written learns nothing, but must still tell `(C 0)` from a word."""
    if view.tagsets is not None or source.kind != "constituency":
        return view
    learnt = learn_view(View(empty_elements=False, split_lemmas=False), sentences, [source])
    return replace(
        view, tagsets=learnt.tagsets, starred_empty=learnt.starred_empty, separators=learnt.separators
    )


def tagset_of(sentences: Sequence[Sentence], source: TreeSource) -> str | None:
    view = _with_label_habits(View(), _sample_pieces(sentences, source))
    return detect_tagset([tag for tag, _ in _spoken_words(view, sentences, source, _SAMPLE)])


def _native_tagset(sentences: Sequence[Sentence], source: TreeSource) -> str | None:
    """That of the second column of tags, which a dependency treebank may have beside the universal one."""
    parses = (dependencies_of(each, source) for each in source.sample(sentences, _SAMPLE))
    return detect_tagset([tag for parse in parses if parse for tag in parse.xpos])


def _with_label_habits(view: View, pieces: list[tuple[str, str]]) -> View:
    written = [label for label, _ in pieces]
    plain = {label: split_annotation(label).tag for label in set(written)}
    labels = list(map(plain.__getitem__, written))
    view = replace(view, annotated_tags=labels != written, separators=find_tag_separators(labels))
    bare = lru_cache(maxsize=None)(LabelRules(view.separators).bare)
    words = [(bare(label), word) for label, (_, word) in zip(labels, pieces, strict=True) if word]
    return replace(view, starred_empty=_stars_mark_empty(words))


def _stars_mark_empty(words: list[tuple[str, str]]) -> bool:
    """Where empty elements have a tag of their own, or the tags are a parser's, `*sigh*` is a word."""
    tagset = detect_tagset([tag for tag, _ in words])
    if tagset not in (None, HISTORICAL) or any(tag.startswith("-NONE") for tag, _ in words):
        return False
    starred = [(tag, word) for tag, word in words if is_starred_empty(tag, word)]
    if not any(len(word) > 1 for _, word in starred):
        return False
    return not all(is_empty_element(*pair, historical=tagset == HISTORICAL) for pair in starred)


def tag_features(sentences: Sequence[Sentence], source: TreeSource) -> list[str]:
    """The names of the features in constituents' tags, as in `NC##lem=chat|g=m##`, the commonest first."""
    features = (split_annotation(label).features for label, _ in _sample_pieces(sentences, source))
    counts = Counter(name for each in features for name in feature_names(each))
    return [name for name, _ in counts.most_common()]


def has_lemma_tags(sentences: Sequence[Sentence], source: TreeSource) -> bool:
    """Whether constituents' tags hold their words' lemmas."""
    return any(split_annotation(label).lemma for label, _ in _sample_pieces(sentences, source))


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


def _sample_pieces(sentences: Sequence[Sentence], source: TreeSource) -> list[tuple[str, str]]:
    """The labels in some constituency trees, each with its word, or with "" if it is a phrase's."""
    if source.kind != "constituency":
        return []
    labels, depth = _sample_nodes(sentences, source, _SAMPLE)
    is_leaf, tags, leaves = leaves_of(labels, depth)
    is_tagged, words = tags.passes(bool), np.full(len(depth), "", object)
    words[np.flatnonzero(is_leaf)[is_tagged] - 1] = leaves.texts[leaves.codes[is_tagged]]
    return list(zip(labels.at(~is_leaf).tolist(), words[~is_leaf].tolist(), strict=True))


def _sample_nodes(sentences: Sequence[Sentence], source: TreeSource, count: int) -> tuple[Column, Ints]:
    nodes = source.sample(sentences, count).nodes
    nodes = nodes.where(nodes["source"].passes(source.name.__eq__))
    return nodes["label"], nodes["depth"]


def _spoken_words(
    view: View, sentences: Sequence[Sentence], source: TreeSource, count: int
) -> list[tuple[str, str]]:
    """As `_sample_words`, by what the view has learnt of labels and empty elements."""
    rules = LabelRules(view.separators)
    plain = lru_cache(maxsize=None)(lambda tag: rules.without_suffix(split_annotation(tag).tag))
    words = [(plain(tag), word) for tag, word in _sample_words(sentences, source, count)]
    return [pair for pair in words if not (view.starred_empty and is_starred_empty(*pair))]


def _sample_words(sentences: Sequence[Sentence], source: TreeSource, count: int) -> list[tuple[str, str]]:
    """The tags and words of about `count` sentences, without empty elements."""
    if source.kind == "constituency":
        _, tags, leaves = leaves_of(*_sample_nodes(sentences, source, count))
        is_word = ~decided(partial(is_empty_element, historical=True), tags, leaves).passes(bool)
        return list(zip(tags.at(is_word).tolist(), leaves.at(is_word).tolist(), strict=True))
    words: list[tuple[str, str]] = []
    for sentence in source.sample(sentences, count).only("nodes", "words"):
        if heads := dependencies_of(sentence, source):
            words += zip(map(either_tag, heads.upos, heads.xpos), heads.forms, strict=True)
        else:
            tagged = tagged_words(sentence.trees[source.name])
            words += (pair for pair in tagged if not is_empty_element(*pair, historical=True))
    return words


def dependencies_of(sentence: Sentence, source: TreeSource) -> Dependencies | None:
    if source.written == "heads":
        return sentence.dependencies
    found = source.kind == "dependency" and recover_dependencies(sentence.trees[source.name], source.written)
    return found[0] if found else None
