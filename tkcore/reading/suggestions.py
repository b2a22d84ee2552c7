"""What a corpus offers, and the choices that suit it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from tkcore.formats.corpus import Corpus
from tkcore.formats.files.catalogue import Entry
from tkcore.formats.files.sources import Source, Upload
from tkcore.labels.classes import ClassEdits
from tkcore.labels.keys import labels_every_node
from tkcore.labels.offers import LabelSource, describe_label, find_label_sources, guess_label
from tkcore.labels.table import LabelTable, file_stem
from tkcore.reading.resolving import sentences_with
from tkcore.tasks.read_options import SENTENCES, ReadOptions
from tkcore.tasks.registry import TASKS
from tkcore.trees.tree_sources import TreeSource, spread
from tkcore.views.dependencies import feature_names
from tkcore.views.view import View
from tkcore.views.viewer import has_lemma_leaves

# Up to the first size, training takes about a minute; a sample of the second takes seconds.
_LARGE_CORPUS = 20_000
_SAMPLE_SIZE = 10_000
_LONGEST_NAME = 60
_CAPS = (2000, 1000, 500, 300, 200, 150, 100, 50, 20, 10)


@dataclass(frozen=True)
class Survey:
    """For one source of trees. `label` is the likeliest, and `cap` makes a large corpus quick to train on."""

    label_sources: list[LabelSource]
    label: str | None
    lemma_leaves: bool
    lemmas: bool
    two_tagsets: bool
    features: list[str]
    cap: int | None


def survey(
    corpus: Corpus, source: TreeSource, table: LabelTable | None = None, label: str | None = None
) -> Survey:
    """The source that gives the same classes as `label` comes first."""
    sentences = sentences_with(corpus, source)
    sample = spread(sentences, 1000) if source.written == "heads" else ()
    parses = [sentence.dependencies for sentence in sample if sentence.dependencies]
    features = Counter(name for parse in parses for word in parse.features for name in feature_names(word))
    lemma_leaves = has_lemma_leaves(sentences, source)
    label_sources = find_label_sources(sentences, table, source.name)
    if label is not None and table is None:
        wanted = describe_label(sentences, label, source.name).classes
        label_sources.sort(key=lambda found: found.classes != wanted)
    # Any constituents differ in their top nodes, but those are seldom what is to be compared.
    likely = [
        found.label
        for found in label_sources
        if found.label != "root" or labels_every_node(sentences, source.name)
    ]
    return Survey(
        label_sources=label_sources,
        label=next(iter(likely), None),
        lemma_leaves=lemma_leaves,
        lemmas=lemma_leaves or any(any(parse.lemmas) for parse in parses),
        two_tagsets=any(any(parse.upos) and any(parse.xpos) and parse.upos != parse.xpos for parse in parses),
        features=[name for name, _ in features.most_common(50)],
        cap=_suggested_cap(Counter(sentence.document or sentence.file for sentence in sentences)),
    )


def _suggested_cap(sizes: Counter[str]) -> int | None:
    if sizes.total() <= _LARGE_CORPUS:
        return None
    return next(
        (cap for cap in _CAPS if sum(min(size, cap) for size in sizes.values()) <= _SAMPLE_SIZE), None
    )


def offered_tasks(corpus: Corpus) -> list[str]:
    """The tasks that the corpus is annotated for, the likeliest first."""
    tasks = [name for name, task in TASKS.items() if task.applies(corpus)]
    if len(tasks) > 1 and ("relations" in tasks or guess_label(corpus.sentences) is None):
        tasks.sort(key=lambda name: name == SENTENCES)
    return tasks


def catalogue_options(entry: Entry) -> ReadOptions:
    """How a corpus of the catalogue is best read."""
    return ReadOptions(entry.label, view=View.parse(entry.view), classes=ClassEdits(entry.bins))


def corpus_name(sources: Sequence[Source]) -> str:
    """What the files' names share, or else the first of them."""
    names = [each.name if isinstance(each, Upload) else PurePath(each).name for each in sources]
    stems = [name.partition("/")[0] if "/" in name else file_stem(name) for name in names]
    starts = [stems[0][: joint.start()] for joint in re.finditer(r"[\W_]|$", stems[0])]
    shared = [start for start in starts if start and all(stem.startswith(start) for stem in stems)]
    others = stems[-1] if len(stems) == 2 else f"{len(stems) - 1} more"
    return (shared[-1] if shared else f"{stems[0]} and {others}")[:_LONGEST_NAME]
