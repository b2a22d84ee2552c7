"""Everything about the fragment that the address names, in a window over the page."""

from html import escape as literal

import pandas as pd
import streamlit as st

from pages.widgets.charts import show_chart
from pages.widgets.diagrams import diagram_downloads, show_diagram
from pages.widgets.evidence.cards import annotate, mark_html, per_thousand, star_button
from pages.widgets.evidence.matches import show_matches
from pages.widgets.evidence.state import close_fragment, open_fragment, opened_fragment
from pages.widgets.evidence.tables import show_statistics, show_variants
from pages.widgets.shell.session import require_study
from pages.widgets.text import is_dark, notice, user_errors
from tkcore.drawing.plots.comparisons import rates_figure
from tkcore.drawing.sheets import study_diagram
from tkcore.drawing.trees.markup import GAP_KEY
from tkcore.evidence.evidence import Evidence, Verdict
from tkcore.evidence.glossary import MARKS, WEIGHTS
from tkcore.evidence.mined.ranking import RankingOptions
from tkcore.fragments.feature import Feature, Fragment, feature_of
from tkcore.studies.study import Annotation, Subject

_HOW_TO_TYPE = (
    "Write a fragment in brackets, such as `(NP (DT the) (NN))`, and press Enter. A label alone in "
    "brackets is an open node, which matches whatever is below it. A word has no brackets of its own."
)


def show_opened_fragment(evidence: Evidence, options: RankingOptions | None = None) -> None:
    """`options` are those of the list that it was opened from, which say what is folded under it."""
    if opened_fragment() is not None:
        _dialog(evidence, options or RankingOptions())


@st.dialog("The evidence for a fragment", width="large", on_dismiss=close_fragment)
def _dialog(evidence: Evidence, options: RankingOptions) -> None:
    # A dialog stands outside the element that tells styles and diagrams which theme is on.
    scheme = "dark" if is_dark() else "light"
    st.html(f'<style>[data-testid="stDialog"] {{ color-scheme: {scheme}; }}</style>')
    classes = evidence.classes
    label = st.query_params.get("class", "")
    label = label if label in classes else classes[0]
    typed = opened_fragment() or Fragment("")
    _editor(evidence, label, typed)
    if not typed.text.strip():
        st.caption(_HOW_TO_TYPE)
        return
    with user_errors():
        _show_evidence(evidence, label, evidence.feature(typed.text, typed.term), options)


def _editor(evidence: Evidence, label: str, typed: Feature) -> None:
    def reopen() -> None:
        term = st.session_state.get("typed-tree", typed.term)
        open_fragment(label, feature_of(st.session_state["typed-fragment"], term))

    terms = list(range(len(evidence.kernel.terms)))
    st.session_state["typed-fragment"] = typed.text
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Fragment",
            key="typed-fragment",
            on_change=reopen,
            label_visibility="collapsed",
            placeholder="(NP (DT the) (NN))",
            icon=":material/edit:",
        )
        if len(terms) > 1 and typed.term in terms:
            st.session_state["typed-tree"] = typed.term
            st.selectbox(
                "Tree",
                terms,
                key="typed-tree",
                format_func=evidence.source,
                on_change=reopen,
                label_visibility="collapsed",
                width=240,
            )
        if typed.text.strip() and isinstance(typed, Fragment):
            st.caption("Edit it and press Enter", help=_HOW_TO_TYPE, width="content")


def _show_evidence(evidence: Evidence, label: str, feature: Feature, options: RankingOptions) -> None:
    statistics, verdict = evidence.statistics(feature), evidence.verdict(label, feature)
    mined = evidence.mined(label, feature)
    diagram = study_diagram(evidence, feature, () if mined is None else mined["words"])
    if not statistics["trees"].any():
        show_diagram(diagram)
        notice("info", evidence.why_unmatched(feature))
        return
    left, right = st.columns([3, 7], gap="medium")
    with left:
        with st.container(border=True):
            show_diagram(diagram, max_height=320)
        st.html(_summary(evidence, label, feature, verdict, mined))
        if any(node.role == "gap" and not node.has_branch for node in diagram.nodes):
            st.caption(GAP_KEY)
        with st.container(key="fragment-files"):
            diagram_downloads(diagram, f"{label} {feature.text}", "fragment")
        if mined is not None:
            _star_and_note((label, feature))
    with right:
        variants = evidence.variants(label, feature, options)
        names = ["Matches", "Statistics", *(["Similar fragments"] if len(variants) > 1 else [])]
        tabs = st.tabs(names)
        with tabs[0]:
            show_matches(evidence, label, feature, verdict.against)
        with tabs[1]:
            show_statistics(evidence, feature)
        for tab in tabs[2:]:
            with tab:
                show_variants(variants, feature)
    with left:
        show_chart(rates_figure(statistics), statistics, f"rates {feature.text}", key="fragment-rates")


def _summary(
    evidence: Evidence, label: str, feature: Feature, verdict: Verdict, mined: pd.Series | None
) -> str:
    side, source = "Against" if verdict.against else "For", evidence.source(feature.term)
    lines = [MARKS[verdict.mark]]
    if pd.notna(verdict.rate) and pd.notna(verdict.other_rate):
        corrected = f", corrected {verdict.q:.2g}" if mined is not None else ""
        lines.append(
            f"In the class's {evidence.held_out_amount(label)} held out, it matches "
            f"{per_thousand(verdict.rate)} per 1,000 trees, against "
            f"{per_thousand(verdict.other_rate)} elsewhere (p = {verdict.p:.2g}{corrected})."
        )
    if mined is None:
        lines.append(
            "It was not mined for this class, so it is tested alone, with no correction: "
            "if you try many fragments, one in twenty may be confirmed by chance."
        )
    figures = "".join(
        f'<span title="{literal(term.meaning)}">{term.title}'
        f"<b>{mined[name]:{',' if name == 'frequency' else '+.3f'}}</b></span>"
        for name, term in WEIGHTS.items()
        if mined is not None
    )
    return (
        f'<div class="verdict"><h4>{side} <bdi>{literal(label)}</bdi> {mark_html(verdict.mark)}</h4>'
        f"<p>{literal(' '.join(lines))}</p>{f'<p>From: {literal(source)}</p>' if source else ''}"
        f'<div class="figures">{figures}</div></div>'
    )


def _star_and_note(key: Subject) -> None:
    saved, note_key = require_study().notes.get(key, Annotation()), f"note-{key}"
    st.session_state[note_key] = saved.note
    with st.container(horizontal=True, wrap=False):
        star_button(key, saved.starred, "star-opened")
        st.text_input(
            "Your note",
            key=note_key,
            placeholder="Add a note",
            label_visibility="collapsed",
            on_change=lambda: annotate(key, note=st.session_state[note_key]),
        )
