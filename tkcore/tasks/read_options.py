"""Every choice that leads from files to a treebank."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from numbers import Integral
from typing import Any

from tkcore.common.errors import InputError
from tkcore.labels.classes import ClassEdits
from tkcore.labels.table import LabelTable
from tkcore.tasks.options import TaskOptions
from tkcore.trees.tree_sources import TreeSource
from tkcore.views.view import View

SENTENCES = "sentences"


@dataclass(frozen=True)
class ReadOptions:
    """See `read` for the choices.

    `resolve_options` guesses the label, fits the view, and finds `sources` and `labelled_nodes`, which is
    "root" or "all" where the trees spell out the class.
    `labelled` is False for sentences whose class is to be predicted.
    """

    label: str | None = None
    tree: tuple[str, ...] = ()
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
    labelled_nodes: str | None = None
    labelled: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.label, str | None):
            raise InputError(f"the label must be text, such as a column's name, not {self.label!r}")
        cap = self.max_per_document
        if cap is not None and (not isinstance(cap, Integral) or cap < 1):
            raise InputError(f"the most trees to take from a document must be 1 or more, not {cap!r}")

    def to_dict(self) -> dict[str, Any]:
        return _with_lists(asdict(self))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "ReadOptions":
        try:
            values = _with_tuples(data)
            values["view"] = View(**_with_tuples(data.get("view", {})))
            values["classes"] = ClassEdits(**_with_tuples(data.get("classes", {})))
            values["task_options"] = TaskOptions(**data.get("task_options", {}))
            values["sources"] = tuple(TreeSource(**source) for source in data.get("sources", ()))
            if data.get("label_table"):
                values["label_table"] = LabelTable(**data["label_table"])
            return cls(**values)
        except (TypeError, AttributeError) as error:
            raise InputError(f"the record of how the trees were read is damaged: {error}") from None


def _with_tuples(data: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in data.items()}


def _with_lists(data: Mapping[str, Any]) -> dict[str, Any]:
    """As JSON would give it back, so that a saved treebank equals the one that was read."""
    return {
        name: _with_lists(value)
        if isinstance(value, dict)
        else list(value)
        if isinstance(value, tuple)
        else value
        for name, value in data.items()
    }
