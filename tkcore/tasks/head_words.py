"""The head word of an English constituent, by rules in the manner of Collins (1999, appendix A)."""

import re

from tkcore.tasks.sentence_tree import SentenceTree

_CATEGORY = re.compile(r"-[A-Z]+-|[^-=]*")
_VERBS = "VBD VBN VBZ VBP VB VBG MD"
_NOUN_PHRASE = (True, ("NN NNS NNP NNPS NML NX PRP JJR", "NP WHNP", "$ ADJP PRN", "CD", "JJ JJS RB QP"))
# For each category: whether to search from the right, and the groups of children to look for, in turn.
_RULES: dict[str, tuple[bool, tuple[str, ...]]] = {
    "ADJP": (False, ("JJ JJR JJS", "VBN VBG", "ADJP", "NN NNS QP $")),
    "ADVP": (True, ("RB RBR RBS", "ADVP", "JJ JJR JJS", "IN")),
    "NML": _NOUN_PHRASE,
    "NP": _NOUN_PHRASE,
    "NX": _NOUN_PHRASE,
    "PP": (False, ("IN TO", "VBG VBN RP", "PP")),
    "QP": (True, ("$", "CD", "NN NNS")),
    "S": (False, ("VP", "S SINV SQ SBARQ", "SBAR", "ADJP", "NP")),
    "SBAR": (False, ("WHNP WHPP WHADVP WHADJP IN DT", "S SQ SINV SBAR")),
    "SBARQ": (False, ("SQ", "S SINV SBARQ")),
    "SINV": (False, (_VERBS, "VP", "S SINV")),
    "SQ": (False, (_VERBS, "VP", "SQ")),
    "VP": (False, ("TO", _VERBS, "VP", "ADJP NN NNS NP")),
    "WHNP": (False, ("WDT WP WP$", "WHADJP WHPP WHNP")),
}


def category(label: str) -> str:
    """A label without function tags and indices."""
    found = _CATEGORY.match(label)
    return (found and found[0]) or label


def head_word(tree: SentenceTree, node: int) -> int:
    """The position of the node's head word. Where no rule applies, the first child is the head."""
    while children := tree.children[node]:
        from_right, groups = _RULES.get(category(tree.labels[node]), (False, ()))
        matches = (
            child
            for group in groups
            # In `the king, a fool` and `a cat and a dog`, the first noun phrase is the head.
            for child in (children[::-1] if from_right and not group.startswith("NP") else children)
            if category(tree.labels[child]) in group.split()
        )
        node = next(matches, children[-1 if from_right else 0])
    return tree.word_at[node]
