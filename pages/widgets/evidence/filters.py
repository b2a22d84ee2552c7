"""The order and filters of the Fragments page, folded away behind one button."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.widgets.shell.session import current_study_id
from tkcore.evidence.evidence import Evidence
from tkcore.evidence.glossary import ORDERS
from tkcore.evidence.mined.ranking import RankingOptions
from tkcore.fragments.feature import Feature

_WORDS = {"any": "Either", "with": "With words", "without": "Without words"}
_DEFAULTS = RankingOptions()


def choose_options(evidence: Evidence, against: bool, starred: tuple[Feature, ...]) -> RankingOptions:
    """The search box and the filters. `starred` holds the class's starred fragments."""
    search = _kept(
        st.text_input,
        "Search",
        placeholder="Search words and labels",
        label_visibility="collapsed",
        icon=":material/search:",
        type="search",
    )
    with st.popover("Order and filter", icon=":material/tune:"), st.container(width=620):
        left, right = st.columns(2, gap="medium")
        with left:
            options = _order_and_folding(evidence)
        with right:
            options = _filters(evidence, options)
            only_starred = _kept(st.checkbox, "Starred only")
            st.button("Reset", on_click=reset_filters, icon=":material/restart_alt:", type="tertiary")
    if only_starred:
        # A starred fragment must show even if the default list folds or hides it.
        options = replace(options, only=starred, fold=False, patterns=False, min_documents=1)
    return replace(options, against=against, search=search)


def reset_filters() -> None:
    st.session_state["filter resets"] = st.session_state.get("filter resets", 0) + 1


def _kept(widget: Callable[..., Any], label: str, *arguments: Any, **options: Any) -> Any:
    """A widget whose value lasts until the filters are reset or another study is opened."""
    key = f"filter-{label}-{current_study_id()}-{st.session_state.get('filter resets', 0)}"
    return widget(label, *arguments, key=key, persist_state="session", **options)


def _order_and_folding(evidence: Evidence) -> RankingOptions:
    meanings = [term.meaning for term in ORDERS.values()]
    order = _kept(
        st.radio, "Rank by", list(ORDERS), format_func=lambda name: ORDERS[name].title, captions=meanings
    )
    fold = _kept(
        st.checkbox,
        "Fold near-copies",
        True,
        help="Fragments that contain one another and match nearly the same trees.",
    )
    patterns = _kept(st.checkbox, "Group fragments that differ in one word", True)
    least = _DEFAULTS.min_documents
    if evidence.subsets.training.has_documents:
        least = _kept(st.number_input, "Found in at least this many documents", 1, value=least)
    return RankingOptions(order=order, fold=fold, patterns=patterns, min_documents=least)


def _filters(evidence: Evidence, options: RankingOptions) -> RankingOptions:
    mined = evidence.experiment.fragments
    words = _kept(
        st.segmented_control,
        "Words",
        list(_WORDS),
        default="any",
        required=True,
        format_func=_WORDS.get,
        size="small",
    )
    word = _kept(st.text_input, "Has the word")
    roots = _kept(
        st.multiselect,
        "Label at the top",
        [root for root in mined["root"].value_counts().index if root],
        placeholder="Any",
    )
    options = replace(options, words=words, word=word, roots=tuple(roots))
    sizes = int(mined["size"].min()), int(mined["size"].max())
    if sizes[0] < sizes[1]:
        unit = (
            "nodes"
            if any(term.kind.skips_children for term in evidence.kernel.terms)
            else "a node with its children counts as one"
        )
        chosen = _kept(st.slider, f"Size ({unit})", *sizes, sizes)
        if chosen != sizes:
            options = replace(options, min_size=chosen[0], max_size=chosen[1])
    terms = sorted({feature.term for feature in mined["feature"]})
    if len(terms) > 1:
        term = _kept(
            st.selectbox,
            "From",
            terms,
            index=None,
            placeholder="Any",
            format_func=lambda term: evidence.source(term) or "the tree",
        )
        options = replace(options, term=term)
    return options
