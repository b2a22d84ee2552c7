"""What a choice says, and how that is written: `of VERB (as ccomp): no (has mark)`."""

import re
from typing import NamedTuple

from tkcore.common.errors import InputError

# The kinds of property, each with the numbers of labels that it may take.
AS, UNDER, IS, ENDS = "as", "under", "is", "ends"
HAS, WORD, BEFORE, ORDER = "has", "word", "before", "order"
_LABELS = {AS: (1,), UNDER: (1,), IS: (1,), ENDS: (1,), HAS: (1, 2), WORD: (1, 2), BEFORE: (1,), ORDER: (2,)}
_PROPERTY = r"\([^()]+\)"
_CHOICE = re.compile(rf"of ([^() ]+)((?: {_PROPERTY})*): (no )?({_PROPERTY})")


class Property(NamedTuple):
    """Something that is true of a place. A child is a dependent, or a phrase's daughter.

    (as nsubj)          its own relation, or function tag
    (under VP)          the category of its mother
    (is Tense=Past)     one of its features
    (ends eth)          its word's ending
    (has obj)           a child; (has obj PRON) with that child's tag, or a daughter's own daughter
    (word that)         a daughter that is this function word; (word nsubj you) a child that has it
    (before obj)        a dependent that stands before it
    (order NP-OB1 VB)   two children, in this order
    """

    kind: str
    labels: tuple[str, ...]

    def __str__(self) -> str:
        return f"({' '.join((self.kind, *self.labels))})"

    @property
    def is_order(self) -> bool:
        return self.kind in (BEFORE, ORDER)

    @property
    def is_plain_child(self) -> bool:
        return self.kind in (HAS, WORD) and len(self.labels) == 1

    @property
    def size(self) -> float:
        """How much a reader must take in. Of two with the same places, the one with a function says more."""
        has_function = "-" in self.labels[0] or ":" in self.labels[0]
        return len(self.labels) + (self.kind == WORD) / 4 - has_function / 8

    @property
    def children(self) -> tuple["Property", ...]:
        """The plain properties that this one refines: the children that it speaks of."""
        is_refined = self.is_order or len(self.labels) == 2
        names = self.labels if self.kind == ORDER else self.labels[:is_refined]
        return tuple(Property(HAS, (name,)) for name in names)

    @property
    def word(self) -> str:
        return self.labels[-1] if self.kind == WORD else ""


class Terms(NamedTuple):
    """Of the places with this `tag` and all that is `given`, those that have the `chosen`, or else lack it.

    With nothing chosen, it is the whole scope.
    """

    tag: str
    given: tuple[Property, ...] = ()
    chosen: Property | None = None
    is_absent: bool = False

    def __str__(self) -> str:
        return f"of {' '.join([self.tag, *map(str, self.given)])}: {'no ' * self.is_absent}{self.chosen}"

    @property
    def scope(self) -> "Terms":
        return Terms(self.tag, self.given)

    @property
    def labels(self) -> list[str]:
        return [self.tag, *(label for each, _ in self.conditions for label in each.labels)]

    @property
    def size(self) -> float:
        """How much a reader must take in. An order's two children are one idea."""
        chosen = self.chosen
        assert chosen is not None
        own = 1 if chosen.is_order else chosen.size + 0.6 * self.is_absent
        return (
            1
            + own / 2
            + sum(each.size for each in self.given if not chosen.is_order or each not in chosen.children)
        )

    @property
    def conditions(self) -> list[tuple[Property, bool]]:
        """Each property with whether a match has it, less the children that another already asks for."""
        own = [(each, True) for each in self.given]
        own += [(self.chosen, not self.is_absent)] if self.chosen else []
        implied = {child for each, holds in own if holds for child in each.children}
        return [(each, holds) for each, holds in own if each not in implied]


def is_choice(text: str) -> bool:
    return text.startswith("of ") and bool(_CHOICE.fullmatch(text))


def parse_terms(text: str) -> Terms:
    if not (found := _CHOICE.fullmatch(text)):
        raise InputError(f"{text!r} is not a choice, which is written like: of VERB (has obj): (before obj)")
    given = tuple(map(_property, re.findall(_PROPERTY, found[2])))
    return Terms(found[1], given, _property(found[4]), bool(found[3]))


def _property(text: str) -> Property:
    kind, *labels = text[1:-1].split(" ")
    if len(labels) not in _LABELS.get(kind, ()):
        raise InputError(f"{text} is not a property. Write one like (has obj), with {', '.join(_LABELS)}")
    return Property(kind, tuple(labels))
