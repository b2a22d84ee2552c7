"""A dependency fragment as words in order. Brackets do not always say where a head stands, but matches do."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from tkcore.patterns.match import Match, head_words, nodes_of
from tkcore.patterns.matches import Matches
from tkcore.trees.tree_sources import spread
from tkcore.views.view import MASK

# An arc is settled if it points the same way in this share of the matches.
_SETTLED = 0.9
# Most fragments have one order. If the few matches all agree, the many are not looked at.
_FEW, _MANY = 7, 20


class Slot(NamedTuple):
    """One word, with what the fragment says of it. `head` is another slot, or -1 for the top one."""

    word: str
    tag: str
    relation: str
    head: int
    is_marked: bool = False
    is_settled: bool = True


def order_in(found: Matches, has_words: bool, markers: Collection[str]) -> tuple[Slot, ...]:
    """The `usual_order` of an evenly spaced sample of these matches."""
    sample = np.array(spread(range(len(found)), _MANY), int)
    first = np.isin(sample, spread(sample.tolist(), _FEW))
    matches = list(found.take(sample[first]))
    if _has_arcs(matches) and len(set(map(_places, matches))) > 1:
        matches += found.take(sample[~first])
    return usual_order(matches, has_words, markers)


def usual_order(matches: Sequence[Match], has_words: bool, markers: Collection[str]) -> tuple[Slot, ...]:
    """The fragment's words in their commonest order. Empty if the matches are not of dependencies."""
    if not _has_arcs(matches):
        return ()
    places = [_places(match) for match in matches]
    usual = Counter(places).most_common(1)[0][0]
    slots = _slots(matches[places.index(usual)], usual, has_words, markers)
    for number, slot in enumerate(slots):
        if slot.head >= 0:
            own, head = usual.index(number), usual.index(slot.head)
            agree = sum((each[own] < each[head]) == (number < slot.head) for each in places)
            slots[number] = slot._replace(is_settled=agree >= _SETTLED * len(places))
    return tuple(slots)


def _has_arcs(matches: Sequence[Match]) -> bool:
    return bool(matches and matches[0].context.heads is not None and matches[0].nodes)


def _word_at(match: Match) -> dict[int, int]:
    return {int(node): word for word, node in enumerate(match.context.word_nodes or ()) if node >= 0}


def _places(match: Match) -> tuple[int, ...]:
    """For each node of the fragment, the place of its word among the fragment's words."""
    words = head_words(nodes_of(match.tree), _word_at(match))
    in_order = sorted({words[node] for node in match.nodes})
    return tuple(in_order.index(words[node]) for node in match.nodes)


def _slots(match: Match, places: Sequence[int], has_words: bool, markers: Collection[str]) -> list[Slot]:
    nodes, word_at, relations = nodes_of(match.tree), _word_at(match), match.context.relations or ()
    words, place_of = head_words(nodes, word_at), dict(zip(match.nodes, places, strict=True))
    slots = [Slot("", "", "", -1)] * (max(places) + 1)
    roles: dict[int, str] = {}
    for node, place in place_of.items():
        label, slot = nodes.labels[node], slots[place]
        if (above := place_of.get(nodes.parents[node], place)) != place:
            slot = slot._replace(head=above)
        if node in word_at and has_words:
            slot = slot._replace(word="" if label == MASK else label)
        elif label.partition("-")[0] in markers:
            slot, roles[place] = slot._replace(is_marked=True), label
        elif label in relations[words[node] : words[node] + 1] and not slot.relation:
            slot = slot._replace(relation=label)
        else:
            slot = slot._replace(tag=f"{slot.tag} {label}".strip())
        slots[place] = slot
    # A variant's part has its name in the place of a relation.
    return [slot._replace(relation=slot.relation or roles.get(place, "")) for place, slot in enumerate(slots)]
