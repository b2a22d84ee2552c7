"""The way from a fragment to the Search page."""

from typing import Literal

import streamlit as st

from pages.widgets.search.state import search_the_study
from pages.widgets.text import user_errors
from tkcore.analysis.evidence import Evidence
from tkcore.patterns.pattern import Feature


def search_button(evidence: Evidence, label: str, feature: Feature, key: str, *, small: bool = False) -> None:
    """Nothing is drawn for a feature that no query can stand for."""
    if not evidence.has_query(feature):
        return
    kind: Literal["tertiary", "secondary"] = "tertiary" if small else "secondary"
    if st.button(
        "Search like this", key, "Search like this" if small else None, icon=":material/search:", type=kind
    ):
        with user_errors(), st.spinner("Writing the query…"):
            search_the_study(label, *evidence.query_for(label, feature))
