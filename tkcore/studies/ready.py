"""The four questions that a study can ask, and studies that are ready to run for each."""

from dataclasses import replace
from typing import Any, NamedTuple

from tkcore.formats.files.catalogue import CATALOGUE
from tkcore.labels.classes import ClassEdits
from tkcore.reading.options import ReadOptions
from tkcore.reading.suggestions import catalogue_options
from tkcore.tasks.options import TaskOptions, Variant
from tkcore.tasks.registry import VARIANTS
from tkcore.tasks.variants.recipes import RECIPES, UD_ENGLISH

GROUPS, CHANGE, MAP = "groups", "change", "map"


class Question(NamedTuple):
    title: str
    description: str


QUESTIONS = {
    GROUPS: Question("What sets groups apart", "Genres, speakers, semantic roles"),
    CHANGE: Question("What changes with a number", "The year of a text, a writer's age, a rating"),
    VARIANTS: Question("When a variant is chosen", "“Pick up the book” or “pick it up”"),
    MAP: Question("How do my texts differ?", "A map, with no labels needed"),
}


class ReadyStudy(NamedTuple):
    """`corpus` is a key of the catalogue, or None for the sample. The rest is as the Data page suggests."""

    title: str
    corpus: str | None
    options: ReadOptions

    @property
    def question(self) -> str:
        if self.options.task == VARIANTS:
            return VARIANTS
        if not self.options.labelled:
            return MAP
        return CHANGE if self.options.numeric else GROUPS


def _of(corpus: str, title: str, **changes: Any) -> ReadyStudy:
    return ReadyStudy(title, corpus, replace(catalogue_options(CATALOGUE[corpus]), **changes))


def _choice(*variants: Variant) -> ReadOptions:
    return ReadOptions(task=VARIANTS, task_options=TaskOptions(variants=variants))


_REGISTERS = ClassEdits(keep=("academic", "conversation", "fiction", "news"))
_WH_PHRASE = "WHNP <1 (WDT < /^[Ww]{}$/) <-1 /^NN/=noun $+ SQ=clause"

READY_STUDIES = (
    ReadyStudy("Kinds of question", None, ReadOptions()),
    _of("gum-constituents", "Four registers of English", classes=_REGISTERS),
    _of("icepahc", "Nine centuries of Icelandic", numeric=True, classes=ClassEdits()),
    ReadyStudy("Particle placement", "ewt", _choice(*RECIPES[UD_ENGLISH][0].variants)),
    ReadyStudy(
        "What city, or which city",
        None,
        _choice(Variant("what", _WH_PHRASE.format("hat")), Variant("which", _WH_PHRASE.format("hich"))),
    ),
    _of("gum", "Four registers, by their dependencies", classes=_REGISTERS),
    _of("qc", "TREC's kinds of question"),
    _of("gum-constituents", "A map of 15 genres", labelled=False),
)
