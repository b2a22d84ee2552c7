"""Shorten long names so that they can still be told apart."""

import re
from collections.abc import Collection
from itertools import groupby
from os.path import commonprefix

# The most characters that are kept before the place where names differ, and the least room for them all.
_CONTEXT, _LEAST_ROOM = 8, 14
_PART_OF_A_WORD = re.compile(r"^[^\W_]*[\W_]+")


def short_forms(names: Collection[str], longest: int) -> dict[str, str]:
    """Each name's short form. It runs over `longest` only where two names would otherwise be the same."""
    short = _shortened(names, max(longest, _LEAST_ROOM))
    while len(set(short.values())) < len(short):
        longest += 4
        short = _shortened(names, max(longest, _LEAST_ROOM))
    return short


def _shortened(names: Collection[str], room: int) -> dict[str, str]:
    short = {name: name for name in names if len(name) <= room}
    for start, group in groupby(sorted(set(names) - short.keys()), key=lambda name: name[: room - 1]):
        alike = list(group)
        short |= _without_middles(alike, room) if len(alike) > 1 else {alike[0]: f"{start}…"}
    return short


def _without_middles(alike: list[str], room: int) -> dict[str, str]:
    """Leave out most of what the names share, and go on from just before they differ."""
    shared = commonprefix(alike)  # noqa: RUF071 (these are not paths)
    resume = len(shared) - len(_PART_OF_A_WORD.sub("", shared[-_CONTEXT:]))
    head = f"{shared[: room // 3]}…"
    rests = _shortened([name[resume:] for name in alike], max(room - len(head), _LEAST_ROOM))
    return {name: head + rests[name[resume:]] for name in alike}
