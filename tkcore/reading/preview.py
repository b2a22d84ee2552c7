"""Examples to look at, beside the trees from which they were made."""

from tkcore.reading.treebank import Treebank
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import sources_by_file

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


def written_tree(bank: Treebank, position: int) -> Tree | None:
    """The brackets that an example came from, or None if its file gives heads instead."""
    sentence = bank.sentences[bank.sentence_rows[position]]
    source = sources_by_file([sentence], bank.options.sources[0]).get(sentence.file)
    return None if source is None else sentence.trees.get(source.name)
