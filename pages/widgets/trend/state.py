"""What the user has chosen for a curve, and the way to its tab."""

import streamlit as st

from pages.widgets.evidence.state import open_fragment
from pages.widgets.shell.choices import Choices
from pages.widgets.shell.session import current_study_id
from tkcore.analysis.trends.trends import Trends
from tkcore.patterns.pattern import Feature

CHOICES = Choices("curve", current_study_id)
OPEN_TAB = "evidence tab"


def tab_title(trends: Trends) -> str:
    return "Curve" if trends.scales else "Rivals"


def open_curve(trends: Trends, label: str, feature: Feature) -> None:
    open_fragment(label, feature)
    st.session_state[OPEN_TAB] = tab_title(trends)
