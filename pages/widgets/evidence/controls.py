"""What the findings hold constant. The choice belongs to the study and holds on every page."""

import streamlit as st

from pages.widgets.shell.choices import Choices
from pages.widgets.shell.session import current_study_id
from pages.widgets.text import escape
from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.controls import LENGTH

_CONTROLS = Choices("controls", current_study_id)


def chosen_control(study_id: str | None = None) -> tuple[str, ...]:
    """By default, that of the open study."""
    choices = Choices("controls", lambda: study_id or current_study_id())
    return (*[LENGTH] * choices.recall("length", True), *choices.recall("keys", ()))


def without_keys(control: tuple[str, ...]) -> tuple[str, ...]:
    """What the user's own keys are set against, to show their effect."""
    return tuple(key for key in control if key == LENGTH)


def control_words(control: tuple[str, ...]) -> str:
    return " and ".join(control) or "nothing"


def choose_control(evidence: Evidence) -> tuple[str, ...]:
    title = f"Controlled for {escape(control_words(chosen_control()))}"
    with st.popover(title, icon=":material/balance:", key="controls"), st.container(width=420):
        st.caption(
            "A control compares like with like. To compare periods, hold the genre constant; to compare "
            "writers, the period. Nothing is trained again."
        )
        _CONTROLS.ask(st.checkbox, "Sentence length", "length", True)
        if keys := evidence.breakdown.keys:
            _CONTROLS.ask(
                st.multiselect,
                "Also hold constant",
                "keys",
                [],
                options=keys,
                format_func=evidence.breakdown.titles.get,
                placeholder="Choose a key",
            )
        else:
            st.caption("These files say nothing else about their sentences that could be held constant.")
    return chosen_control()
