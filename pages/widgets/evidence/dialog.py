"""Everything about the fragment that the address names, in a window over the page."""

import streamlit as st

from pages.widgets.diagrams import diagram_downloads, show_diagram
from pages.widgets.evidence.cards import annotate, star_button
from pages.widgets.evidence.controls import chosen_control
from pages.widgets.evidence.matches import show_matches
from pages.widgets.evidence.state import close_fragment, open_fragment, opened_fragment
from pages.widgets.evidence.summary import summary_html
from pages.widgets.evidence.tables import show_similar, show_spread, show_statistics
from pages.widgets.search.like import search_button
from pages.widgets.search.running import is_searched
from pages.widgets.shell.session import current_study_id, require_study, shown_study
from pages.widgets.text import counted, is_dark, notice, user_errors
from pages.widgets.trend.state import OPEN_TAB, tab_title
from pages.widgets.trend.tab import show_trend
from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.findings import Verdict
from tkcore.drawing.sheets import study_diagram
from tkcore.drawing.trees.markup import key_to
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.patterns.pattern import Feature, Fragment, QueryFeature, feature_of
from tkcore.studies.study import Annotation, Subject

_HOW_TO_TYPE = (
    "Write a fragment in brackets, such as `(NP (DT the) (NN))`, and press Enter. A label alone in "
    "brackets is an open node, which matches whatever is below it. A word has no brackets of its own. "
    "Start with three dots to let a match skip children, as in `... (VP (MD) (VP))`."
)
# A download's button is disabled while its file is made, so the focus falls out of the window that hears Esc.
_ESCAPE = """<script>document.body.onkeydown = (event) => {
  if (event.key === "Escape" && event.target === document.body)
    document.querySelector('[role="dialog"] [aria-label="Close"]')?.click();
}</script>"""


def show_opened_fragment(evidence: Evidence, options: RankingOptions | None = None) -> None:
    """`options` are those of the model's list, if it was opened from there: they say what is folded."""
    if (opened := opened_fragment()) is not None:
        title = f"The evidence for a {'query' if isinstance(opened, QueryFeature) else 'fragment'}"
        st.dialog(title, width="large", on_dismiss=close_fragment)(_dialog)(evidence, options)


def _dialog(evidence: Evidence, options: RankingOptions | None) -> None:
    # A dialog stands outside the element that tells styles and diagrams which theme is on.
    scheme = "dark" if is_dark() else "light"
    st.html(f'<style>[data-testid="stDialog"] {{ color-scheme: {scheme}; }}</style>')
    st.html(_ESCAPE, unsafe_allow_javascript=True)
    classes = evidence.classes
    label = st.query_params.get("class", "")
    label = label if label in classes else classes[0]
    typed = opened_fragment() or Fragment("")
    _editor(evidence, label, typed)
    if not typed.text.strip():
        st.caption(_HOW_TO_TYPE)
        return
    with user_errors():
        if isinstance(typed, QueryFeature) and not is_searched(evidence, typed.text, "evidence query"):
            return
        _show_evidence(evidence, label, evidence.feature(typed.spelling, typed.term), options)


def _editor(evidence: Evidence, label: str, typed: Feature) -> None:
    def reopen() -> None:
        term = st.session_state.get("typed-tree", typed.term) if typed.term in terms else typed.term
        open_fragment(label, feature_of(st.session_state["typed-fragment"], term))

    terms = list(range(len(evidence.kernel.terms)))
    st.session_state["typed-fragment"] = typed.spelling
    if isinstance(typed, QueryFeature):
        st.text_area(
            "Query", key="typed-fragment", on_change=reopen, label_visibility="collapsed", height="content"
        )
        return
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


def _show_evidence(evidence: Evidence, label: str, feature: Feature, options: RankingOptions | None) -> None:
    statistics, control = evidence.statistics(feature), chosen_control()
    diagram = study_diagram(evidence, feature, evidence.words(feature))
    is_query = isinstance(feature, QueryFeature)
    if not statistics["trees"].any():
        if not is_query:
            show_diagram(diagram)
        notice("info", evidence.why_unmatched(feature))
        if gapped := evidence.with_skipping(feature):
            trees = counted(int(evidence.present(gapped).sum()), "tree")
            st.button(
                f"Let children be skipped, which finds {trees}", on_click=open_fragment, args=(label, gapped)
            )
        _star_and_note((label, feature))
        return
    verdict = evidence.verdict(label, feature, control)
    left, right = st.columns([3, 7], gap="medium")
    with left:
        if not is_query:
            with st.container(border=True):
                show_diagram(diagram, max_height=320)
        st.html(summary_html(evidence, label, feature, verdict, control))
        for warning in evidence.breakdown.dominance(evidence.present(feature), label, verdict.against):
            notice("warning", warning)
        _star_and_note((label, feature))
        search_button(evidence, label, feature, "like-opened")
        if not is_query:
            with st.container(key="fragment-files"):
                diagram_downloads(diagram, f"{label} {feature.text}", "fragment")
            st.caption(key_to([diagram]))
    with right:
        _show_tabs(evidence, label, feature, verdict, evidence.similar(label, feature, control, options))


def _show_tabs(
    evidence: Evidence, label: str, feature: Feature, verdict: Verdict, similar: list[Feature]
) -> None:
    trends = shown_study().trends
    titles = ["Matches", tab_title(trends), "Where it occurs", "Statistics"]
    matches, curve, spread, figures, *others = st.tabs(
        titles + ["Similar fragments"] * (len(similar) > 1),
        default=tab_title(trends) if evidence.bank.numeric else None,
        key=OPEN_TAB,
        on_change="rerun",
    )
    # Rivals are looked for only when they are wanted, and the curve has a concordance of its own.
    if curve.open:
        with curve:
            show_trend(trends, label, feature, verdict.rival)
        return
    with matches:
        show_matches(evidence, label, feature, verdict.against)
    with spread:
        show_spread(evidence, label, feature, evidence.statistics(feature))
    with figures:
        show_statistics(evidence, feature)
    for tab in others:
        with tab:
            show_similar(evidence, label, similar, feature)


@st.fragment
def _star_and_note(key: Subject) -> None:
    saved = require_study().notes.get(key, Annotation())
    note_key = f"note-{current_study_id()}-{key}"
    with st.container(horizontal=True, wrap=False):
        star_button(key, saved.starred, "star-opened")
        # Esc closes the window without leaving the box, so every keystroke is sent.
        st.text_input(
            "Your note",
            saved.note,
            key=note_key,
            placeholder="Add a note",
            label_visibility="collapsed",
            live="0ms",
            on_change=lambda: annotate(key, note=st.session_state[note_key]),
        )
