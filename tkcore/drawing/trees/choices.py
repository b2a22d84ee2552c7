"""A choice as a diagram: its place, with the children that it speaks of in their usual order."""

from typing import NamedTuple

import numpy as np

from tkcore.drawing.trees.diagram import Diagram, fragment_diagram, with_arcs
from tkcore.patterns.choices.places import Places
from tkcore.patterns.choices.terms import AS, BEFORE, ENDS, HAS, IS, ORDER, UNDER, WORD, Property, Terms
from tkcore.patterns.word_order import Slot
from tkcore.trees.brackets import safe_label

NO = "no\u00a0"
_NOTHING = "Ø"
_SETTLED = 0.9


class _Child(NamedTuple):
    """`offset` is how far it usually stands from its place's own node."""

    offset: float
    label: str
    tag: str = ""
    word: str = ""
    is_absent: bool = False
    is_settled: bool = True


def choice_diagram(terms: Terms, places: Places) -> Diagram:
    children = sorted(_children(terms, places), key=lambda each: each.offset)
    own = {
        kind: [NO * (not holds) + each.labels[0] for each, holds in terms.conditions if each.kind == kind]
        for kind in (AS, UNDER, IS, ENDS)
    }
    endings = [f"-{each}" for each in own[ENDS]]
    if places.index.kind == "constituency":
        text = " ".join(["-".join([terms.tag, *own[AS]]), *map(_brackets, children), *endings])
        return fragment_diagram(f"({own[UNDER][0]} ({text}))" if own[UNDER] else f"({text})", gapped=True)
    head = sum(each.offset < 0 for each in children)
    slots = [_slot(each, head) for each in children]
    slots.insert(head, Slot(" ".join(endings), " ".join([terms.tag, *own[IS]]), " ".join(own[AS]), -1))
    labels = (safe_label(text) for slot in slots for text in (slot.relation, slot.tag, slot.word) if text)
    if len(slots) == 1 and not slots[0].relation:
        return fragment_diagram(f"({safe_label(slots[0].tag)} {' '.join(endings)})".replace(" )", ")"))
    return with_arcs(
        fragment_diagram(f"({next(labels)} {' '.join(f'({each})' for each in labels)})", gapped=True), slots
    )


def _children(terms: Terms, places: Places) -> list[_Child]:
    children: list[_Child] = []
    conditions = terms.conditions
    ordered = {child for each, _ in conditions if each.is_order for child in each.children}
    for each, holds in conditions:
        kind, labels = each
        if kind == BEFORE:
            children.append(_Child(-1 if holds else 1, labels[0]))
        elif kind == ORDER:
            first, second = labels if holds else labels[::-1]
            offsets = sorted(_usual_place(terms.tag, child, places)[0] for child in each.children)
            children += [
                _Child(offsets[0], first, is_settled=False),
                _Child(offsets[1], second, is_settled=False),
            ]
        elif kind in (HAS, WORD) and each not in ordered:
            offset, is_settled = _usual_place(terms.tag, (*each.children, each)[0], places)
            label = "" if kind == WORD and len(labels) == 1 else labels[0]
            tag = labels[1] if kind == HAS and len(labels) == 2 else ""
            children.append(_Child(offset, label, tag, each.word, not holds, is_settled))
    return children


def _usual_place(tag: str, child: Property, places: Places) -> tuple[float, bool]:
    """Its median distance, and whether it nearly always stands on that side."""
    holders = places.holders(child)
    offsets = (holders.witnesses - holders.places)[
        (places.tags.texts == tag)[places.tags.codes[holders.places]]
    ]
    if not len(offsets):
        return 1e9, True
    return float(np.sort(offsets)[len(offsets) // 2]), bool(abs(np.mean(offsets > 0) - 0.5) >= _SETTLED - 0.5)


def _brackets(child: _Child) -> str:
    no = NO * child.is_absent
    if not child.label:
        return no + child.word
    return f"({' '.join(filter(None, [no + child.label, child.tag and f'({child.tag})', child.word]))})"


def _slot(child: _Child, head: int) -> Slot:
    tag = child.tag or _NOTHING * (child.is_absent and not child.word)
    return Slot(child.word, tag, NO * child.is_absent + child.label, head, is_settled=child.is_settled)
