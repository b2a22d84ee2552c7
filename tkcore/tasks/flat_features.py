"""The six features of Gildea and Jurafsky (2002) that the slides list, each written `name=value`."""

import sys
from collections.abc import Sequence

from tkcore.tasks.frames import Predicate
from tkcore.tasks.sentence_tree import SentenceTree
from tkcore.trees.heads import basic_category, head_child
from tkcore.trees.sentence import Span

_HAVE = frozenset({"have", "has", "had", "having", "'ve", "’ve", "'d", "’d"})
_BE_OR_GET = frozenset(
    {"be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "get", "gets", "got", "getting"}
)
_PASSIVE_RELATIONS = ("aux:pass", "auxpass", "nsubj:pass", "nsubjpass")
_VERB_GROUPS = ("VP", "SQ", "SINV")


def flat_features(predicate: Predicate, pieces: Sequence[Span]) -> dict[str, float]:
    """An argument of several pieces or nodes is described by its first. Words are those the view shows."""
    tree, verb = predicate.tree, predicate.words[0]
    piece = next(piece for piece in pieces if tree.shown([piece]))
    if tree.has_heads:
        head = tree.head(piece)
        phrase, path = tree.relation(head), _dependency_path(tree, verb, head)
        passive = _has_passive_dependents(predicate, verb)
    else:
        node = tree.nodes_for(piece)[0]
        head = _head_word(tree, node)
        phrase, path = basic_category(tree.labels[node]), _path(tree, tree.top(verb), node)
        passive = _is_passive_participle(tree, verb)
    values = {
        "phrase type": phrase,
        "path": path,
        "head word": tree.labels[tree.word_nodes[head]].lower(),
        "predicate": tree.labels[tree.word_nodes[verb]].lower(),
        "position": "before" if head < verb else "after" if head > verb else "same",
        "voice": "passive" if passive else "active",
    }
    return {sys.intern(f"{name}={value}"): 1.0 for name, value in values.items()}


def _head_word(tree: SentenceTree, node: int) -> int:
    while children := tree.children[node]:
        node = children[head_child(tree.labels[node], tuple(tree.labels[child] for child in children))]
    return tree.word_at[node]


def _path(tree: SentenceTree, start: int, end: int) -> str:
    """Such as `VBZ↑VP↑S↓NP`."""
    up, down = tree.lineage(start), tree.lineage(end)
    shared = len(set(up) & set(down))
    rising = [basic_category(tree.labels[node]) for node in up[: len(up) - shared + 1]]
    falling = [basic_category(tree.labels[node]) for node in reversed(down[:-shared])]
    return "↓".join(["↑".join(rising), *falling])


def _dependency_path(tree: SentenceTree, start: int, end: int) -> str:
    """Such as `↑xcomp↓nsubj`."""
    up, down = tree.governors(start), tree.governors(end)
    rising = [f"↑{tree.relation(word)}" for word in up if word not in down]
    falling = [f"↓{tree.relation(word)}" for word in reversed(down) if word not in up]
    return "".join(rising + falling) or "same"


def _is_passive_participle(tree: SentenceTree, verb: int) -> bool:
    """A past participle is passive unless the nearest auxiliary of its verb phrase is a form of `have`."""
    tag, *ancestors = tree.lineage(tree.top(verb))
    if basic_category(tree.labels[tag]) != "VBN":
        return False
    for ancestor in ancestors:
        if basic_category(tree.labels[ancestor]) not in _VERB_GROUPS:
            break
        for child in reversed(tree.children[ancestor]):
            if tree.starts[child] + 1 == tree.ends[child] <= verb:
                word = tree.viewed.words[tree.starts[child]].lower()
                if word in _HAVE or word in _BE_OR_GET:
                    return word in _BE_OR_GET
    return True


def _has_passive_dependents(predicate: Predicate, verb: int) -> bool:
    """By the treebank's own passive relations and features, or else as for constituents."""
    tree, parsed = predicate.tree, predicate.sentence.dependencies
    dependents = tree.dependents([verb])
    if any(tree.relation(word) in _PASSIVE_RELATIONS for word in dependents):
        return True
    if parsed is None or len(parsed.forms) != len(tree.word_nodes):
        return False
    if "Voice=Pass" in parsed.features[verb]:
        return True
    # An auxiliary is a dependent in Universal Dependencies, and the head in CoNLL-2008.
    auxiliaries = {parsed.forms[word].lower() for word in (*dependents, *tree.governors(verb)[1:2])}
    return parsed.xpos[verb] == "VBN" and not auxiliaries & _HAVE
