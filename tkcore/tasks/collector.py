"""What the tasks share: showing each sentence through the view, and gathering the examples cut from it."""

from collections import Counter
from collections.abc import Iterable, Mapping

from tkcore.common.errors import InputError, Skipped
from tkcore.formats.corpus import Corpus
from tkcore.tasks.read_options import ReadOptions
from tkcore.tasks.sentence_tree import Cut, SentenceTree
from tkcore.trees.sentence import Sentence, Span
from tkcore.trees.tree_sources import sources_by_file
from tkcore.trees.treebank import Context, Treebank
from tkcore.views.viewer import Viewer


class Collector:
    """`tally` counts what a task's rules had to settle. Each key becomes a warning with its count."""

    def __init__(self, corpus: Corpus, options: ReadOptions) -> None:
        if len(options.sources) > 1:
            raise InputError(f"the task {options.task!r} cuts its examples from one tree: name only one")
        source = options.sources[0]
        self._view = options.view
        self._viewer = Viewer(options.view)
        self._source_of = sources_by_file(corpus.sentences, source)
        self._labels: list[str] = []
        self._groups: list[str] = []
        self._units: list[str] = []
        self._vectors: list[Mapping[str, float]] = []
        self._has_documents = any(sentence.document for sentence in corpus.sentences)
        self._bank = Treebank([], None, None, [], [], tree_names=(source.name,), kind=source.kind)
        self._bank.has_words = options.view.words != "none"
        self.tally: Counter[str] = Counter()

    def tree_of(self, sentence: Sentence) -> SentenceTree | None:
        """None, with the sentence reported, if it has no tree."""
        source = self._source_of.get(sentence.file)
        viewed = self._viewer.show(sentence, source) if source else None
        if source is None or viewed is None:
            self.skip(sentence, f"it has no {self._bank.kind} tree, or the view leaves nothing of it")
            return None
        word_centred = viewed.heads is not None and (self._view.structure or source.written) in (
            "lct",
            "loct",
        )
        return SentenceTree(
            viewed, tagged=self._bank.has_words and not word_centred, word_centred=word_centred
        )

    def fits(self, sentence: Sentence, tree: SentenceTree, spans: Iterable[Span]) -> bool:
        """Whether every span lies inside the sentence. If one does not, the sentence is reported."""
        length = len(tree.word_nodes)
        for label, start, end in spans:
            if not 0 <= start < end <= length:
                where = f"words {start + 1} to {end}"
                self.skip(sentence, f"its {label} ({where}) lies outside the sentence of {length} words")
                return False
        return True

    def skip(self, sentence: Sentence, reason: str) -> None:
        self._bank.skipped.append(Skipped(sentence.file, sentence.line, reason))

    def add(
        self,
        sentence: Sentence,
        tree: SentenceTree,
        cut: Cut,
        marks: tuple[Span, ...],
        *,
        label: str,
        name: str,
        unit: str,
        vector: Mapping[str, float] | None = None,
    ) -> None:
        viewed, bank = tree.viewed, self._bank
        bank.trees.append(cut.tree)
        bank.ids.append(name)
        bank.contexts.append(
            Context(
                sentence.file,
                sentence.line,
                viewed.words,
                cut.word_nodes,
                viewed.heads,
                viewed.relations,
                marks,
                cut.marked_nodes,
            )
        )
        self._labels.append(label)
        self._units.append(unit)
        self._groups.append(sentence.document or unit)
        if vector is not None:
            self._vectors.append(vector)

    def finish(self, background: str | None = None) -> Treebank:
        bank = self._bank
        bank.labels = self._labels if any(self._labels) else None
        bank.groups = self._groups if self._has_documents else None
        bank.units = self._units
        bank.vectors = self._vectors or None
        bank.background = background
        bank.warnings = [f"{rule}: {count:,}." for rule, count in sorted(self.tally.items())]
        return bank
