"""A study: examples, what is found in them, the user's own work, and a model if one was trained."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self
from warnings import warn

import numpy as np
import pandas as pd

from tkcore.analysis.analysis import Analysis
from tkcore.analysis.checking import recording
from tkcore.analysis.checking.checker import Checker, lasting_results, rejections
from tkcore.analysis.checking.hits import Hits
from tkcore.analysis.checking.modelling import fitted
from tkcore.analysis.checking.sheet import ByQueries, FromFinding, FromPart, Rule, Selection, Sheets, sheet_of
from tkcore.analysis.checking.sites import Sites
from tkcore.analysis.checking.tables import counts_table
from tkcore.analysis.findings.controls import LENGTH, resolve_controls
from tkcore.analysis.findings.results import Keys
from tkcore.analysis.mapping.text_map import TextMap
from tkcore.analysis.regression.regression import Regression
from tkcore.analysis.slots import slot_words
from tkcore.analysis.trends.trend import Trend
from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.common.runner import Runner
from tkcore.formats.corpus import Sources
from tkcore.fragments.miners import MINERS
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.linearising import at_L
from tkcore.learning.experiments.miner_comparison import MinerComparison, compare_miners
from tkcore.learning.experiments.sweep import DEFAULT_VALUES, Sweep, run_sweep
from tkcore.learning.listing.explanation import explain
from tkcore.learning.listing.model_list import ModelList
from tkcore.learning.listing.ranking import RankingOptions, check_top
from tkcore.learning.settings import Settings
from tkcore.learning.training import Training, TrainingOptions
from tkcore.options.option import documented
from tkcore.options.training import TRAINING
from tkcore.patterns.notation import Notation
from tkcore.patterns.pattern import Pattern
from tkcore.reading.parts import Parts
from tkcore.reading.read import check_alike, read_like, tree_like
from tkcore.reading.treebank import Treebank
from tkcore.reading.warnings import data_warnings
from tkcore.studies.paper.script import checking_steps, remaking_steps
from tkcore.studies.predicting import predict_documents, predict_trees
from tkcore.studies.reproduction import as_command, as_python
from tkcore.studies.work import Annotation, Exhibit, Work
from tkcore.trees.tree import Tree

if TYPE_CHECKING:
    from tkcore.drawing.trees.diagram import Diagram

Control = str | Sequence[str] | None
Wanted = str | Pattern | None
NO_MODEL = "this study has no model yet. Train one on its trees first"


class Study:
    """A treebank with its findings, curves and concordances. Its `with_` methods give a changed copy.

    Nothing is trained until `with_model`. Wherever a method takes a `fragment`, that may also be a Tregex or
    Grew query, and `query` overrules the guess. `tree` and `gapped` are as in the table that it came from.
    Where it takes a `query`, it is about that one's matches and not about the examples. With a `rival` it is
    about those of both, as A and B, and with a `scope` about the scope's, as A where the query matches too.

    Args:
        bank: The trees, from `read`. They need no classes, but findings do.
        test: Files to score a model on, which are read as `bank` was, or a treebank. They are counted too.
        name: What the dashboard and the report call the study.
    """

    def __init__(
        self, bank: Treebank | Analysis, test: Treebank | Sources | None = None, *, name: str = "Study"
    ) -> None:
        if not isinstance(bank, Treebank | Analysis):
            raise InputError("a study takes a treebank; read the files with tkcore.read first")
        self.name, self.created = name, datetime.now(UTC)
        self.analysis = bank if isinstance(bank, Analysis) else Analysis(Parts.for_study(bank, test))
        self.checker, self.work = Checker(self.analysis), Work()
        self.model: Experiment | None = None
        self.sweep: Sweep | None = None

    def __repr__(self) -> str:
        model = f"{len(self.model.fragments)} fragments" if self.model else "no model"
        return f"<Study {self.name!r}: {len(self.bank)} trees, {model}>"

    @property
    def bank(self) -> Treebank:
        return self.analysis.bank

    @property
    def classes(self) -> list[str]:
        return list(self.analysis.classes)

    @property
    def metadata(self) -> pd.DataFrame:
        """As `Treebank.metadata`, for the study's own examples and then those of any test file."""
        return self.bank.metadata

    @property
    def warnings(self) -> list[str]:
        """What was skipped in reading, and what to bear in mind about the data and any scores."""
        skipped = [f"Skipped {each}" for each in self.bank.skipped]
        return [*skipped, *dict.fromkeys([*self.data_warnings, *self.model_warnings])]

    @property
    def model_warnings(self) -> list[str]:
        if self.model is None:
            return []
        rejected = len(np.setdiff1d(self.model.rows, self.checker.kept(self.work.sheets)))
        stale = f"The SVMs used {rejected:,} examples that have been rejected since. Train them again."
        return [*self.model.warnings, *[stale] * bool(rejected)]

    @cached_property
    def data_warnings(self) -> list[str]:
        parts = self.analysis.parts
        return [*data_warnings(parts.given, parts.test), *parts.sample_notes()]

    @property
    def annotations(self) -> dict[tuple[str, str, int], Annotation]:
        """`(starred, note)` by class, fragment and tree. A `gapped` fragment starts with dots."""
        return {(label, *self.notation.name(each)): note for (label, each), note in self.work.notes.items()}

    def findings(
        self,
        class_name: str | None = None,
        top: int | None = 20,
        *,
        control: Control = None,
        length: bool | None = None,
        against: bool = False,
        words: bool = False,
        likely: bool = False,
        topic: str | None = None,
    ) -> pd.DataFrame:
        """The constructions that set a class apart, or every class, tested on all the documents.

        For a number, the classes are "higher" and "lower": what rises and what falls. Sentence length is held
        constant unless `length` is false, and so are the keys in `control`. Both default to `with_controls`.
        `words` gives the single words and tags instead. `attrs["notes"]` has each class's notes.
        With `likely`, up to `top` more follow a class's findings. They are held to a 5% false discovery rate.
        `topic` keeps those of one topic, such as "word order", with their ranks in the whole list.
        """
        if top is not None:
            check_top(top)
        analysis, keys = self.analysis, self.controls(control, length)
        labels = self.classes if class_name is None else [class_name]
        table = analysis.notation.spelt_out(
            self.found(labels, keys, top=top, against=against, words=words, likely=likely, topic=topic)
        )
        table.attrs["notes"] = {each: analysis.notes(each, keys, against=against) for each in labels}
        return table

    def breakdown(
        self,
        fragment: str,
        class_name: str,
        key: str,
        *,
        tree: int = 0,
        gapped: bool | None = None,
        query: bool | None = None,
    ) -> pd.DataFrame:
        """Any fragment's rates in a class and elsewhere, for each value of a metadata key."""
        self.analysis.parts.outcome.number(class_name)
        present = self.analysis.matcher.present(self._counted(fragment, tree, gapped, query))
        return self.analysis.breakdown.by_key(present, class_name, key)

    def hits(self, query: Wanted | Selection = None, rival: Wanted = None, *, scope: Wanted = None) -> Hits:
        """The examples or matches with their marks, for their `coding_table`, `precision` and `unmatched`."""
        return self.sites_of(query, rival, scope).hits

    def sites(
        self,
        query: Wanted | Selection = None,
        rival: Wanted = None,
        *,
        scope: Wanted = None,
        control: Control = None,
        length: bool | None = None,
    ) -> pd.DataFrame:
        """A row for each example that was not rejected, with column names that R takes as they are.

        It has the class or variant, the parts' words, lengths and lemmas, the codes and the metadata. Each
        finding and each star has a 0/1 column, which `attrs["features"]` spells out.
        """
        return self.sites_of(query, rival, scope).with_findings(
            self.work.starred_patterns, self.controls(control, length)
        )

    def with_codes(
        self, table: Any, query: Wanted = None, rival: Wanted = None, *, scope: Wanted = None
    ) -> Self:
        """A copy with a table's marks and codes, by the `id` of `sites`. It may be a CSV or Excel file.

        `keep` is false for a hit to reject, and true for one to confirm or restore. Every new column becomes
        a key, and a blank cell changes nothing. Rows that match no hit are warned of, and kept aside.
        """
        sheets, notes = recording.with_table(self.hits(query, rival, scope=scope), table)
        _warn_of(notes)
        return self.with_sheets(sheets)

    def with_coding(
        self,
        name: str,
        queries: Mapping[str, str] | Sequence[tuple[str, str]] = (),
        otherwise: str = "",
        *,
        part: str | None = None,
        feature: str = "lemma",
        finding: Wanted = None,
        query: Wanted = None,
        rival: Wanted = None,
        scope: Wanted = None,
    ) -> Self:
        """A copy with a code that fills itself in, in one of three ways.

        It is the value of the first of the `queries` that matches at the hit, or else `otherwise`; or a
        `part`'s lemma, tag, label, length or other `feature`; or 1 where the example has a `finding`.
        """
        cases = tuple(
            (str(value), text)
            for value, text in (queries.items() if isinstance(queries, Mapping) else queries)
        )
        if bool(cases) + bool(part) + bool(finding) != 1:
            raise InputError(
                "a coding takes one of three things: queries with their values, a part, or a finding"
            )
        rule: Rule = FromPart(name, part, feature) if part else ByQueries(name, cases, str(otherwise))
        if finding:
            rule = FromFinding(name, self.pattern(finding))  # type: ignore[arg-type]
        return self.with_sheets(recording.with_rule(self.hits(query, rival, scope=scope), rule))

    def with_sheets(self, sheets: Sheets) -> Self:
        gone = set(self.bank.code_keys) - set(sheet_of(sheets, None).codes)
        controls = tuple(key for key in self.work.controls if key not in gone)
        return self.replace(work=replace(self.work, sheets=sheets, controls=controls))

    def counts(
        self,
        by: str | Sequence[str],
        query: Wanted | Selection = None,
        rival: Wanted = None,
        *,
        scope: Wanted = None,
    ) -> pd.DataFrame:
        """The `matches` by one or two keys or columns of `sites`, with their `share` and `per_1000_words`."""
        return counts_table(self.sites_of(query, rival, scope), [by] if isinstance(by, str) else by)

    def regression(
        self,
        formula: str,
        query: Wanted | Selection = None,
        rival: Wanted = None,
        *,
        scope: Wanted = None,
        random: bool = True,
    ) -> Regression:
        """A mixed logistic regression on the columns of `sites`, with a formula as lme4 writes it.

        The outcome is the variant named before a ~, or else the later of two in the alphabet, or A.
        A formula with no random effect gets the independent unit and the verb, unless `random` is false.
        """
        sites = self.sites_of(query, rival, scope)
        if (formula, random) not in sites.fits:
            fit = fitted(sites, formula, self.work.starred_patterns, self.work.controls, random=random)
            sites.fits[formula, random] = fit
        return sites.fits[formula, random]

    def result(self, exhibit: Exhibit) -> Any:
        """The table, `Trend` or `Regression`, from the hits as they are now."""
        if exhibit.kind == "table":
            return self.counts(exhibit.by, exhibit.selection)
        if exhibit.kind == "regression":
            return self.regression(exhibit.formula, exhibit.selection, random=False)
        return self.hits(exhibit.selection).trend(
            exhibit.over, next(iter(exhibit.by), None), variant=exhibit.variant
        )

    def statistics(
        self, fragment: str, *, tree: int = 0, gapped: bool | None = None, query: bool | None = None
    ) -> pd.DataFrame:
        """The rates of any fragment in each class."""
        return self.analysis.statistics(self._counted(fragment, tree, gapped, query))

    def slots(
        self, fragment: str, *, tree: int = 0, gapped: bool | None = None, query: bool | None = None
    ) -> pd.DataFrame:
        """The words that fill each slot of any fragment, those most drawn to the slot first."""
        table = slot_words(self.analysis.matches(self._counted(fragment, tree, gapped, query)))
        _warn_of(table.attrs["notes"])
        return table

    def concordance(
        self, fragment: str, *, tree: int = 0, gapped: bool | None = None, query: bool | None = None
    ) -> pd.DataFrame:
        """Every match of any fragment, as keywords in context. `part` says what a model did with each."""
        matches = self.analysis.matches(self._counted(fragment, tree, gapped, query))
        lines = matches.lines()
        if self.model:
            parts = np.full(len(self.checker.source.bank), "not used", object)
            parts[self.model.rows] = "held out"
            parts[self.model.rows[self.model.shown.train]] = "training"
            lines.insert(3, "part", parts[self.checker.kept(self.work.sheets)][matches.positions].tolist())
        return lines

    def diagram(self, fragment: str, *, tree: int = 0, gapped: bool | None = None) -> "Diagram":
        """A fragment as the cards draw it, for `tkcore.export`."""
        from tkcore.drawing.sheets import study_diagram  # Plots are slow to import.

        pattern = self.pattern(fragment, tree, gapped)
        return study_diagram(self.analysis, pattern, pattern.words(self.analysis.matcher))

    def trend(
        self,
        fragment: str,
        over: str | None = None,
        rival: str | None = None,
        *,
        scope: str | None = None,
        by: str | None = None,
        width: float | None = None,
        tree: int = 0,
        gapped: bool | None = None,
        query: bool | None = None,
    ) -> Trend:
        """The share of the trees that match, or with a `rival` A / (A + B), over a key that holds numbers.

        Either text may also be a variant's name. `by` is a key, or "class", for a line for each value.
        `width` is that of the bins. The `notes` are warned of.
        """
        trends, read = self.analysis.trends, partial(self.pattern, tree=tree, gapped=gapped, query=query)
        if fragment in trends.variants or not (scope or (rival and self.work.sheets)):
            trend = trends.trend(trends.typed_counts(fragment, rival, read), over, by, width)
        else:
            hits = self.hits(read(fragment), rival and read(rival), scope=scope and read(scope))
            trend = hits.trend(over, by, width)
        _warn_of(trend.notes)
        return trend

    def rivals(
        self,
        fragment: str,
        top: int | None = 10,
        *,
        tree: int = 0,
        gapped: bool | None = None,
        query: bool | None = None,
    ) -> pd.DataFrame:
        """Its competitors, best first: another order, another word or, for brackets, a node more or less."""
        if top is not None:
            check_top(top)
        rivals = self.analysis.trends.rivals(self._counted(fragment, tree, gapped, query))[:top]
        names = [self.notation.name(each)[0] for each in rivals["pattern"]]
        return self.notation.spelt_out(rivals).assign(fragment=names).rename(columns={"fragment": "rival"})

    def shares(
        self,
        fragment: str,
        rival: str | None = None,
        *,
        by: str = "class",
        tree: int = 0,
        gapped: bool | None = None,
        query: bool | None = None,
    ) -> pd.DataFrame:
        """The share of `trend` in each class, or for each value of a key."""
        trends, read = self.analysis.trends, partial(self.pattern, tree=tree, gapped=gapped, query=query)
        counts = trends.typed_counts(fragment, rival, read)
        _warn_of([*self.bank.sample_notes(), *counts.notes])
        return trends.shares(counts, by)

    def map(self, *, progress: Progress | None = None) -> TextMap:
        """Each document as a point on the main dimensions of its constructions. No label plays a part."""
        return TextMap(self.analysis.matcher, Runner.of(progress))

    def with_note(
        self,
        class_name: str,
        fragment: str,
        note: str = "",
        *,
        starred: bool = False,
        tree: int = 0,
        gapped: bool | None = None,
        query: bool | None = None,
    ) -> Self:
        """A copy with this note and star on a fragment. In a study without classes, the class is ""."""
        if self.classes or class_name:
            self.analysis.parts.outcome.number(class_name)
        pattern = self.pattern(fragment, tree, gapped, query)
        self.analysis.matcher.trees_with([pattern])  # What these trees cannot answer is refused here.
        return self.replace(
            work=self.work.with_remark((class_name, pattern), starred=bool(starred), note=note)
        )

    def with_name(
        self,
        fragment: str,
        name: str,
        *,
        tree: int = 0,
        gapped: bool | None = None,
        query: bool | None = None,
    ) -> Self:
        """A copy in which a fragment's card has this name, in every class. "" gives it its own name back."""
        pattern = self.pattern(fragment, tree, gapped, query)
        self.analysis.matcher.trees_with([pattern])
        return self.replace(work=self.work.with_remark(("", pattern), name=" ".join(str(name).split())))

    def with_controls(self, control: Control = (), *, length: bool = True) -> Self:
        """A copy whose findings, tables and report hold these constant. It is saved with the study."""
        return self.replace(work=replace(self.work, controls=self.controls(control, length)))

    def command(self, *, control: Control = None, length: bool | None = None) -> str:
        """The commands that make this study again from its files, and list its findings."""
        if self.work.sheets:
            return "# The commands have no flags for this study's checks and codes. Use the Python instead.\n"
        return as_command(self.analysis.parts, self.model, self.controls(control, length))

    def python(self, *, control: Control = None, length: bool | None = None) -> str:
        """The same in Python, which also repeats the checks and codes, and remakes what is starred."""
        steps = checking_steps(self), remaking_steps(self)
        return as_python(self.checker.source.parts, self.model, self.controls(control, length), *steps)

    def with_model(
        self,
        test: Treebank | Sources | None = None,
        *,
        n_jobs: int = -1,
        client: Any = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Self:
        """A copy with tree-kernel SVMs, trained, mined and scored. The arguments are those of `train`."""
        study = self
        if test is not None:
            analysis = Analysis(Parts.for_study(self.checker.source.parts.given, test))
            study = type(self)(analysis, name=self.name).replace(work=self.work)
        training = study.training(TrainingOptions.of(study.bank, **options))
        return study.replace(model=training.run(Runner.of(progress, n_jobs, client)), sweep=None)

    def training(self, options: TrainingOptions) -> Training:
        return Training(self.analysis.parts, options, self.checker.kept(self.work.sheets))

    def trained(self) -> Experiment:
        """The `model`, or an error that says that there is none."""
        if self.model is None:
            raise InputError(NO_MODEL)
        return self.model

    @property
    def settings(self) -> Settings:
        return self.trained().settings

    @property
    def fragments(self) -> pd.DataFrame:
        """Every mined fragment, of both signs: class, fragment, weight, linear_weight, frequency, ...

        `tree` is the fragment's term in the kernel sum, counted from 0, or -1 for a flat feature. It is
        not `TreeKernel.tree`, which says which of an example's trees that term reads.
        """
        return self.trained().fragments.copy()

    @property
    def scores(self) -> dict[str, dict[str, float]]:
        """Accuracy, macro_f1 and micro_f1 on unseen trees, for kernel, mlin, lopt and bow.

        A numeric outcome has the mean absolute `error` and the `correlation` instead, also for always
        guessing the `mean`. Where documents have one number, `document_error` and `document_correlation`
        score whole documents.
        """
        return {model: dict(figures) for model, figures in self.trained().figures.items()}

    @property
    def documents(self) -> pd.DataFrame | None:
        """Each scored document's `true` number and what each model predicts, if documents have one number."""
        documents = self.trained().documents
        return None if documents is None else documents.copy()

    @property
    def split(self) -> str:
        """Which trees the scores come from, in words."""
        return self.trained().split_description

    def ranking(self, class_name: str, top: int = 20, *, against: bool = False) -> pd.DataFrame:
        """The fragments that the model relies on most for a class, in the dashboard's default order."""
        return self.notation.spelt_out(self.model_list.table([class_name], top, RankingOptions(against)))

    def predict(
        self,
        data: Treebank | Sources,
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
        model, progress = self.trained(), progress or Progress()
        if isinstance(data, Treebank):
            bank, classifying = data.take(range(len(data))), progress
        else:
            reading, classifying = progress.part(0, 0.5), progress.part(0.5, 1)
            bank = read_like(self.bank, data, reading, labelled=False, encoding=encoding, format=format)
            skips = [f"{len(bank.skipped)} skipped, the first being {first}" for first in bank.skipped[:1]]
            _warn_of([*bank.warnings, *skips])
        _warn_of(check_alike(self.bank, bank))
        runner = Runner.of(classifying).part(0, 1, "Predicting")
        return (predict_documents if by_document else predict_trees)(model, bank, runner)

    def explain(self, sentence: str | Tree, class_name: str | None = None) -> pd.DataFrame:
        """What adds up to a class's score (by default the predicted one's) for brackets or CoNLL-U.

        Words that training never saw, and a tree that no fragment matches, are warned of.
        """
        explanation = explain(self.trained(), tree_like(self.bank, str(sentence)), class_name)
        _warn_of(explanation.notes)
        return explanation.ledger().assign(**{"class": explanation.label})

    def compare_miners(
        self, miners: Sequence[str] = tuple(MINERS), *, progress: Progress | None = None
    ) -> MinerComparison:
        """A `summary` of these miners on the same kernel SVMs, and the fragments that greedy `missed`."""
        names = [miners] if isinstance(miners, str) else miners
        return compare_miners(self.trained(), names, Runner.of(progress))

    def with_L(self, L: float, *, progress: Progress | None = None) -> Self:
        """A copy mined at another L, without training the kernel SVMs again."""
        return self.replace(model=at_L(self.trained(), L, Runner.of(progress)))

    def with_sweep(
        self, values: Sequence[float] = DEFAULT_VALUES, n_jobs: int = -1, *, progress: Progress | None = None
    ) -> Self:
        """A copy whose `sweep` holds the curves over these values of L."""
        return self.replace(sweep=run_sweep(self.trained(), values, Runner.of(progress, n_jobs)))

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.analysis.matcher, self.model.settings.kernel if self.model else None)

    @cached_property
    def model_list(self) -> ModelList:
        return ModelList(self.trained(), self.notation)

    def pattern(
        self, text: str | Pattern, tree: int = 0, gapped: bool | None = None, query: bool | None = None
    ) -> Pattern:
        """What a user typed, spelt as the model has it if it was mined."""
        if isinstance(text, Pattern):
            return text
        pattern = self.notation.read(text, tree, gapped, query)
        return self.model_list.as_mined(pattern) if self.model else pattern

    def controls(self, control: Control = None, length: bool | None = None) -> Keys:
        """All that is held constant. What is left as None is as the user chose it for this study."""
        chosen = self.work.controls
        asked = chosen if control is None else resolve_controls(self.bank, control)
        has_length = LENGTH in (*chosen, *asked) if length is None else length
        return resolve_controls(self.bank, [key for key in asked if key != LENGTH] + [LENGTH] * has_length)

    def found(self, labels: Sequence[str], keys: Keys, **which: Any) -> pd.DataFrame:
        """As `Analysis.found`, with the names that the user gave."""
        return self.work.renamed(self.analysis.found(labels, keys, **which))

    def with_cards(self, entries: pd.DataFrame, keys: Keys) -> pd.DataFrame:
        """Any list's entries with their cards. What the model chose was chosen by the labels."""
        return self.work.renamed(
            self.analysis.with_cards(entries, keys, self.model_list if self.model else ())
        )

    def replace(self, **changes: Any) -> Self:
        """A copy with other attributes, which shares all that has been worked out and still holds."""
        study = copy(self)
        vars(study).update(changes)
        stale = ["notation", "model_list"] * (study.model is not self.model)
        if (sheets := study.work.sheets) != self.work.sheets:
            still_hold = rejections(sheets) == rejections(self.work.sheets)
            study.analysis = self.checker.analysis(sheets, lasting_results(self.analysis) * still_hold)
            stale = ["notation", "model_list", "_sites_made"]
            if sheet_of(sheets, None).rejected != sheet_of(self.work.sheets, None).rejected:
                stale.append("data_warnings")
        for name in stale:
            vars(study).pop(name, None)
        return study

    def sites_of(self, query: Wanted | Selection, rival: Wanted = None, scope: Wanted = None) -> Sites:
        if (rival and scope) or (not query and (rival or scope)):
            raise InputError("give a query with either a rival or a scope")
        if not isinstance(query, Selection):
            patterns: Any = (self.pattern(each) if each else None for each in (query, rival or scope))
            query = Selection(*patterns)._replace(is_scope=bool(scope))
        if query not in self._sites_made:
            self._sites_made[query] = Sites(Hits(self.checker, self.analysis, self.work.sheets, query))
        return self._sites_made[query]

    @cached_property
    def _sites_made(self) -> dict[Selection, Sites]:
        return {}

    def _counted(self, text: str, tree: int, gapped: bool | None, query: bool | None) -> Pattern:
        pattern = self.pattern(text, tree, gapped, query)
        for note in (*self.bank.sample_notes(), *self.analysis.matches(pattern).notes()):
            warn(note, stacklevel=3)
        return pattern


def _warn_of(notes: Sequence[str]) -> None:
    for note in notes:
        warn(note, stacklevel=3)


@documented(TRAINING)
def train(
    bank: Treebank,
    test: Treebank | Sources | None = None,
    *,
    name: str = "Study",
    n_jobs: int = -1,
    client: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> Study:
    """Make a study and give it a model, as `tkcore train` does. It is `Study(bank, test).with_model()`.

    Args:
        bank: The labelled trees, from `read`.
        test: Files to score on, which are read as `bank` was, or a treebank. Without it, some of `bank`
            is held out.
        name: What the dashboard and the report call the study.
        n_jobs: Threads to use; -1 is every core.
        client: A `distributed.Client`, to train the parts of `splits` on a Dask cluster.
        progress: Hears the stage and the share of the work done.
    """
    return Study(bank, test, name=name).with_model(n_jobs=n_jobs, client=client, progress=progress, **options)
