"""Make a tree whose phrases may have gaps into an ordinary one, with every word in its place."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from tkcore.common.errors import InputError
from tkcore.formats import limits
from tkcore.formats.reader import InputFile
from tkcore.trees.brackets import UNLABELLED_ROOT, Nodes, safe_label
from tkcore.trees.tree import Tree

_MADE_CONTINUOUS = (
    "discontinuous phrases were made continuous. Each keeps the stretch with its head (or else its "
    "longest), and the rest moves up to the phrase above. Word order is unchanged."
)
VIRTUAL_ROOTS = ("ROOT", "TOP", "VROOT")
_NO_FUNCTION = ("", "-", "--", "_")


class Node(NamedTuple):
    """A word with its tag, or a phrase (`word` is None). `parent` is another node's key, or None."""

    key: str
    category: str
    function: str
    parent: str | None
    word: str | None = None


def continuous_tree(nodes: Sequence[Node], file: InputFile, line: int) -> Tree:
    """The tree under a ROOT, with a warning if a phrase had to be split. Words must be given in order.

    A phrase's function becomes a function tag, as in `NP-SB`.
    """
    limits.check_count(len(nodes), limits.MAX_NODES, "nodes")
    children = _children(nodes)
    words = [at for at, node in enumerate(nodes) if node.word is not None]
    if not words:
        raise InputError("the sentence has no words")
    spans = {at: (position, position + 1) for position, at in enumerate(words)}
    punctuation = _release_punctuation(nodes, children, words)
    # Positions among the attached words, so that loose punctuation makes no gap.
    ranks = [0, *accumulate(int(at not in punctuation) for at in words)]
    root, split = len(nodes), False
    raised: dict[int, list[int]] = {}
    for phrase in reversed(_top_down(children, nodes)):
        members = [at for child in children[phrase] for at in (child, *raised.pop(child, ())) if at in spans]
        members.sort(key=spans.__getitem__)
        if not members:
            children[phrase] = []
            continue
        stretches = [members] if phrase == root else _stretches(members, spans, ranks)
        heads = {child for child in children[phrase] if nodes[child].function.upper() == "HD"}
        kept = max(
            stretches, key=lambda run: (not heads.isdisjoint(run), spans[run[-1]][1] - spans[run[0]][0])
        )
        raised[phrase] = [at for run in stretches if run is not kept for at in run]
        split = split or len(stretches) > 1
        children[phrase], spans[phrase] = kept, (spans[kept[0]][0], spans[kept[-1]][1])
    for at in punctuation:
        _attach(at, root, children, spans)
    if split:
        file.warn(_MADE_CONTINUOUS, line)
    return _written(nodes, children)


def _children(nodes: Sequence[Node]) -> list[list[int]]:
    """The last list is the root's."""
    places = {node.key: at for at, node in enumerate(nodes) if node.word is None}
    if len(places) < sum(node.word is None for node in nodes):
        raise InputError("two phrases have the same id")
    children: list[list[int]] = [[] for _ in range(len(nodes) + 1)]
    for at, node in enumerate(nodes):
        if node.parent is not None and node.parent not in places:
            raise InputError(f"the phrase {node.parent} is named as a parent but is not in the sentence")
        children[len(nodes) if node.parent is None else places[node.parent]].append(at)
    return children


def _release_punctuation(nodes: Sequence[Node], children: list[list[int]], words: list[int]) -> set[int]:
    """Take from the root, or a virtual root, the words that no phrase claims and that have no letters."""
    tops = [at for at in children[-1] if nodes[at].word is None and nodes[at].category in VIRTUAL_ROOTS]
    children[-1] = [at for at in children[-1] if at not in tops]
    for top in tops:
        children[-1] += children[top]
        children[top] = []
    marks = {at for at in words if not any(map(str.isalnum, nodes[at].word or ""))}
    loose = marks.intersection(children[-1])
    children[-1] = [at for at in children[-1] if at not in loose] + tops
    return loose


def _top_down(children: list[list[int]], nodes: Sequence[Node]) -> list[int]:
    phrases = [len(nodes)]
    for phrase in phrases:
        phrases.extend(child for child in children[phrase] if nodes[child].word is None)
    if len(phrases) - 1 < sum(node.word is None for node in nodes):
        raise InputError("the phrases form a cycle: one lies inside itself")
    return phrases


def _stretches(members: list[int], spans: dict[int, tuple[int, int]], ranks: list[int]) -> list[list[int]]:
    stretches = [members[:1]]
    for member in members[1:]:
        if ranks[spans[stretches[-1][-1]][1]] != ranks[spans[member][0]]:
            stretches.append([])
        stretches[-1].append(member)
    return stretches


def _attach(mark: int, phrase: int, children: list[list[int]], spans: dict[int, tuple[int, int]]) -> None:
    """Hang punctuation from the lowest phrase that has words on both sides of it."""
    position = spans[mark][0]
    while True:
        siblings = children[phrase]
        place = bisect_left(siblings, position, key=lambda child: spans[child][0])
        if place == 0 or spans[siblings[place - 1]][1] <= position:
            siblings.insert(place, mark)
            return
        phrase = siblings[place - 1]


def _written(nodes: Sequence[Node], children: list[list[int]]) -> Tree:
    written = Nodes([UNLABELLED_ROOT], [-1])
    pending = [(child, 0) for child in reversed(children[-1])]
    while pending:
        at, parent = pending.pop()
        node, place = nodes[at], len(written.labels)
        tagged = node.word is None and node.function not in _NO_FUNCTION
        written.labels.append(safe_label(f"{node.category}-{node.function}" if tagged else node.category))
        written.parents.append(parent)
        if node.word is not None:
            written.labels.append(safe_label(node.word))
            written.parents.append(place)
        pending.extend((child, place) for child in reversed(children[at]))
    limits.check_tree(written)
    return Tree.from_nodes(*written)
