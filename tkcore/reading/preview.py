"""Examples to look at, beside the trees from which they were made."""

from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import readable
from tkcore.trees.context import Context, running_text
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import sources_by_file, spread

_READABLE_WORDS = range(5, 10)
_EXAMPLES = 50
_WORDS_BESIDE = 3


def readable_examples(bank: Treebank) -> dict[str, list[int]]:
    """Some positions for each class, those of short but whole sentences first."""
    found: dict[str, list[int]] = {}
    labels = bank.classes()
    order = sorted(range(len(bank)), key=lambda at: _awkwardness(bank.contexts[at].words))
    for position in order:
        positions = found.setdefault(labels[position], [])
        if len(positions) < _EXAMPLES:
            positions.append(position)
    return dict(sorted(found.items()))


def smallest_examples(bank: Treebank, count: int) -> dict[str, list[int]]:
    """For each class, some positions spread over the smaller half of its trees, which fit side by side."""
    members: dict[str, list[int]] = {}
    for position, label in enumerate(bank.classes() if bank.labels else ()):
        members.setdefault(label, []).append(position)
    for positions in members.values():
        positions.sort(key=lambda at: len(str(bank.trees[at])))
        del positions[max(count, len(positions) // 2) :]
    return {label: list(spread(members[label], count)) for label in sorted(members)}


def marked_sentence(context: Context) -> str:
    """The words around a task's marks, with each mark in square brackets."""
    words = list(map(readable, context.words))
    for _, start, end in context.marks:
        spoken = [at for at in range(start, end) if words[at]] or [start]
        words[spoken[0]] = "[" + words[spoken[0]]
        words[spoken[-1]] += "]"
    first = max(0, min((span.start for span in context.marks), default=0) - _WORDS_BESIDE)
    last = max((span.end for span in context.marks), default=0) + _WORDS_BESIDE
    before = "… " if first > 0 else ""
    after = " …" if last < len(words) else ""
    return before + running_text(words[first:last]) + after


def _awkwardness(words: tuple[str, ...]) -> tuple[bool, bool]:
    return len(words) not in _READABLE_WORDS, words[-1:] not in ((".",), ("?",))


def written_tree(bank: Treebank, position: int) -> Tree | None:
    """The brackets that an example came from, or None if its file gives heads instead."""
    sentence = bank.sentences[bank.sentence_rows[position]]
    source = sources_by_file([sentence], bank.options.sources[0]).get(sentence.file)
    return None if source is None else sentence.trees.get(source.name)
