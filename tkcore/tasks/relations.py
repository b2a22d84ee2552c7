"""Relations: the part of a sentence's tree that joins two marked entities (thesis 5.1.2)."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from tkcore.tasks.cutter import Cutter, Site, shown_cut
from tkcore.tasks.options import TaskOptions
from tkcore.tasks.sentence_tree import Cut, SentenceTree
from tkcore.trees.brackets import safe_label
from tkcore.trees.sentence import Relation, Sentence, Span
from tkcore.trees.table import Sentences

FIRST_MARK, SECOND_MARK = "E1", "E2"
_NO_RELATION = ("no_relation", "no relation", "no-relation", "norelation", "other", "none", "na", "n/a", "0")


def has_relations(sentences: Sequence[Sentence]) -> bool:
    return Sentences.of(sentences).has("relation")


def relation_sites(sentences: Iterable[Sentence], cutter: Cutter, options: TaskOptions) -> Iterator[Site]:
    labels = set()
    # A sentence comes once for each pair of its entities, and is known only by its words.
    units: dict[tuple[str, ...], str] = {}
    for number, sentence in enumerate(sentences, 1):
        relation = sentence.relation
        if relation is None:
            cutter.skip(sentence, "it marks no pair of entities, as TACRED-style JSON or <e1> and <e2> do")
            continue
        marks = (relation.first._replace(label=FIRST_MARK), relation.second._replace(label=SECOND_MARK))
        tree = cutter.tree_of(sentence)
        if tree is None or not cutter.fits(sentence, tree, marks):
            continue
        if not all(tree.shown([mark]) for mark in marks):
            cutter.skip(sentence, "the view keeps no word of one of its entities")
            continue
        unit = units.setdefault(tree.viewed.words, f"{sentence.file}#{number}")
        name = sentence.id or f"{sentence.file}:{sentence.line}"
        labels.add(relation.label)
        shown = shown_cut(sentence, tree.viewed, relation_tree(tree, relation), marks)
        yield Site(sentence, shown, relation.label, name, unit)
    if any(labels) and no_relation(labels) is None:
        cutter.warnings.append(
            "No class is named Other, no_relation, NA or none, so micro-F1 counts every class."
        )


def relation_tree(tree: SentenceTree, relation: Relation) -> Cut:
    """The dependency path between the entities' heads, or the path-enclosed constituency tree."""
    first, second = relation.first, relation.second
    marks = [
        (node, safe_label(f"{mark}-{entity.label}") if entity.label else mark)
        for entity, mark in ((first, FIRST_MARK), (second, SECOND_MARK))
        for node in tree.nodes_for(entity)
    ]
    if tree.has_heads:
        return tree.cut(_path_words(tree, first, second), marks, detached=True)
    enclosed = Span("", min(first.start, second.start), max(first.end, second.end))
    return tree.cut(tree.shown([enclosed]), marks)


def _path_words(tree: SentenceTree, first: Span, second: Span) -> set[int]:
    """The entities, the path, and its words' dependents between the entities, such as `was` and `not`."""
    left, right = sorted((tree.head(first), tree.head(second)))
    path = tree.path(left, right)
    between = (word for word in tree.dependents(path) if left < word < right)
    return path.union(tree.shown([first, second]), (w for w in between if tree.relation(w) != "punct"))


def no_relation(labels: Collection[str]) -> str | None:
    return next((label for name in _NO_RELATION for label in sorted(labels) if label.lower() == name), None)
