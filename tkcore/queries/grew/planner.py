"""Put the clauses of a request in an order in which each word is found from one already found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tkcore.queries.grew.relations import DISTINCT, EDGE, PATH, Link
from tkcore.queries.matching.plan import SAME_SENTENCE, Exists, Find, LabelTest, Plan, Related, Step


class Tie(NamedTuple):
    first: str
    link: Link
    second: str


@dataclass
class Clause:
    """A clause of a request. `steps` are about one word each, and `tests` all the values that it names."""

    start: int
    end: int
    words: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    ties: list[Tie] = field(default_factory=list)
    tests: list[LabelTest] = field(default_factory=list)


class FilteringItem(NamedTuple):
    """A `with` item or, negated, a `without` item."""

    start: int
    end: int
    clauses: list[Clause]
    negated: bool


def words_of(clauses: Sequence[Clause]) -> list[str]:
    return list(dict.fromkeys(word for clause in clauses for word in clause.words))


def plan_request(pattern: Sequence[Clause], filters: Sequence[FilteringItem]) -> Plan:
    """The top node is the first word that the pattern puts under no other."""
    words = words_of(pattern)
    lower = {tie.second for clause in pattern for tie in clause.ties if tie.link in (EDGE, PATH)}
    top = next((word for word in words if word not in lower), words[0])
    steps = _ordered(pattern, [top])
    steps += [Exists(_ordered(item.clauses, words), item.negated) for item in filters]
    return [Find(top, steps, named=True)]


def _ordered(clauses: Sequence[Clause], known: Sequence[str]) -> list[Step]:
    found = list(known)
    missing = [word for word in words_of(clauses) if word not in found]
    checks = [step for clause in clauses for step in clause.steps]
    ties = sorted((tie for clause in clauses for tie in clause.ties), key=lambda tie: tie.link.reach)
    steps = [check for check in checks if check.needs <= set(found)]
    while True:
        steps += [Related(a, link.forward, b) for a, link, b in ties if a in found and b in found]
        ties = [tie for tie in ties if tie.first in missing or tie.second in missing]
        if not missing:
            return steps
        tie = next((tie for tie in ties if tie.first in found or tie.second in found), None)
        if tie is None:
            word, origin, relation = missing[0], found[0], SAME_SENTENCE
        elif tie.first in found:
            word, origin, relation = tie.second, tie.first, tie.link.forward
        else:
            word, origin, relation = tie.first, tie.second, tie.link.backward
        if tie is not None:
            ties.remove(tie)
        own = [check for check in checks if word in check.needs]
        steps.append(Find(word, own, named=True, origin=origin, relation=relation))
        steps += [Related(word, DISTINCT, other) for other in found if "$" not in word + other]
        missing.remove(word)
        found.append(word)
