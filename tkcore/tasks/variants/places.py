"""Find the places at which one of the variants stands."""

from collections import defaultdict
from dataclasses import dataclass, field

from tkcore.common.progress import Progress
from tkcore.queries import UNMATCHED, Index, explain_no_matches, search
from tkcore.tasks.variants.definition import Choice, blaming
from tkcore.tasks.variants.recipes import READY_QUERIES


@dataclass
class Place:
    """One choice of nodes for the `parts`, however many matches make it.

    `named` holds every node that those matches name, and `tops` their top nodes.
    """

    parts: dict[str, int]
    variants: list[str] = field(default_factory=list)
    named: set[int] = field(default_factory=set)
    tops: set[int] = field(default_factory=set)


def find_places(index: Index, choice: Choice, progress: Progress) -> tuple[dict[int, list[Place]], list[str]]:
    """The places of each sentence that has any, in order, and notes on what the variants did not find."""
    places: dict[tuple[int, ...], Place] = {}
    notes = []
    for variant, query in choice.queries.items():
        with blaming(variant):
            matches = search(index, query, progress=progress)
            why = "" if len(matches) else explain_no_matches(index, query, progress=progress)
        if why:
            notes.append(f"The variant “{variant}” has no match. {why}")
        elif query.text not in READY_QUERIES:  # A recipe lists words that no corpus need have.
            notes += (f"In the variant “{variant}”: {note}" for note in matches.notes)
        columns = [matches.named[name].tolist() for name in query.names]
        for top, *nodes in progress.track(list(zip(matches.top.tolist(), *columns, strict=True))):
            named = dict(zip(query.names, nodes, strict=True))
            parts = {name: named[name] for name in choice.parts}
            # Where every part is optional and absent, only the top node says where the place is.
            key = tuple(parts.values()) if max(parts.values()) != UNMATCHED else (top, *parts.values())
            place = places.setdefault(key, Place(parts))
            if variant not in place.variants:
                place.variants.append(variant)
            place.named.update(node for node in nodes if node != UNMATCHED)
            place.tops.add(top)
    by_sentence = defaultdict(list)
    for key in sorted(places):
        by_sentence[int(index.sentence_of[max(key)])].append(places[key])
    return dict(by_sentence), notes
