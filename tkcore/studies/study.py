"""A study: examples, what is found in them, the user's own work, and a model if one was trained."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import pandas as pd

from tkcore.analysis.findings.results import Keys
from tkcore.analysis.mapping.text_map import TextMap
from tkcore.common.progress import Progress
from tkcore.common.runner import Runner
from tkcore.formats.corpus import Sources
from tkcore.learning.listing.ranking import check_top
from tkcore.options.option import documented
from tkcore.options.training import TRAINING
from tkcore.reading.treebank import Treebank
from tkcore.studies.facets.model import StudyModel
from tkcore.studies.facets.patterns import StudyPatterns
from tkcore.studies.facets.state import Control, as_text
from tkcore.studies.paper.script import checking_steps, remaking_steps
from tkcore.studies.reproduction import as_command, as_python
from tkcore.studies.work import Annotation


class Study(StudyPatterns, StudyModel):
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

    def __repr__(self) -> str:
        model = f"{len(self.model.fragments)} fragments" if self.model else "no model"
        return f"<Study {self.name!r}: {len(self.bank)} trees, {model}>"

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
        n_jobs: int | None = -1,
        client: Any = None,
    ) -> pd.DataFrame:
        """The constructions that set a class apart, or every class, tested on all the documents.

        For a number, the classes are "higher" and "lower": what rises and what falls. Sentence length is held
        constant unless `length` is false, and so are the keys in `control`. Both default to `with_controls`.
        `words` gives the single words and tags instead. `attrs["notes"]` has each class's notes.
        With `likely`, up to `top` more follow a class's findings. They are held to a 5% false discovery rate.
        `topic` keeps those of one topic, such as "word order", with their ranks in the whole list.
        A large corpus is counted and tested on `n_jobs` threads, or on the workers of a Dask `client`.
        """
        if top is not None:
            check_top(top)
        analysis, keys = self.analysis, self.controls(control, length)
        labels = self.classes if class_name is None else [class_name]
        which = {"top": top, "against": against, "words": words, "likely": likely, "topic": topic}
        found = self.found(labels, keys, **which, runner=Runner(n_jobs, client))
        table = analysis.notation.spelt_out(found)
        table.attrs["notes"] = {each: analysis.notes(each, keys, against=against) for each in labels}
        return table

    def found(self, labels: Sequence[str], keys: Keys, **which: Any) -> pd.DataFrame:
        """As `Analysis.found`, with the names that the user gave."""
        return self.work.renamed(self.analysis.found(labels, keys, **which))

    def with_cards(self, entries: pd.DataFrame, keys: Keys) -> pd.DataFrame:
        """Any list's entries with their cards. What the model chose was chosen by the labels."""
        return self.work.renamed(
            self.analysis.with_cards(entries, keys, self.model_list if self.model else ())
        )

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
        pattern, note = self.pattern(fragment, tree, gapped, query), as_text(note, "note")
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
        return self.replace(
            work=self.work.with_remark(("", pattern), name=" ".join(as_text(name, "name").split()))
        )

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
