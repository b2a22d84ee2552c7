"""From a file's role labels to the arguments that the role and boundary tasks learn from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tkcore.tasks.cutter import Cutter
from tkcore.tasks.sentence_tree import SentenceTree
from tkcore.trees.sentence import Frame, Sentence, Span
from tkcore.trees.table import Sentences

PREDICATE, ARGUMENT = "predicate", "argument"
CORE_ROLES = frozenset(f"ARG{number}" for number in range(6))

_SHORT_NAME = re.compile(r"^A(?=[0-9MA](-|$))")
# CoNLL-2009's Spanish and Catalan add the thematic role to the number: arg0-agt.
_WITH_THEME = re.compile(r"^arg([0-5])(?:-[a-z]+)?$")


class Argument(NamedTuple):
    """A role and its words. A discontinuous argument has several pieces."""

    role: str
    pieces: tuple[Span, ...]


class Predicate(NamedTuple):
    """A predicate of a sentence, with one mark for each of its words. `unit` names the sentence."""

    sentence: Sentence
    tree: SentenceTree
    marks: tuple[Span, ...]
    arguments: list[Argument]
    unit: str

    @property
    def words(self) -> list[int]:
        return self.tree.shown(self.marks)

    @property
    def name(self) -> str:
        return f"{self.sentence.id or self.unit}:{self.marks[0].start + 1}"


def has_frames(sentences: Sequence[Sentence]) -> bool:
    return Sentences.of(sentences).has("frames")


def predicates(sentences: Iterable[Sentence], cutter: Cutter, adjuncts: bool) -> Iterator[Predicate]:
    """Every usable predicate. The cutter hears of what is left out."""
    for sentence in sentences:
        if sentence.frames is None:
            cutter.skip(
                sentence, "it has no semantic roles, which need CoNLL columns of predicates and roles"
            )
        elif sentence.frames and (tree := cutter.tree_of(sentence)):
            unit = f"{sentence.file}:{sentence.line}"
            for frame in sentence.frames:
                marks = tuple(Span(PREDICATE, word, word + 1) for word in frame.predicate)
                if not cutter.fits(sentence, tree, (*marks, *frame.arguments)):
                    continue
                if tree.shown(marks):
                    yield Predicate(sentence, tree, marks, arguments_of(frame, adjuncts, cutter.tally), unit)
                else:
                    cutter.skip(sentence, f"no word of its predicate {frame.lemma!r} is in the tree")


def arguments_of(frame: Frame, adjuncts: bool, tally: Counter[str]) -> list[Argument]:
    """The wanted arguments. `C-ARG1` joins the `ARG1` before it, or failing that the one after it."""
    arguments: list[Argument] = []
    continuations: list[tuple[str, Span]] = []
    for label, start, end in sorted(frame.arguments, key=lambda span: span.start):
        prefix = label[:2] if label.startswith(("C-", "R-")) else ""
        role = _SHORT_NAME.sub("ARG", _WITH_THEME.sub(r"ARG\1", label.removeprefix(prefix)))
        if role not in CORE_ROLES and not adjuncts:
            tally["Adjuncts and other roles beyond ARG0 to ARG5, left out unless adjuncts are asked for"] += 1
        elif prefix == "R-":
            tally["References to an argument (such as R-ARG0), left out"] += 1
        elif prefix == "C-":
            continuations.append((role, Span(ARGUMENT, start, end)))
        else:
            arguments.append(Argument(role, (Span(ARGUMENT, start, end),)))
    for role, piece in continuations:
        alike = [at for at, argument in enumerate(arguments) if argument.role == role]
        earlier = [at for at in alike if arguments[at].pieces[0].start < piece.start]
        if not alike:
            tally["Continuations (such as C-ARG1) of no argument, left out"] += 1
            continue
        at = earlier[-1] if earlier else alike[0]
        arguments[at] = Argument(role, tuple(sorted((*arguments[at].pieces, piece))))
    return arguments
