"""The way from a query to its evidence in the open study."""

import streamlit as st

from pages.widgets.evidence.dialog import show_opened_fragment
from pages.widgets.evidence.state import current_evidence, open_fragment, opened_fragment, width_for
from pages.widgets.search.state import CHOICES
from pages.widgets.shell.session import current_study
from pages.widgets.trend.state import open_curve
from tkcore.patterns.pattern import QueryFeature


def offer_evidence(query: str) -> None:
    if (study := current_study()) is None:
        return
    label = CHOICES.ask(
        st.selectbox,
        "Class",
        "class",
        study.classes[0],
        options=study.classes,
        label_visibility="collapsed",
        width=width_for(study.classes),
    )
    st.button(
        "Test and star",
        help="Opens the query's evidence for this class of the open study, where you can star it.",
        icon=":material/star:",
        on_click=open_fragment,
        args=(label, QueryFeature(query)),
    )
    has_numbers = bool(study.trends.scales)
    st.button(
        "Plot it" if has_numbers else "Compare with a rival",
        help="Opens the query's share in the open study's trees, alone or against a rival query.",
        icon=":material/show_chart:" if has_numbers else ":material/compare_arrows:",
        on_click=open_curve,
        args=(study.trends, label, QueryFeature(query)),
    )


def show_opened_query() -> None:
    if opened_fragment() is not None and current_study() is not None:
        show_opened_fragment(current_evidence(needs_model=False))
