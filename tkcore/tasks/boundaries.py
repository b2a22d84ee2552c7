"""Boundary detection (the slides): for each predicate and node, is the node one of its arguments?"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator

from tkcore.tasks.cutter import Cutter, Site
from tkcore.tasks.frames import ARGUMENT, Predicate, predicates
from tkcore.tasks.options import TaskOptions
from tkcore.tasks.roles import ARGUMENT_MARK, PREDICATE_MARK, pair_site, pair_tree
from tkcore.tasks.sentence_tree import Cut, SentenceTree
from tkcore.trees.brackets import guard_backslashes
from tkcore.trees.sentence import Sentence, Span
from tkcore.trees.tree import Tree

NO_ARGUMENT = "none"

Candidates = Iterator[tuple[Span, Cut]]


def boundary_sites(sentences: Iterable[Sentence], cutter: Cutter, options: TaskOptions) -> Iterator[Site]:
    for predicate in predicates(sentences, cutter, options.adjuncts):
        unfound = _argument_spans(predicate, cutter.tally)
        for span, cut in candidates(predicate.tree, predicate.words, options.nearby_candidates):
            label = ARGUMENT if span in unfound else NO_ARGUMENT
            unfound.discard(span)
            yield pair_site(predicate, (span,), cut, label, options.flat_features)
        if unfound:
            cutter.tally["Arguments that match no candidate node, so cannot be detected"] += len(unfound)


def _argument_spans(predicate: Predicate, tally: Counter[str]) -> set[Span]:
    spans = set()
    for _, pieces in predicate.arguments:
        if len(pieces) > 1:
            tally["Discontinuous arguments, which no single node covers, so cannot be detected"] += 1
        else:
            spans.add(predicate.tree.trimmed(pieces[0]))
    return spans


def candidates(tree: SentenceTree, predicate: list[int], nearby: bool) -> Candidates:
    """Each candidate's words and its AST_m."""
    if not tree.has_heads and len(predicate) == 1:
        return _spliced(tree, predicate[0], nearby)
    spans = _words(tree, predicate, nearby) if tree.has_heads else constituent_spans(tree, predicate, nearby)
    return ((span, pair_tree(tree, predicate, [span])) for span in spans)


def _words(tree: SentenceTree, predicate: list[int], nearby: bool) -> list[Span]:
    """The predicate is a candidate too, since a noun such as `teacher` fills one of its own roles."""
    line = tree.governors(predicate[0])
    words = sorted({*line, *tree.dependents(line)}) if nearby else range(len(tree.word_nodes))
    return [Span(ARGUMENT, word, word + 1) for word in words if tree.word_nodes[word] >= 0]


def constituent_spans(tree: SentenceTree, predicate: list[int], nearby: bool) -> list[Span]:
    """The nodes that hold no word of the predicate. Of nodes over the same words, the highest counts."""
    above = {node for word in predicate for node in tree.lineage(tree.word_nodes[word])}
    return [
        Span(ARGUMENT, tree.starts[node], tree.ends[node])
        for node, parent in enumerate(tree.parents)
        if node not in above and len(tree.children[parent]) > 1 and (parent in above or not nearby)
    ]


def _spliced(tree: SentenceTree, predicate: int, nearby: bool) -> Candidates:
    """What `pair_tree` gives for `constituent_spans`, but faster, by joining ready-made brackets."""
    below = tree.top(predicate)
    texts, sizes = tree.subtrees
    # The branch that leads down to the predicate, and how far down it the mark is.
    branch, size, depth = f" ({PREDICATE_MARK}{texts[below]})", sizes[below] + 1, 0
    word_depth = 1 + tree.word_nodes[predicate] - below
    nowhere = array("i", [-1]) * len(tree.word_nodes)
    for ancestor in tree.lineage(below)[1:]:
        root = tree.labels[ancestor]
        for node, opening, steps in _beside(tree, ancestor, below, nearby):
            argument = f"{opening} ({ARGUMENT_MARK}{texts[node]}){')' * steps}"
            if node < below:
                text, mark = f"({root}{argument}{branch})", 1 + steps
                predicate_mark = mark + 1 + sizes[node] + depth
                marked = (mark, predicate_mark)
            else:
                text, mark = f"({root}{branch}{argument})", 1 + size + steps
                predicate_mark = 1 + depth
                marked = (predicate_mark, mark)
            start, end = tree.starts[node], tree.ends[node]
            word_nodes = nowhere[:]
            word_nodes[predicate] = predicate_mark + word_depth
            for word in range(start, end):
                if (old := tree.word_nodes[word]) >= 0:
                    word_nodes[word] = mark + 1 + old - node
            yield Span(ARGUMENT, start, end), Cut(Tree.trusted(guard_backslashes(text)), word_nodes, marked)
        branch, size, depth, below = f" ({root}{branch})", size + 1, depth + 1, ancestor


def _beside(tree: SentenceTree, ancestor: int, below: int, nearby: bool) -> Iterator[tuple[int, str, int]]:
    """The candidates under an ancestor's other children, with the brackets opened on the way to each."""
    pending = [(child, "", 0) for child in reversed(tree.children[ancestor]) if child != below]
    while pending:
        node, opening, steps = pending.pop()
        if len(tree.children[tree.parents[node]]) > 1:
            yield node, opening, steps
        if not nearby and tree.ends[node] - tree.starts[node] > 1:
            opening += f" ({tree.labels[node]}"
            pending += [(child, opening, steps + 1) for child in reversed(tree.children[node])]
