"""The tasks, each a way to turn a corpus's sentences into labelled examples."""

from collections.abc import Callable
from typing import NamedTuple

from tkcore.common.progress import Progress
from tkcore.formats.corpus import Corpus
from tkcore.tasks.boundaries import build_boundaries
from tkcore.tasks.frames import has_frames
from tkcore.tasks.read_options import SENTENCES, ReadOptions
from tkcore.tasks.relations import build_relations, has_relations
from tkcore.tasks.roles import build_roles
from tkcore.tasks.sentences import build_sentences
from tkcore.trees.treebank import Treebank

ROLES, BOUNDARIES, RELATIONS = "roles", "boundaries", "relations"


class Task(NamedTuple):
    """`applies` says whether a corpus has the annotation that `build` needs."""

    title: str
    description: str
    applies: Callable[[Corpus], bool]
    build: Callable[[Corpus, ReadOptions, Progress | None], Treebank]


TASKS = {
    SENTENCES: Task(
        "Whole sentences",
        "What sets one group of sentences apart from another? Each sentence is one example.",
        lambda corpus: bool(corpus.sentences),
        build_sentences,
    ),
    ROLES: Task(
        "Semantic roles",
        "What sets one role apart from another? Each example is a predicate with one of its arguments.",
        has_frames,
        build_roles,
    ),
    BOUNDARIES: Task(
        "Argument boundaries",
        "Which phrases are arguments of a predicate? Each example is a predicate with one phrase.",
        has_frames,
        build_boundaries,
    ),
    RELATIONS: Task(
        "Relations between entities",
        "What sets one relation apart from another? Each example is the syntax that joins two entities.",
        has_relations,
        build_relations,
    ),
}
