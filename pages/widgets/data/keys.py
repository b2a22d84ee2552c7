"""The Data page's choice of what a witness is, and of filters. Any key can serve for either."""

import streamlit as st

from pages.widgets.data.state import ask
from pages.widgets.text import escape
from tkcore.labels.filters import Filter, range_filter
from tkcore.labels.offers import KeyOffer
from tkcore.reading.options import EACH_SENTENCE
from tkcore.reading.suggestions import Survey

MOST_LISTED = 2000
_AS_IN_THE_FILES = ""
_NO_KEY = {
    _AS_IN_THE_FILES: "Their author or speaker, or else their document",
    EACH_SENTENCE: "Nothing: the sentences are independent",
}
_WAYS = {"range": "A range", "values": "Some values"}


def describe_key(offer: KeyOffer) -> str:
    return f"{offer.title}: {offer.samples}"


def choose_document(survey: Survey) -> str | None:
    key = ask(
        st.selectbox,
        "Sentences count as one witness when they share",
        "document",
        _AS_IN_THE_FILES,
        options=list(dict.fromkeys([*_NO_KEY, *survey.keys])),
        format_func=lambda key: _NO_KEY.get(key) or describe_key(survey.keys[key]),
        help="A witness counts once as evidence, however much it says, and is never split between training "
        "and testing.",
        filter_mode="contains",
    )
    return key or None


def choose_filters(survey: Survey) -> tuple[Filter, ...]:
    with st.expander("Use only some of the sentences"):
        keys = ask(
            st.multiselect,
            "Filter by",
            "filters",
            [],
            options=list(survey.keys),
            format_func=lambda key: describe_key(survey.keys[key]),
            placeholder="Genre, year or anything else",
            filter_mode="contains",
            select_all=False,
        )
        return tuple(filter(None, (_choose_filter(survey.keys[key]) for key in keys)))


def _choose_filter(offer: KeyOffer) -> Filter | None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if offer.numeric and _choose_way(offer) == "range":
            return _choose_range(offer)
        values = ask(
            st.multiselect,
            f"Values of {escape(offer.key)} to keep",
            f"values of {offer.key}",
            [],
            options=sorted(list(offer.counts)[:MOST_LISTED]),
            placeholder="All",
            accept_new_options=len(offer.counts) > MOST_LISTED,
        )
        return Filter(offer.key, tuple(values)) if values else None


def _choose_way(offer: KeyOffer) -> str:
    label, name = f"Filter {escape(offer.key)} by", f"way of {offer.key}"
    return ask(st.selectbox, label, name, "range", options=list(_WAYS), format_func=_WAYS.get, width=150)


def _choose_range(offer: KeyOffer) -> Filter | None:
    if offer.column.are_dates:
        first, last = (
            ask(
                st.text_input,
                f"{escape(offer.key)} {end}",
                f"{end} date of {offer.key}",
                "",
                placeholder=date,
            )
            for end, date in zip(("from", "up to"), offer.written_extremes, strict=True)
        )
        return range_filter(offer.key, first, last) if (first + last).strip() else None
    low, high = (
        ask(
            st.number_input,
            f"{escape(offer.key)} {end}",
            f"{end} of {offer.key}",
            None,
            step=1.0,
            format="%g",
            placeholder=f"{extreme:g}",
        )
        for end, extreme in zip(("from", "up to"), offer.extremes, strict=True)
    )
    return None if low is None and high is None else Filter(offer.key, low=low, high=high)
