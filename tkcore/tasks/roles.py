"""Semantic roles: one AST_m for each predicate and argument (thesis 5.1.3)."""

from collections.abc import Iterable, Iterator, Sequence

from tkcore.tasks.cutter import Cutter, Site, shown_cut
from tkcore.tasks.flat_features import flat_features
from tkcore.tasks.frames import Predicate, predicates
from tkcore.tasks.options import TaskOptions
from tkcore.tasks.sentence_tree import Cut, SentenceTree
from tkcore.trees.sentence import Sentence, Span

PREDICATE_MARK, ARGUMENT_MARK = "PRED", "ARG"
# Universal Dependencies hang a preposition below its noun, where the path would miss it.
_INTRODUCERS = ("case", "mark")


def role_sites(sentences: Iterable[Sentence], cutter: Cutter, options: TaskOptions) -> Iterator[Site]:
    for predicate in predicates(sentences, cutter, options.adjuncts):
        tree = predicate.tree
        for role, pieces in predicate.arguments:
            shown = [piece for piece in pieces if tree.shown([piece])]
            if not shown:
                cutter.tally["Arguments of which the view keeps no word, left out"] += 1
                continue
            if len(shown) > 1:
                cutter.tally["Discontinuous arguments, each kept as one example with its pieces marked"] += 1
            elif len(tree.nodes_for(shown[0])) > 1:
                cutter.tally["Arguments that match no node, kept with the nodes that cover them marked"] += 1
            cut = pair_tree(tree, predicate.words, shown)
            yield pair_site(predicate, pieces, cut, role, options.flat_features)


def pair_tree(tree: SentenceTree, predicate: list[int], pieces: Sequence[Span]) -> Cut:
    """The smallest tree over all and only the words of a predicate and an argument, with both marked.

    In a dependency tree it is the path between them, with the argument's preposition or conjunction.
    """
    marks = [(tree.top(word), PREDICATE_MARK) for word in predicate]
    marks += [(node, ARGUMENT_MARK) for piece in pieces for node in tree.nodes_for(piece)]
    if not tree.has_heads:
        return tree.cut([*predicate, *tree.shown(pieces)], marks)
    heads = [tree.head(piece) for piece in pieces]
    words = set().union(*(tree.path(predicate[0], word) for word in (*predicate, *heads)))
    words.update(word for word in tree.dependents(heads) if tree.relation(word) in _INTRODUCERS)
    return tree.cut(words, marks)


def pair_site(predicate: Predicate, pieces: tuple[Span, ...], cut: Cut, label: str, flat: bool) -> Site:
    return Site(
        predicate.sentence,
        shown_cut(predicate.sentence, predicate.tree.viewed, cut, predicate.marks + pieces),
        label,
        name=f"{predicate.name}:{pieces[0].start + 1}-{pieces[-1].end}",
        unit=predicate.unit,
        vector=flat_features(predicate, pieces) if flat else None,
    )
