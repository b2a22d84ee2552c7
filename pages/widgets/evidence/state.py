"""What the evidence pages share: the open study's evidence, and choices that live in the address."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.evidence.controls import chosen_control
from pages.widgets.shell.choices import Choices
from pages.widgets.shell.session import current_study_id, shown_study
from pages.widgets.text import escape, notice
from tkcore.analysis.evidence import Evidence
from tkcore.common.locations import RESOURCES
from tkcore.drawing.captions import list_title
from tkcore.patterns.pattern import Feature, feature_of

# Class names longer than this, all told, do not fit on one row of buttons.
_ROW_OF_BUTTONS = 145
_BUTTON_PADDING = 5
LAST_SHOWN = Choices("shown", current_study_id)
_LISTS = {"findings": "Findings", "model": "The model's list", "starred": "Starred"}


def current_evidence(*, needs_model: bool = True) -> Evidence:
    """The evidence at the chosen L. Findings need nothing from the model."""
    evidence = shown_study().evidence
    load_styles()
    if needs_model:
        require_model(evidence)
    with st.spinner("Testing the fragments of your trees on every document…", show_time=True):
        evidence.findings.design(chosen_control())
    return evidence


def load_styles() -> None:
    st.html(RESOURCES / "assets" / "evidence.css")


def require_model(evidence: Evidence) -> None:
    """Stop the page, with the reason, if the model has no fragments."""
    if not evidence.kernel.linearisable:
        notice(
            "info",
            "This study's kernel has a polynomial part, which cannot be written as a list of fragments. "
            "Train with a linear kernel on the flat features to see them.",
        )
        st.stop()
    if evidence.mined_list.is_empty:
        notice(
            "info",
            "No fragment was frequent and heavy enough to be mined. On the Train page, lower the least "
            "frequency or raise L, and train again.",
        )
        st.stop()


def matching_the_model() -> AbstractContextManager[None]:
    return st.spinner("Matching the model's fragments against your trees…", show_time=True)


def choice_in_address(name: str, options: Sequence[str], widget: Callable[..., Any], **looks: Any) -> str:
    """One of `options`, kept in the page's address under `name`.

    The first is the default, but for the class: the one that was last shown holds on every page.
    """
    key, named = f"address-{name}", st.query_params.get(name) or LAST_SHOWN.recall(name, None)
    st.session_state[key] = chosen = named if named is not None and named in options else options[0]
    if name == "class":
        LAST_SHOWN.remember(name, chosen)
    widget(
        options=options,
        key=key,
        on_change=lambda: st.query_params.update({name: st.session_state[key]}),
        **looks,
    )
    return chosen


def width_for(names: Sequence[str]) -> int:
    """Of a box that must show any of these whole, because class names may differ only at their ends."""
    return min(max(180, 70 + 9 * max(map(len, names))), 900)


def choose_list(*names: str) -> str:
    looks = {"label": "List", "label_visibility": "collapsed", "required": True, "format_func": _LISTS.get}
    return choice_in_address("list", names, st.segmented_control, **looks)


def class_title(evidence: Evidence, label: str) -> str:
    """In Markdown."""
    return list_title(evidence, label) if evidence.bank.numeric else escape(label)


def choose_class(evidence: Evidence) -> str:
    classes = evidence.classes
    if sum(len(name) + _BUTTON_PADDING for name in classes) > _ROW_OF_BUTTONS:
        return choice_in_address(
            "class",
            classes,
            st.selectbox,
            label="Class",
            label_visibility="collapsed",
            width=width_for(classes),
        )
    looks = {
        "label": "Class",
        "label_visibility": "collapsed",
        "required": True,
        "format_func": partial(class_title, evidence),
    }
    return choice_in_address("class", classes, st.segmented_control, **looks)


def open_fragment(label: str, feature: Feature) -> None:
    """Name a feature in the address, which opens its evidence."""
    term = {"tree": str(feature.term)} if feature.term else {}
    if not term:
        st.query_params.pop("tree", None)
    st.query_params.update({"class": label, "fragment": feature.spelling} | term)


def close_fragment() -> None:
    for name in ("fragment", "tree"):
        st.query_params.pop(name, None)
    st.session_state["fragments closed"] = chart_round() + 1


def chart_round() -> int:
    """Part of a clickable plot's key. A new key forgets the last click, so the same point can open again."""
    return int(st.session_state.get("fragments closed", 0))


def opened_fragment() -> Feature | None:
    """As the address has it, which may be anything: `Evidence.feature` checks it."""
    if "fragment" not in st.query_params:
        return None
    term = st.query_params.get("tree", "0")
    return feature_of(st.query_params["fragment"], int(term) if term.removeprefix("-").isdecimal() else 0)
