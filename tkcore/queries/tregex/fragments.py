"""Write the Tregex query for a fragment, putting back what its view took out of the trees."""

import re

from tkcore.queries.shown import MASK, Shown
from tkcore.queries.syntax import escaped
from tkcore.queries.tregex.writer import description, unbracketed, with_conditions
from tkcore.trees.brackets import Nodes

_INDEX = re.compile(r"(?<=.)([-=]\d+)(?=[-=]|$)")
_TRACE = re.compile(r"\*[A-Za-z?]+\*([-=]\d+)*|\*(-\d+)?")
_ANY_INDICES = r"([-=]\d+)*"
_ANY_FUNCTION_TAGS = r"([-=](?!\d+\b)[^-=]+)*"
_PUNCTUATION_WORDS = r"[\p{P}`]+|-[LR][RSC]B-"
_EMPTY_WORDS = r"0|\*.*"


def tregex_for_fragment(nodes: Nodes, bare: list[bool], gapped: bool, view: Shown) -> str:
    children = nodes.children()
    is_word = [flag and view.words != "none" for flag in bare]
    visible = _visible(view)

    def written(node: int, after: list[str], named: bool = False) -> str:
        label, below = nodes.labels[node], children[node]
        text = _word(label, view) if is_word[node] else _category(label, view)
        conditions = []
        if not below:
            # A phrase that holds only empty elements is not in the view.
            conditions = [visible] if not view.empty_elements and not bare[node] else []
        elif gapped or (len(below) == 1 and is_word[below[0]]):
            conditions = [f"< {in_order(below, named=False)}"]
        elif not visible:
            conditions = [f"<... {{ {' ; '.join(unbracketed(written(child, [])) for child in below)} }}"]
        else:
            others = " ".join(f"!== =n{child}" for child in below)
            conditions = [f"< {in_order(below, named=True)}", f"!< (__ {others} {visible})"]
        return with_conditions(f"{text}=n{node}" if named else text, [*conditions, *after])

    def in_order(sisters: list[int], *, named: bool) -> str:
        text = written(sisters[-1], [], named)
        for sister in reversed(sisters[:-1]):
            text = written(sister, [f"$++ {text}"], named)
        return text

    if len(nodes.labels) > 1:
        return unbracketed(written(0, []))
    # A node alone is in brackets even if it is a word.
    phrase = written(0, [])
    word = phrase if view.words == "none" else _word(nodes.labels[0], view)
    return unbracketed(phrase) if word == phrase else f"({unbracketed(phrase)}) | ({word} !< __)"


def _visible(view: Shown) -> str:
    """The condition that a node has a word which the view keeps, or "" if it keeps them all."""
    hidden = [_PUNCTUATION_WORDS] * (not view.punctuation) + [_EMPTY_WORDS] * (not view.empty_elements)
    return f"<<< !/^({'|'.join(hidden)})$/" if hidden else ""


def _category(label: str, view: Shown) -> str:
    if view.function_tags and view.indices:
        return description(label)
    if view.function_tags:
        return f"/^{escaped(label)}{_ANY_INDICES}$/"
    if not view.indices:
        return f"/^{escaped(label)}([-=]|$)/"
    pieces = filter(None, _INDEX.split(label))
    return f"/^{''.join(escaped(piece) + _ANY_FUNCTION_TAGS for piece in pieces)}$/"


def _word(word: str, view: Shown) -> str:
    if word == MASK:
        return "__"
    if _TRACE.fullmatch(word):
        return description(word) if view.indices else f"/^{escaped(word)}{_ANY_INDICES}$/"
    flag = "" if view.words == "all" or word.lower() == word.upper() else "(?i)"
    if not view.split_lemmas:
        return f"/{flag}^{escaped(word)}$/" if flag else description(word)
    # The middle hyphen of `form-lemma` is the joint, so the other side has about as many as this one.
    hyphens = word[1:-1].count("-")
    if view.lemma:
        form = "(.+-)?" if hyphens else "(.[^-]*-){0,2}"
        return f"/{flag}^{form}{escaped(word)}$/"
    lemma = "(-.+)?" if hyphens else "(-.[^-]*)?"
    return f"/{flag}^{escaped(word)}{lemma}$/"
