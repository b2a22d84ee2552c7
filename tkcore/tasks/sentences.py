"""The plain task: each sentence is one example."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress

from tkcore.tasks.cutter import Cutter, Shown, Site
from tkcore.tasks.options import TaskOptions
from tkcore.trees.context import Context
from tkcore.trees.sentence import Sentence
from tkcore.views.view import Viewed


def sentence_sites(sentences: Iterable[Sentence], cutter: Cutter, options: TaskOptions) -> Iterator[Site]:
    unused_files: Counter[str] = Counter()
    for sentence in sentences:
        source = cutter.source_of.get(sentence.file)
        if source is None:
            unused_files[sentence.file] += 1
        elif cutter.has_tree[sentence.row]:
            yield Site(sentence, name=sentence.id, vector=sentence.vector)
        else:
            cutter.skip(sentence, f"it has no tree in {source.name!r}")
    if unused_files:
        cutter.warnings.append(
            f"Left out {unused_files.total():,} sentences in {len(unused_files):,} of the files, such as "
            f"{next(iter(unused_files))}, because they have no {cutter.source.kind} trees."
        )


def as_whole(sentence: Sentence, viewed: Viewed | None, cutter: Cutter) -> Shown | None:
    """None, with the sentence reported, if the view leaves nothing of it."""
    if viewed is None:
        cutter.skip(sentence, "the view leaves nothing of it: it has only punctuation or empty elements")
        return None
    words, word_nodes = viewed.words, viewed.word_nodes
    if word_nodes is not None and -1 in word_nodes and "" in words:
        kept = [word or node >= 0 for word, node in zip(words, word_nodes, strict=True)]
        words, word_nodes = tuple(compress(words, kept)), list(compress(word_nodes, kept))
    context = Context(sentence.file, sentence.line, words, word_nodes, viewed.heads, viewed.relations)
    return Shown(viewed.tree, context)
