"""Settle what the options leave open: which trees, which label, and what the view must learn."""

from dataclasses import replace

from tkcore.common.errors import InputError
from tkcore.formats.corpus import Corpus
from tkcore.labels.classes import ClassEdits
from tkcore.labels.keys import label_values, labels_every_node, resolve_label
from tkcore.labels.offers import guess_label
from tkcore.labels.table import LabelTable
from tkcore.tasks.read_options import SENTENCES, ReadOptions
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import TreeSource, closest_source, find_source, sources_by_file, tree_sources
from tkcore.views.view import View
from tkcore.views.viewer import learn_view


def resolve_options(corpus: Corpus, options: ReadOptions) -> ReadOptions:
    offered = tree_sources(corpus.sentences)
    if not offered:
        raise InputError("the files hold no trees", next(iter(corpus.files), None))
    sources = tuple(find_source(offered, name) for name in options.tree) or (_default(offered, options.view),)
    view = learn_view(_with_structure(options.view, sources), corpus.sentences, sources)
    options = replace(options, sources=sources, tree=tuple(source.name for source in sources), view=view)
    if options.task == SENTENCES:
        return _with_label(sentences_with(corpus, sources[0]), options)
    if options.label is not None or options.label_table is not None:
        raise InputError(f"the task {options.task!r} has classes of its own, so it takes no label")
    return options


def _default(offered: list[TreeSource], view: View) -> TreeSource:
    """The first source, unless the view is one for dependencies."""
    wants_dependencies = view.structure or view.features
    return next((s for s in offered if wants_dependencies and s.kind == "dependency"), offered[0])


def sentences_with(corpus: Corpus, source: TreeSource) -> list[Sentence]:
    """The sentences of the files that have this source or one like it."""
    files = sources_by_file(corpus.sentences, source)
    return [sentence for sentence in corpus.sentences if sentence.file in files]


def _with_structure(view: View, sources: tuple[TreeSource, ...]) -> View:
    """Name the structure of the dependency trees, so that files of another format are given the same."""
    written = {source.written for source in sources if source.kind == "dependency"}
    if not written and (view.structure or view.features):
        asked = view.structure or "features"
        raise InputError(
            f"the view {asked!r} is for dependency trees, and {sources[0].name!r} has constituents"
        )
    if view.structure is None and len(written) == 1:
        return replace(view, structure=written.pop().replace("heads", "grct"))
    return view


def _with_label(sentences: list[Sentence], options: ReadOptions) -> ReadOptions:
    table, tree = options.label_table, options.tree[0]
    if table:
        table.check_join(sentences)
    if options.label is None:
        label = guess_label(sentences, table, tree)
    else:
        label = resolve_label(sentences, options.label, table)
    if label is None:
        if options.classes != ClassEdits():
            raise InputError("classes cannot be binned, renamed or dropped until a label is named")
        return options
    values = set(label_values(sentences, label, table, tree))
    if not any(values):
        raise InputError(f"no tree has a value for the label {label!r}")
    options.classes.check_names(options.classes.binned(values).values())
    if table:
        options = replace(options, label_table=LabelTable(table.name, {label: table.columns[label]}))
    elif label == "root" and not any("root" in sentence.metadata for sentence in sentences):
        options = replace(options, labelled_nodes="all" if labels_every_node(sentences, tree) else "root")
    return replace(options, label=label)


def options_for_other_files(corpus: Corpus, options: ReadOptions, *, labelled: bool) -> ReadOptions:
    """Resolved options, pointed at the trees and the label as another corpus names them."""
    offered = tree_sources(corpus.sentences)
    wanted, *others = options.sources or offered[:1] or [TreeSource("tree", "constituents")]
    main = closest_source(offered, wanted)
    if main is None:
        raise InputError(
            f"it has no {wanted.kind} trees, as the training data have", next(iter(corpus.files), None)
        )
    label = _label_in(corpus.sentences, options) if labelled else None
    return replace(options, sources=(main, *others), label=label, labelled=labelled, max_per_document=None)


def _label_in(sentences: list[Sentence], options: ReadOptions) -> str | None:
    """The same label as these files spell it, or None if they lack it."""
    if options.label is None:
        return None
    try:
        label = resolve_label(sentences, options.label, options.label_table)
    except InputError:
        return None
    return label if any(label_values(sentences, label, options.label_table, options.tree[0])) else None
