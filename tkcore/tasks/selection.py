"""Which examples stay, and in which class, after the class edits and the cap on each document."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from tkcore.common.errors import InputError, Skipped
from tkcore.tasks.read_options import ReadOptions
from tkcore.trees.sentence import Sentence
from tkcore.trees.treebank import Context


@dataclass
class Selection:
    """`labels` has one entry for each of `positions`."""

    positions: list[int]
    labels: list[str] | None = None
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def select(
    places: Sequence[Sentence | Context],
    values: Sequence[str] | None,
    documents: Sequence[str | None],
    options: ReadOptions,
) -> Selection:
    """Apply the class edits to the label's values, then the cap. A file stands in for a missing document."""
    if values is None or not options.labelled:
        selection = Selection(list(range(len(places))))
    else:
        selection = _classify(places, values, options)
    if options.max_per_document is not None:
        owners = [documents[position] or places[position].file for position in selection.positions]
        _cap(selection, owners, options.max_per_document)
    return selection


def _classify(places: Sequence[Sentence | Context], values: Sequence[str], options: ReadOptions) -> Selection:
    binned = options.classes.binned(set(values))
    final = {value: options.classes.final_name(name) for value, name in binned.items()}
    labels: list[str] = []
    selection = Selection([], labels)
    dropped: Counter[str] = Counter()
    for position, (place, value) in enumerate(zip(places, values, strict=True)):
        if not binned[value]:
            reason = f"its label {value!r} is not a number, so it fits no bin" if value else "it has no label"
            selection.skipped.append(Skipped(place.file, place.line, reason))
        elif name := final[value]:
            selection.positions.append(position)
            labels.append(name)
        else:
            dropped[binned[value]] += 1
    if dropped:
        names = ", ".join(sorted(dropped)[:20]) + (", ..." if len(dropped) > 20 else "")
        selection.warnings.append(f"Left out {dropped.total():,} trees of the dropped classes: {names}.")
        if not labels:
            raise InputError("every tree belongs to a class that was dropped")
    return selection


def _cap(selection: Selection, owners: list[str], cap: int) -> None:
    members = defaultdict(list)
    for member, owner in enumerate(owners):
        members[owner].append(member)
    chance = random.Random(0)
    kept = sorted(
        member for group in members.values() for member in chance.sample(group, min(cap, len(group)))
    )
    if len(kept) == len(owners):
        return
    selection.warnings.append(
        f"Using a random sample of {len(kept):,} of the {len(owners):,} trees, at most {cap:,} a document."
    )
    selection.positions = [selection.positions[member] for member in kept]
    if selection.labels is not None:
        selection.labels = [selection.labels[member] for member in kept]
