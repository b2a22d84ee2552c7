"""Gapped candidates that name the words of a flat phrase, as `(VP (VBP do) (RB not) (VP))` does.

Growing every gapped fragment to that size would multiply the family. These are put together from the
smaller ones instead, since a fragment cannot be frequent unless all its parts are.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tkcore.views.view import MASK

_CHILD = re.compile(r"\([^() ]+(?: [^() ]+)?\)")
_PAIR = re.compile(rf"\(([^() ]+) ({_CHILD.pattern}) ({_CHILD.pattern})\)")


def with_words(fragments: Iterable[str]) -> Iterator[str]:
    """Parents with two or three children and words, from the frequent gapped `fragments` of four nodes."""
    known = dict.fromkeys(fragments)
    followers: dict[tuple[str, str], set[str]] = defaultdict(set)
    for text in known:
        if f" {MASK})" not in text and (pair := _PAIR.fullmatch(text)):
            followers[pair[1], pair[2]].add(pair[3])
    for (parent, first), seconds in followers.items():
        after_the_tag = followers.get((parent, _open(first)), ())
        both = sorted(each for each in after_the_tag if each not in seconds and _open(each) in seconds)
        seconds.update(both)
        yield from (f"({parent} {first} {second})" for second in both)
    for (parent, first), seconds in followers.items():
        for second in sorted(seconds):
            for third in sorted(seconds & followers.get((parent, second), set())):
                children = first, second, third
                frame = f"({parent} {' '.join(map(_open, children))})"
                if frame in known and (text := f"({parent} {' '.join(children)})") != frame:
                    yield text


def _open(child: str) -> str:
    return child.split(" ")[0].rstrip(")") + ")"
