"""The search box, and the order and filters of the model's list."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.widgets.shell.choices import Choices
from pages.widgets.shell.session import current_study_id
from tkcore import Study
from tkcore.drawing import ORDERS
from tkcore.learning.listing.ranking import RankingOptions

_WORDS = {"any": "Either", "with": "With words", "without": "Without words"}
_DEFAULTS = RankingOptions()
_FILTERS = Choices("filters", current_study_id)


def choose_search() -> str:
    looks = {
        "placeholder": "Search names, words and labels",
        "label_visibility": "collapsed",
        "type": "search",
    }
    return str(_ask(st.text_input, "Search", "", icon=":material/search:", **looks))


def choose_options(study: Study, against: bool, search: str) -> RankingOptions:
    with st.popover("Order and filter", icon=":material/tune:"), st.container(width=620):
        left, right = st.columns(2, gap="medium")
        with left:
            options = _order_and_folding(study)
        with right:
            options = _filters(study, options)
            st.button("Reset", on_click=reset_filters, icon=":material/restart_alt:", type="tertiary")
    return replace(options, against=against, search=search)


def reset_filters() -> None:
    _FILTERS.forget()


def _ask(widget: Callable[..., Any], label: str, default: Any, **settings: Any) -> Any:
    return _FILTERS.ask(widget, label, label, default, **settings)


def _order_and_folding(study: Study) -> RankingOptions:
    meanings = [term.meaning for term in ORDERS.values()]
    order = _ask(
        st.radio,
        "Rank by",
        "default",
        options=list(ORDERS),
        format_func=lambda name: ORDERS[name].title,
        captions=meanings,
    )
    fold = _ask(
        st.checkbox,
        "Fold near-copies",
        True,
        help="Fragments that contain one another and match nearly the same trees.",
    )
    frames = _ask(st.checkbox, "Group fragments that differ in one word", True)
    least = _DEFAULTS.min_documents
    if study.bank.groups is not None:
        least = _ask(st.number_input, "Found in at least this many documents", least, min_value=1)
    return RankingOptions(order=order, fold=fold, frames=frames, min_documents=least)


def _filters(study: Study, options: RankingOptions) -> RankingOptions:
    mined = study.fragments
    words = _ask(
        st.segmented_control,
        "Words",
        "any",
        options=list(_WORDS),
        required=True,
        format_func=_WORDS.get,
        size="small",
    )
    word = _ask(st.text_input, "Has the word", "")
    roots = _ask(
        st.multiselect,
        "Label at the top",
        [],
        options=[root for root in mined["root"].value_counts().index if root],
        placeholder="Any",
    )
    options = replace(options, words=words, word=word, roots=tuple(roots))
    sizes = int(mined["size"].min()), int(mined["size"].max())
    if sizes[0] < sizes[1]:
        unit = (
            "nodes"
            if any(term.kind.skips_children for term in study.settings.kernel.terms)
            else "a node with its children counts as one"
        )
        chosen = _ask(st.slider, f"Size ({unit})", sizes, min_value=sizes[0], max_value=sizes[1])
        if chosen != sizes:
            options = replace(options, min_size=chosen[0], max_size=chosen[1])
    terms = sorted(set(mined["tree"]))
    if len(terms) > 1:
        term = _ask(
            st.selectbox,
            "From",
            None,
            options=terms,
            placeholder="Any",
            format_func=lambda term: (
                study.notation.of_term("", term).source(study.analysis.matcher) or "the tree"
            ),
        )
        options = replace(options, batch=None if term is None else study.notation.of_term("", term).batch)
    return options
