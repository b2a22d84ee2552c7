"""The plain task: each sentence is one example."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from tkcore.common.errors import Skipped
from tkcore.common.progress import Progress
from tkcore.formats.corpus import Corpus
from tkcore.labels.keys import label_values, without_label
from tkcore.tasks.read_options import ReadOptions
from tkcore.tasks.selection import select
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import TreeSource, sources_by_file
from tkcore.trees.treebank import Context, Treebank
from tkcore.views.view import Viewed
from tkcore.views.viewer import Viewer


def build_sentences(corpus: Corpus, options: ReadOptions, progress: Progress | None = None) -> Treebank:
    main, *others = options.sources
    source_of = sources_by_file(corpus.sentences, main)
    bank = Treebank([], None, None, [], [], kind=main.kind, tree_names=tuple(s.name for s in options.sources))
    bank.has_words = options.view.words != "none"
    sentences = _with_trees(corpus.sentences, source_of, main, bank)
    documents = [sentence.document for sentence in sentences]
    selection = select(sentences, _values(sentences, options), documents, options)
    bank.skipped += selection.skipped
    bank.warnings += selection.warnings

    viewer = Viewer(options.view)
    shown: list[Sentence] = []
    labels: list[str] = []
    for number, position in enumerate((progress or Progress()).track(selection.positions)):
        sentence = hide_label(sentences[position], options)
        viewed = viewer.show(sentence, source_of[sentence.file])
        if viewed is None:
            reason = "the view leaves nothing of it: it has only punctuation or empty elements"
            bank.skipped.append(Skipped(sentence.file, sentence.line, reason))
            continue
        shown.append(sentence)
        bank.trees.append(viewed.tree)
        bank.contexts.append(context_of(sentence, viewed))
        if selection.labels:
            labels.append(selection.labels[number])

    bank.labels = labels or None
    short = _short_names(list(source_of))
    bank.groups = _groups(shown, [short[sentence.file] for sentence in shown], bank.labels)
    bank.ids = _ids(shown, short)
    if others:
        rows = ([viewer.show(sentence, source) for source in others] for sentence in shown)
        bank.other_trees = [tuple(viewed.tree if viewed else None for viewed in row) for row in rows]
    if any(sentence.vector for sentence in shown):
        bank.vectors = [sentence.vector or {} for sentence in shown]
    return bank


def _with_trees(
    sentences: Sequence[Sentence], source_of: dict[str, TreeSource], main: TreeSource, bank: Treebank
) -> list[Sentence]:
    """The sentences that have the tree. The others are reported in the bank."""
    usable = []
    unused_files: Counter[str] = Counter()
    for sentence in sentences:
        source = source_of.get(sentence.file)
        if source is None:
            unused_files[sentence.file] += 1
        elif source.is_in(sentence):
            usable.append(sentence)
        else:
            bank.skipped.append(Skipped(sentence.file, sentence.line, f"it has no tree in {source.name!r}"))
    if unused_files:
        bank.warnings.append(
            f"Left out {unused_files.total():,} sentences in {len(unused_files):,} of the files, such as "
            f"{next(iter(unused_files))}, because they have no {main.kind} trees."
        )
    return usable


def _values(sentences: Sequence[Sentence], options: ReadOptions) -> list[str] | None:
    if options.label is None:
        return None
    return label_values(sentences, options.label, options.label_table, options.sources[0].name)


def hide_label(sentence: Sentence, options: ReadOptions) -> Sentence:
    """The sentence without the class that its trees spell out, if they do."""
    if not options.labelled_nodes:
        return sentence
    every_node = options.labelled_nodes == "all"
    trees = {name: without_label(tree, every_node=every_node) for name, tree in sentence.trees.items()}
    return replace(sentence, trees=trees)


def context_of(sentence: Sentence, viewed: Viewed) -> Context:
    words, word_nodes = viewed.words, viewed.word_nodes
    if viewed.dropped_empty and word_nodes is not None:
        spoken = sorted(set(range(len(words))).difference(viewed.dropped_empty))
        words, word_nodes = tuple(words[at] for at in spoken), [word_nodes[at] for at in spoken]
    return Context(sentence.file, sentence.line, words, word_nodes, viewed.heads, viewed.relations)


def _short_names(files: list[str]) -> dict[str, str]:
    """The files' names from the last folder that they share."""
    levels = zip(*(file.split("/")[:-1] for file in files), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {file: file.split("/", max(shared - 1, 0))[-1] for file in files}


def _ids(sentences: Sequence[Sentence], short: dict[str, str]) -> list[str]:
    """A sentence without an id gets its file and line, and a number if it is not the first there."""
    seen: Counter[str] = Counter()

    def place(sentence: Sentence) -> str:
        name = f"{short[sentence.file]}:{sentence.line}"
        seen[name] += 1
        return name if seen[name] == 1 else f"{name}.{seen[name]}"

    return [sentence.id or place(sentence) for sentence in sentences]


def _groups(sentences: Sequence[Sentence], files: list[str], labels: list[str] | None) -> list[str] | None:
    """Document ids or, where each file holds one class and a class has several, the files."""
    if any(sentence.document for sentence in sentences):
        return [sentence.document or file for sentence, file in zip(sentences, files, strict=True)]
    if labels is None:
        return None
    pairs = set(zip(files, labels, strict=True))
    return files if len(set(labels)) < len(pairs) == len(set(files)) else None
