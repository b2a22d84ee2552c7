"""Examples to look at, beside the trees from which they were made."""

from tkcore.formats.corpus import Corpus
from tkcore.tasks.read_options import ReadOptions
from tkcore.tasks.sentences import hide_label
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import sources_by_file
from tkcore.trees.treebank import Treebank
from tkcore.views.viewer import Viewer

_READABLE_WORDS = range(5, 10)
_EXAMPLES = 50


def readable_examples(bank: Treebank) -> dict[str, list[int]]:
    """Some positions for each class, those of short but whole sentences first."""
    found: dict[str, list[int]] = {}
    labels = bank.labels or [""] * len(bank)
    order = sorted(range(len(bank)), key=lambda at: _awkwardness(bank.contexts[at].words))
    for position in order:
        positions = found.setdefault(labels[position], [])
        if len(positions) < _EXAMPLES:
            positions.append(position)
    return dict(sorted(found.items()))


def _awkwardness(words: tuple[str, ...]) -> tuple[bool, bool]:
    return len(words) not in _READABLE_WORDS, words[-1:] not in ((".",), ("?",))


def written_tree(corpus: Corpus, bank: Treebank, position: int) -> Tree | None:
    """The brackets that an example came from, or None if its file gives heads instead."""
    options, context = ReadOptions.from_dict(bank.options), bank.contexts[position]
    on_line = [each for each in corpus.sentences if each.line == context.line and each.file == context.file]
    source = sources_by_file(on_line, options.sources[0]).get(context.file)
    if source is None or source.written == "heads":
        return None
    viewer = Viewer(options.view)
    for sentence in on_line:
        viewed = viewer.show(hide_label(sentence, options), source)
        if len(on_line) == 1 or (viewed and viewed.tree == bank.trees[position]):
            return sentence.trees[source.name]
    return None
