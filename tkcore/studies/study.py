"""A study: one trained experiment with its sweep and the user's stars and notes."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple
from warnings import warn

import pandas as pd

from tkcore.analysis.cards import published_cards
from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.sites import sites_table
from tkcore.analysis.trends.trend import Trend
from tkcore.analysis.trends.trends import Trends
from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.common.runner import Runner
from tkcore.fragments.miners import MINERS
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.linearising import at_L
from tkcore.learning.experiments.miner_comparison import MinerComparison, compare_miners
from tkcore.learning.experiments.sweep import DEFAULT_VALUES, Sweep, run_sweep
from tkcore.learning.linearise.fragment_model import published_fragments
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.learning.settings import Settings
from tkcore.patterns.pattern import Feature, QueryFeature, published
from tkcore.reading.read import check_alike, read_like, tree_like
from tkcore.reading.treebank import Treebank
from tkcore.studies.predicting import predict_documents, predict_trees
from tkcore.studies.reproduction import as_command, as_python
from tkcore.trees.tree import Tree

# What a star or a note is about: a class and a feature.
Subject = tuple[str, Feature]
Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_TREES_COMPARED = 200


def check_storable(settings: Settings) -> None:
    """The estimators take an infinite L, but a study is JSON, which has no such number."""
    values = settings.L.values() if isinstance(settings.L, Mapping) else [settings.L]
    if not all(map(math.isfinite, values)):
        raise InputError("a study cannot hold an infinite L; give a large number instead, such as 1000000")


class Annotation(NamedTuple):
    starred: bool = False
    note: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What `train` makes and `load_study` reopens."""

    name: str
    experiment: Experiment
    sweep: Sweep | None = None
    notes: Mapping[Subject, Annotation] = field(default_factory=dict)
    created: datetime = field(default_factory=lambda: datetime.now(UTC))
    # A field, so that a copy with another name, note or sweep does not match the fragments again.
    _evidence: Evidence | None = None

    def __post_init__(self) -> None:
        if self._evidence is None or self._evidence.experiment is not self.experiment:
            object.__setattr__(self, "_evidence", Evidence(self.experiment, self._evidence))

    @property
    def evidence(self) -> Evidence:
        assert self._evidence is not None
        return self._evidence

    @cached_property
    def trends(self) -> Trends:
        return Trends(self.evidence)

    @property
    def bank(self) -> Treebank:
        return self.experiment.bank

    @property
    def classes(self) -> list[str]:
        return list(self.experiment.outcome.names)

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def annotations(self) -> dict[tuple[str, str, int], Annotation]:
        """`(starred, note)` by class, fragment and tree. A `gapped` fragment starts with dots."""
        return {(name, feature.spelling, feature.term): note for (name, feature), note in self.notes.items()}

    @property
    def metadata(self) -> pd.DataFrame:
        """As `Treebank.metadata`, for the training examples and then those of any test file."""
        return self.bank.metadata

    def __repr__(self) -> str:
        return f"<Study {self.name!r}: {len(self.bank)} trees, {len(self.experiment.fragments)} fragments>"

    @property
    def fragments(self) -> pd.DataFrame:
        """Every mined fragment, of both signs: class, fragment, weight, linear_weight, frequency, ...

        `tree` is the fragment's term in the kernel sum, counted from 0, or -1 for a flat feature. It is
        not `TreeKernel.tree`, which says which of an example's trees that term reads.
        """
        return published_fragments(self.experiment.fragments)

    @property
    def scores(self) -> dict[str, dict[str, float]]:
        """Accuracy, macro_f1 and micro_f1 on unseen trees, for kernel, mlin, lopt and bow.

        A numeric outcome has the mean absolute `error` and the `correlation` instead, also for always
        guessing the `mean`. Where documents have one number, `document_error` and `document_correlation`
        score whole documents.
        """
        return {model: dict(figures) for model, figures in self.experiment.figures.items()}

    @property
    def documents(self) -> pd.DataFrame | None:
        """Each scored document's `true` number and what each model predicts, if documents have one number."""
        documents = self.experiment.documents
        return None if documents is None else documents.copy()

    @property
    def split(self) -> str:
        """Which trees the scores come from, in words."""
        return self.experiment.split_description

    @property
    def warnings(self) -> list[str]:
        """What was skipped in reading, and what to bear in mind about the data and the scores."""
        return [*(f"Skipped {each}" for each in self.bank.skipped), *self.experiment.warnings]

    def predict(
        self,
        data: Treebank | Paths,
        *,
        by_document: bool = False,
        encoding: str | None = None,
        format: str | None = None,
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """Classify a treebank as it is, or files, which are read as the study's own were.

        Returns one row for each tree: id, file, line, sentence and class. Skipped trees are warned of.
        A numeric outcome has `predicted` in the place of `class`. If the study's documents have one number
        each, `by_document` gives one row a document instead: document, trees and predicted.
        `encoding` and `format` are as in `read`; by default the study's encoding, and any format.
        """
        progress = progress or Progress()
        if isinstance(data, Treebank):
            bank, classifying = data.take(range(len(data))), progress
        else:
            bank = self.read(data, encoding=encoding, format=format, progress=progress.part(0, 0.5))
            classifying = progress.part(0.5, 1)
            skips = [f"{len(bank.skipped)} skipped, the first being {first}" for first in bank.skipped[:1]]
            for message in (*bank.warnings, *skips):
                warn(message, stacklevel=2)
        for message in check_alike(self.bank, bank):
            warn(message, stacklevel=2)
        runner = Runner.of(classifying).part(0, 1, "Predicting")
        return (predict_documents if by_document else predict_trees)(self.experiment, bank, runner)

    def findings(
        self,
        class_name: str | None = None,
        top: int | None = 20,
        *,
        control: str | Sequence[str] = DEFAULT,
        against: bool = False,
        words: bool = False,
    ) -> pd.DataFrame:
        """The constructions that set a class apart, or every class, tested on all the documents.

        For a number, the classes are "higher" and "lower": what rises and what falls.
        `control` names all that is held constant: "length" for sentence length, and any metadata keys.
        `words` gives the single words and tags instead. `attrs["notes"]` has each class's notes.
        """
        labels = self.classes if class_name is None else [class_name]
        table = published_cards(self.evidence.found(labels, control, top=top, against=against, words=words))
        table.attrs["notes"] = {
            each: self.evidence.findings.notes(each, control, against=against) for each in labels
        }
        return table

    def breakdown(
        self,
        fragment: str,
        class_name: str,
        key: str,
        *,
        tree: int = 0,
        gapped: bool = False,
        query: bool = False,
    ) -> pd.DataFrame:
        """Any fragment's rates in a class and elsewhere, for each value of a metadata key."""
        self.experiment.outcome.number(class_name)
        present = self.evidence.present(self._feature(fragment, tree, gapped, query))
        return self.evidence.breakdown.by_key(present, class_name, key)

    def sites(self, *, control: str | Sequence[str] = DEFAULT) -> pd.DataFrame:
        """A row for each example, with column names that R takes as they are.

        It has the class or variant, the words, lengths and metadata, and a 0/1 column for each finding and
        each starred fragment or query, which `attrs["features"]` spells out.
        The arguments are as in `findings`.
        """
        starred = [feature for (_, feature), note in self.notes.items() if note.starred]
        return sites_table(self.evidence, starred, control)

    def ranking(self, class_name: str, top: int = 20, *, against: bool = False) -> pd.DataFrame:
        """A class's best fragments in the dashboard's default order, with what held-out data say of them."""
        return published(self.evidence.heads.table([class_name], top, RankingOptions(against)))

    def statistics(
        self, fragment: str, *, tree: int = 0, gapped: bool = False, query: bool = False
    ) -> pd.DataFrame:
        """The rates of any fragment, mined or not, in each class.

        `tree` is as in `fragments`. `gapped` lets a match skip children, whichever kernel was trained.
        With `query`, the text is a Tregex or Grew query on the sentences as annotated.
        """
        return self.evidence.statistics(self._feature(fragment, tree, gapped, query))

    def concordance(
        self, fragment: str, *, tree: int = 0, gapped: bool = False, query: bool = False
    ) -> pd.DataFrame:
        """Every match of any fragment, as keyword-in-context lines. See `statistics` for the arguments."""
        return self.evidence.concordance(self._feature(fragment, tree, gapped, query)).lines()

    def trend(
        self,
        fragment: str,
        over: str | None = None,
        rival: str | None = None,
        *,
        by: str | None = None,
        width: float | None = None,
        tree: int = 0,
        gapped: bool = False,
        query: bool | None = None,
    ) -> Trend:
        """The share of the trees that match, or with a `rival` A / (A + B), over a key that holds numbers.

        Either text may be a fragment, a query or a variant's name; `query` overrules the guess. `by` is a
        key, or "class", for a line for each value. `width` is that of the bins. The `notes` are warned of.
        """
        contest = self.trends.typed_contest(fragment, rival, tree, gapped, query)
        trend = self.trends.trend(contest, over, by, width)
        for note in trend.notes:
            warn(note, stacklevel=2)
        return trend

    def rivals(
        self, fragment: str, top: int | None = 10, *, tree: int = 0, gapped: bool = False
    ) -> pd.DataFrame:
        """What a fragment competes with, best first: another order, another word, or a node more or less."""
        return self.trends.published_rivals(self.trends.read(fragment, tree, gapped), top)

    def shares(
        self,
        fragment: str,
        rival: str | None = None,
        *,
        by: str = "class",
        tree: int = 0,
        gapped: bool = False,
        query: bool | None = None,
    ) -> pd.DataFrame:
        """The share of `trend` in each class, or for each value of a key."""
        return self.trends.shares(self.trends.typed_contest(fragment, rival, tree, gapped, query), by)

    def explain(self, sentence: str | Tree, class_name: str | None = None) -> pd.DataFrame:
        """What adds up to a class's score (by default the predicted one's) for brackets or CoNLL-U.

        Words that training never saw, and a tree that no fragment matches, are warned of.
        """
        explanation = self.evidence.explain(self.example_of(str(sentence)), class_name)
        for note in explanation.notes:
            warn(note, stacklevel=2)
        return explanation.ledger().assign(**{"class": explanation.label})

    def compare_miners(
        self, miners: Sequence[str] = tuple(MINERS), *, progress: Progress | None = None
    ) -> MinerComparison:
        """A `summary` of these miners on the same kernel SVMs, and the fragments that greedy `missed`."""
        return compare_miners(
            self.experiment, [miners] if isinstance(miners, str) else miners, Runner.of(progress)
        )

    def with_L(self, L: float, *, progress: Progress | None = None) -> "Study":
        """A copy mined at another L, without training the kernel SVMs again."""
        return replace(self, experiment=at_L(self.experiment, L, Runner.of(progress)))

    def with_sweep(
        self, values: Sequence[float] = DEFAULT_VALUES, n_jobs: int = -1, *, progress: Progress | None = None
    ) -> "Study":
        """A copy whose `sweep` holds the curves over these values of L."""
        return replace(self, sweep=run_sweep(self.experiment, values, Runner.of(progress, n_jobs)))

    def with_note(
        self,
        class_name: str,
        fragment: str,
        note: str = "",
        *,
        starred: bool = False,
        tree: int = 0,
        gapped: bool = False,
        query: bool = False,
    ) -> "Study":
        """A copy with this note and star on a fragment. See `statistics` for the arguments."""
        self.experiment.outcome.number(class_name)
        subject = class_name, self._feature(fragment, tree, gapped, query)
        return replace(self, notes={**self.notes, subject: Annotation(bool(starred), note)})

    def command(self, *, control: str | Sequence[str] = DEFAULT) -> str:
        """The commands that make this study again from its files, and list its findings."""
        return as_command(self.experiment, control)

    def python(self, *, control: str | Sequence[str] = DEFAULT) -> str:
        """The same as a Python program."""
        return as_python(self.experiment, control)

    def _feature(self, text: str, tree: int, gapped: bool, query: bool) -> Feature:
        return self.evidence.feature(text, QueryFeature.term if query else tree, gapped)

    def example_of(self, sentence: str) -> Treebank:
        """One tree in brackets, or one sentence in CoNLL-U, as the model sees it."""
        return tree_like(self.bank, sentence)

    def was_trained_on(self, bank: Treebank, test: Treebank | None = None) -> bool:
        """Whether these are the study's trees and classes, as far as a spread of the trees can tell."""
        own, own_test = self.experiment.banks()
        if own.labels != bank.labels or len(own_test or ()) != len(test or ()):
            return False
        spread = range(0, len(own), max(1, len(own) // _TREES_COMPARED))
        return all(str(own.trees[place]) == str(bank.trees[place]) for place in spread)

    def read(
        self,
        paths: Paths,
        *,
        encoding: str | None = None,
        format: str | None = None,
        progress: Progress | None = None,
    ) -> Treebank:
        """New files, with no classes, as the model sees them."""
        return read_like(self.bank, paths, progress, labelled=False, encoding=encoding, format=format)
