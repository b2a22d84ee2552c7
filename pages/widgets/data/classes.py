"""The Data page's choice of task, trees, label and classes."""

from dataclasses import replace

import streamlit as st

from pages.widgets.data.preparing import task_classes_name
from pages.widgets.data.state import OpenFiles, ask, recall, remember
from pages.widgets.shell.session import workspace
from pages.widgets.text import escape, notice, user_errors
from tkcore.common.errors import InputError
from tkcore.labels.classes import ClassEdits, even_boundaries, parse_boundaries
from tkcore.labels.offers import LabelSource, describe_label
from tkcore.reading.suggestions import Survey
from tkcore.tasks.options import TaskOptions
from tkcore.tasks.read_options import SENTENCES, ReadOptions
from tkcore.tasks.registry import TASKS
from tkcore.trees.tree_sources import TreeSource

_OWN_PATTERN = "a pattern of my own"
_MOST_PILLS = 30
_MOST_UNBINNED = 12
_BINNINGS = {"ranges": "Ranges", "even": "Even steps", "none": "One class for each number"}


def choose_task(files: OpenFiles) -> ReadOptions:
    task = files.tasks[0] if files.tasks else SENTENCES
    if len(files.tasks) > 1:
        task = ask(
            st.radio,
            "Task",
            "task",
            task,
            options=files.tasks,
            format_func=lambda name: TASKS[name].title,
            captions=[TASKS[name].description for name in files.tasks],
        )
    options = replace(files.defaults, task=task, label=None, classes=ClassEdits())
    if task not in ("roles", "boundaries"):
        return options
    adjuncts = ask(st.checkbox, "Include adjuncts, such as time and place", "adjuncts", False)
    flat = ask(st.checkbox, "Add flat features: phrase type, path, head word, voice and more", "flat", False)
    nearby = task == "boundaries" and ask(
        st.checkbox, "Try only phrases near the predicate (far fewer examples)", "nearby", True
    )
    return replace(options, task_options=TaskOptions(adjuncts, flat, nearby))


def choose_trees(files: OpenFiles, task: str) -> list[TreeSource]:
    offered = {source.name: source for source in files.tree_sources}
    first = next(iter(offered))
    if len(offered) == 1:
        return [offered[first]]

    def title(name: str) -> str:
        return name if name.lower()[:6] == offered[name].kind[:6] else f"{name} ({offered[name].kind})"

    left, right = st.columns(2)
    main = ask(left.selectbox, "Trees", "tree", first, options=list(offered), format_func=title)
    others = []
    if task == SENTENCES:
        others = ask(
            right.multiselect,
            "Together with",
            f"trees beside {main}",
            [],
            options=[name for name in offered if name != main],
            format_func=title,
            placeholder="No other trees",
            help="The model can learn from several trees of each sentence at once.",
        )
    return [offered[name] for name in (main, *others)]


def choose_classes(
    files: OpenFiles, survey: Survey, options: ReadOptions
) -> tuple[ReadOptions, LabelSource | None]:
    """The options with the label, the class edits and the cap, and the label's source if there is one."""
    if options.task != SENTENCES:
        scope = task_classes_name(options)
        edits = _edit_classes(recall(scope, []), ClassEdits(), scope)
        return replace(options, classes=edits, max_per_document=_choose_cap(None, options.task)), None
    source = _choose_label(files, survey, options.tree[0])
    if source is None:
        return options, None
    edits = _choose_bins(source, files.defaults.classes) if source.numeric else ClassEdits()
    classes = sorted(set(edits.binned(source.classes).values()))
    edits = _edit_classes(classes, edits, f"{source.label} {classes}")
    cap = _choose_cap(survey.cap if source.by_document else None, options.task)
    table = files.label_table
    return replace(
        options, label=source.label, label_table=table, classes=edits, max_per_document=cap
    ), source


def _choose_label(files: OpenFiles, survey: Survey, tree: str) -> LabelSource | None:
    offered = {source.label: source for source in survey.label_sources}
    # A regular expression can be made to run for ever, so a shared server takes none.
    own = [] if workspace().mode.shared or files.label_table else [_OWN_PATTERN]
    if survey.label is None:
        notice(
            "warning",
            "No classes were found in these files. Load one file or folder for each class, "
            "or add a table of labels below.",
        )
    if not offered and not own:
        return None
    label = ask(
        st.selectbox,
        "Take the classes from",
        f"label of {list(offered)}",
        survey.label,
        placeholder="Choose a source",
        options=[*offered, *own],
        format_func=lambda label: _describe(offered[label]) if label in offered else "A pattern of my own…",
    )
    if label != _OWN_PATTERN:
        return offered.get(label)
    pattern = ask(
        st.text_input,
        "Pattern over the file name or sentence id",
        "pattern",
        "",
        placeholder="GUM_([a-z]+)_",
        help="A regular expression. The part in round brackets becomes the class.",
    )
    with user_errors():
        return describe_label(files.corpus.sentences, pattern, tree) if pattern else None
    return None


def _describe(source: LabelSource) -> str:
    shown = ", ".join(f"{name} ({count:,})" for name, count in list(source.classes.items())[:3])
    more = len(source.classes) - 3
    return f"{source.title}: {shown}" + (f" and {more:,} more" if more > 0 else "")


def _choose_bins(source: LabelSource, default: ClassEdits) -> ClassEdits:
    many = len(source.classes) > _MOST_UNBINNED
    how = ask(
        st.segmented_control,
        "These are numbers. Make classes of them by",
        f"binning {source.label}",
        "ranges" if many else "none",
        options=list(_BINNINGS),
        format_func=_BINNINGS.get,
        required=True,
    )
    if how == "even":
        label = "Width of a step (100 turns years into centuries)"
        width = ask(
            st.number_input, label, f"width {source.label}", 100.0, min_value=0.001, step=10.0, format="%g"
        )
        return ClassEdits(bin_width=width)
    if how == "none":
        return ClassEdits()
    suggested = default.bins or even_boundaries(source.classes, 3)
    text = ask(
        st.text_input,
        "A new class starts at",
        f"bins {source.label}",
        ", ".join(f"{boundary:.12g}" for boundary in suggested),
        help="Numbers joined by commas. Two numbers make three classes.",
    )
    try:
        return ClassEdits(bins=parse_boundaries(text))
    except InputError as error:
        notice("error", f"{error}. The suggested ranges are used meanwhile.")
        return ClassEdits(bins=suggested)


def _edit_classes(classes: list[str], edits: ClassEdits, scope: str) -> ClassEdits:
    if not classes:
        return edits
    rename = recall(f"rename {scope}", {})
    names = sorted({rename.get(name, name) for name in classes})
    scope_of_names = f"{scope} {names}"
    label = "Compare only these classes (choose none to compare all)"
    if len(names) <= _MOST_PILLS:
        keep = ask(
            st.pills,
            label,
            f"keep {scope_of_names}",
            [],
            options=names,
            format_func=escape,
            selection_mode="multi",
            wrap=True,
        )
    else:
        keep = ask(st.multiselect, label, f"keep {scope_of_names}", [], options=names, placeholder="All")
    with st.expander("Rename, merge or drop classes"):
        _rename_form(names, classes, rename, scope)
        drop = ask(st.multiselect, "Drop", f"drop {scope_of_names}", [], options=names, placeholder="None")
    return replace(edits, rename=rename, keep=tuple(keep), drop=tuple(drop))


def _rename_form(names: list[str], classes: list[str], rename: dict[str, str], scope: str) -> None:
    with st.form("rename classes", clear_on_submit=True, border=False):
        left, middle, right = st.columns([3, 2, 1.2], vertical_alignment="bottom")
        chosen = left.multiselect("Classes to rename", names, placeholder="One, or several to merge")
        new = middle.text_input("New name").strip()
        if right.form_submit_button("Apply") and chosen:
            merged = {old: new or " + ".join(chosen) for old in classes if rename.get(old, old) in chosen}
            remember(f"rename {scope}", rename | merged)
            st.rerun()
    if rename:
        st.text("\n".join(f"{old} → {new}" for old, new in rename.items()))
        st.button("Undo the renaming", on_click=remember, args=(f"rename {scope}", {}))


def _choose_cap(suggested: int | None, task: str) -> int | None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if not ask(
            st.checkbox,
            "Use a random sample, with at most this many trees a document",
            f"sample {task}",
            suggested is not None,
            help="A sample trains faster, and keeps long documents from drowning short ones. "
            "Where there are no documents, the limit is for each file.",
        ):
            return None
        return ask(
            st.number_input,
            "Most trees a document",
            f"cap {task}",
            suggested or 150,
            min_value=1,
            step=50,
            label_visibility="collapsed",
            width=140,
        )
