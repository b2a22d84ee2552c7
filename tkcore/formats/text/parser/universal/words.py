"""A sentence as linked words, and the changes of head that every conversion needs."""

from bisect import insort
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter

from tkcore.trees.sentence import Dependencies

NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM")
_PLACE = attrgetter("at")


@dataclass(eq=False, slots=True)
class Word:
    """A word of a parse that is being converted. `at` counts from 0, and the root has no `head`."""

    at: int
    form: str
    lemma: str
    upos: str
    xpos: str
    features: dict[str, str]
    relation: str
    misc: str = ""
    head: "Word | None" = field(default=None, repr=False)
    dependents: list["Word"] = field(default_factory=list, repr=False)

    def below(self, *relations: str) -> list["Word"]:
        """Its dependents in the sentence's order: those with these relations, or else all."""
        if not relations:
            return self.dependents[:]
        return [each for each in self.dependents if each.relation in relations]

    def first(self, *relations: str) -> "Word | None":
        for each in self.dependents:
            if each.relation in relations:
                return each
        return None

    def attach(self, head: "Word | None", relation: str | None = None) -> None:
        if self.head:
            self.head.dependents.remove(self)
        if head:
            insort(head.dependents, self, key=_PLACE)
        self.head, self.relation = head, relation or self.relation

    def yield_to(self, dependent: "Word", relation: str, keeping: Collection[str] = ()) -> None:
        """The dependent takes this word's place, and its other dependents but for those it is `keeping`."""
        dependent.attach(self.head, self.relation)
        for other in self.below():
            if other.relation not in keeping:
                other.attach(dependent)
        self.attach(dependent, relation)


def top_down(words: list[Word]) -> list[Word]:
    ordered = [word for word in words if not word.head]
    for word in ordered:
        ordered += word.dependents
    return ordered


def rename(words: list[Word], names: Mapping[str, str]) -> None:
    for word in words:
        word.relation = names.get(word.relation, word.relation)


def hang_from_first(words: list[Word], relation: str) -> None:
    """Where each word of a series hangs from the one before, hang them all from the first."""
    for word in top_down(words):
        if word.relation == relation and word.head and word.head.relation == relation:
            word.attach(word.head.head)


def join_to_next_conjunct(words: list[Word]) -> None:
    """A conjunction, and the comma before a conjunct, belong to the conjunct that follows."""
    for word in words:
        if word.head and word.at > word.head.at and (word.relation == "cc" or word.form in (",", ";")):
            later = (each for each in word.head.below() if each.at > word.at)
            following = next((each for each in later if each.relation not in ("cc", "punct")), None)
            if word.relation == "cc":
                following = next((each for each in word.head.below("conj") if each.at > word.at), None)
            if following and following.relation == "conj":
                word.attach(following)


def as_dependencies(words: list[Word]) -> Dependencies:
    return Dependencies(
        tuple(word.form for word in words),
        tuple(word.lemma for word in words),
        tuple(word.upos for word in words),
        tuple(word.xpos for word in words),
        tuple(_written(*word.features.items()) for word in words),
        tuple(word.head.at + 1 if word.head else 0 for word in words),
        tuple(word.relation if word.head else "root" for word in words),
        tuple(word.misc for word in words),
    )


@lru_cache(maxsize=4096)
def _written(*features: tuple[str, str]) -> str:
    return "|".join(map("=".join, sorted(features, key=lambda pair: pair[0].lower())))
