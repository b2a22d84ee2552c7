"""The lists of the Fragments page. Each says what it holds, and returns its entries."""

import pandas as pd
import streamlit as st

from pages.widgets.evidence.cards import show_cards, show_words
from pages.widgets.evidence.controls import control_words, without_keys
from pages.widgets.evidence.filters import reset_filters
from pages.widgets.evidence.state import choose_class, load_styles, matching_the_model
from pages.widgets.paging import choose_page
from pages.widgets.shell.session import require_study
from pages.widgets.text import counted, escape, notice
from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.findings import FINDING
from tkcore.labels.outcomes import HIGHER
from tkcore.learning.listing.ranking import RankingOptions, answering

_WORDS_SHOWN = 14
_LOST_SHOWN = 12
_EARLY_SHOWN = 12


def _how_to_read(evidence: Evidence) -> str:
    is_choice = evidence.bank.options.task_options.variants
    bars = "how often this variant is chosen" if is_choice else "how many of every 1,000 trees have it"
    return f"Click a card for its evidence. Bars show {bars}."


def findings_list(
    evidence: Evidence, label: str, against: bool, search: str, control: tuple[str, ...]
) -> pd.DataFrame:
    found, words = (evidence.found([label], control, against=against, words=each) for each in (False, True))
    if len(found) or len(words):
        which = f"that **{escape(label)}** has {'less' if against else 'more'} of than the other classes"
        if evidence.bank.numeric:
            which = f"that {'grow commoner' if label == HIGHER else 'grow rarer'} as the number rises"
        st.caption(
            f"{counted(len(found), 'construction')} {which}, by more than chance would explain. "
            f"{_how_to_read(evidence)}"
        )
    with st.container():
        for note in evidence.findings.notes(label, control, against=against):
            notice("info", note)
        if control != without_keys(control):
            _show_lost(evidence, label, against, control)
        if len(words := answering(words, search)):
            show_words(words[:_WORDS_SHOWN], label)
    entries = answering(found, search)
    if search.strip() and entries.empty:
        _offer_reset("No construction answers the search.")
    return entries


def show_early_findings(evidence: Evidence) -> None:
    """Those of a study that is still being trained, and so cannot be opened, starred or searched yet."""
    load_styles()
    st.subheader("The first findings")
    st.caption(
        "Findings do not depend on the model, so these are final. When training ends, the Fragments page "
        "will have them all, with their evidence."
    )
    label = choose_class(evidence)
    if len(found := evidence.found([label], top=_EARLY_SHOWN)):
        show_cards(evidence, found, "-early", brief=True, with_buttons=False)
    else:
        st.caption(escape(evidence.findings.why_no_constructions(label)))


def _show_lost(evidence: Evidence, label: str, against: bool, control: tuple[str, ...]) -> None:
    """The findings that the user's own controls account for."""
    before = evidence.found([label], without_keys(control), against=against)
    after = with_figures(evidence, before, control)
    lost = after[after["verdict"] != FINDING]
    keys = escape(control_words(tuple(key for key in control if key not in without_keys(control))))
    summary = f"The list before controlling for {keys} had {counted(len(before), 'construction')}."
    if lost.empty:
        st.caption(summary + " They all still pass." * bool(len(before)))
        return
    with st.expander(f"{summary} {len(lost):,} of those no longer {'passes' if len(lost) == 1 else 'pass'}."):
        st.caption(
            "A fragment may fail because the control explains it, or because less is left to compare. "
            "The list below is made afresh, so it can also gain constructions, or fold them otherwise."
        )
        gallery = st.container()
        page = choose_page(len(lost), _LOST_SHOWN, f"lost-{label}-{against}-{control}")
        with gallery:
            show_cards(evidence, lost[page], "-lost", brief=True)


def with_figures(evidence: Evidence, entries: pd.DataFrame, control: tuple[str, ...]) -> pd.DataFrame:
    """What the cards show, with each ratio `before` the user's own controls if there are any."""
    described = evidence.cards.describe(entries, control)
    evidence.match_together(described)
    if control == without_keys(control):
        return described
    return described.assign(
        before=evidence.cards.describe(entries, without_keys(control))["adjusted_log_ratio"]
    )


def model_list(evidence: Evidence, label: str, options: RankingOptions) -> pd.DataFrame:
    with matching_the_model():
        ranking = evidence.mined_list.ranking(label, options)
    entries = ranking.table
    side = "against" if options.against else "for"
    summary = f"The model rests on {counted(len(ranking.rows), 'fragment')} {side} **{escape(label)}**"
    if len(entries) < len(ranking.rows):
        summary += f", folded into {counted(len(entries), 'entry', 'entries')}"
    if ranking.hidden:
        summary += f"; {ranking.hidden:,} hidden for being in under {options.min_documents} documents"
    st.caption(f"{summary}. Not all of them are findings. {_how_to_read(evidence)}")
    with st.container():
        for note in ranking.notes:
            notice("info", note)
    if entries.empty:
        _offer_reset("No fragment passes the search and filters. Loosen them under “Order and filter”.")
    return entries


def starred_list(evidence: Evidence, label: str, search: str) -> pd.DataFrame:
    notes = require_study().notes
    starred = [subject for subject, saved in notes.items() if subject[0] == label and saved.starred]
    st.caption(
        f"{counted(len(starred), 'fragment')} starred for **{escape(label)}**. "
        "You can star any card, any fragment that you type, and any query on the Search page."
    )
    return answering(evidence.listed(starred), search)


def _offer_reset(reason: str) -> None:
    notice("info", reason)
    st.button("Clear the search and filters", on_click=reset_filters)
