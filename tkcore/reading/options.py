"""Every choice that leads from files to a treebank."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral

from tkcore.common.errors import InputError
from tkcore.labels.classes import ClassEdits
from tkcore.labels.filters import Filter
from tkcore.labels.table import LabelTable
from tkcore.tasks.options import TaskOptions
from tkcore.tasks.registry import SENTENCES, TASKS, VARIANTS
from tkcore.trees.tree_sources import TreeSource
from tkcore.views.view import View


@dataclass(frozen=True)
class ReadOptions:
    """See `read` for the choices.

    `resolve_options` guesses the label, fits the view and the classes, and finds the `sources` that
    `source_names` ask for. It also finds the `separators` of packed values, and `labelled_nodes`, which is
    "root" or "all" where the trees spell out the class.
    `labelled` is False for sentences whose class is to be predicted.
    """

    label: str | None = None
    numeric: bool = False
    document: str | None = None
    where: tuple[Filter, ...] = ()
    source_names: tuple[str, ...] = ()
    view: View = field(default_factory=View)
    task: str = SENTENCES
    task_options: TaskOptions = field(default_factory=TaskOptions)
    classes: ClassEdits = field(default_factory=ClassEdits)
    label_table: LabelTable | None = None
    max_per_document: int | None = None
    encoding: str | None = None
    format: str | None = None
    text_column: str | None = None
    parse: str | None = None
    sources: tuple[TreeSource, ...] = ()
    separators: Mapping[str, str] = field(default_factory=dict)
    labelled_nodes: str | None = None
    labelled: bool = True

    def __post_init__(self) -> None:
        for name, key in (("label", self.label), ("document", self.document)):
            if not isinstance(key, str | None):
                raise InputError(f"the {name} must be text, such as a column's name, not {key!r}")
        if self.task not in TASKS:
            raise InputError(f"there is no task {self.task!r}. Choose one of {', '.join(TASKS)}")
        if self.task_options.variants and self.task != VARIANTS:
            raise InputError(f"variants are a task of their own, so they do not go with {self.task!r}")
        if self.numeric and self.classes.has_bins:
            raise InputError("a label is either a number or cut into ranges, so give no bins with numeric")
        if self.numeric and TASKS[self.task].cuts:
            raise InputError(f"the task {self.task!r} has classes of its own, so its outcome is no number")
        cap = self.max_per_document
        if cap is not None and (not isinstance(cap, Integral) or cap < 1):
            raise InputError(f"the most trees to take from a document must be 1 or more, not {cap!r}")
