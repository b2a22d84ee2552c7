"""Choose a rival from those that were found, or type one."""

import streamlit as st

from pages.widgets.search.running import is_searched
from pages.widgets.text import counted
from pages.widgets.trend.state import CHOICES
from tkcore.analysis.trends.trends import Trends
from tkcore.patterns.pattern import Feature, Fragment, QueryFeature

_NONE, _TYPED = "None: the share of all trees", "Type a rival…"
_OFFERED = 10
_WHY = (
    "A construction may be rare only because its occasion is. With this one as A and a rival as B, the share "
    "says how often A is chosen where either could stand. It is counted on the study's own trees."
)


def choose_rival(trends: Trends, feature: Feature, preselected: Feature | None) -> Feature | None:
    offers = {} if preselected is None else {preselected.spelling: (preselected, preselected.spelling)}
    if isinstance(feature, Fragment):
        for row in trends.rivals(feature)[:_OFFERED].itertuples():
            title = f"{row.feature.spelling}  ·  {row.change}, {row.rival_matches:,} matches"
            offers[row.feature.spelling] = row.feature, title
    titles = {option: title for option, (_, title) in offers.items()}
    if offers:
        titles[_NONE] = f"{_NONE} ({counted(len(offers), 'rival')} to choose from)"
    chosen = CHOICES.ask(
        st.selectbox,
        "Its rival, for the share A / (A + B)",
        f"rival of {feature}",
        _NONE if preselected is None else preselected.spelling,
        options=[_NONE, *offers, _TYPED],
        format_func=lambda option: titles.get(option, option),
        help=_WHY,
    )
    if chosen == _TYPED:
        return _typed_rival(trends, feature)
    return None if chosen == _NONE else offers[chosen][0]


def _typed_rival(trends: Trends, feature: Feature) -> Feature | None:
    """The box starts with the feature itself, which its rival is usually a small change from."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="typed-rival"):
        name = f"typed rival of {feature}"
        text = CHOICES.ask(st.text_area, "Edit this into the rival", name, feature.spelling, height="content")
        # Pressing it takes the focus from the box, which is what sends the text.
        st.button("Compare")
    if text.strip() in ("", feature.spelling):
        return None
    rival = trends.read(text, max(feature.term, 0))
    if isinstance(rival, QueryFeature) and not is_searched(trends.evidence, rival.text, "rival query"):
        return None
    return rival
