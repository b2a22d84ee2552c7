"""Find a construction in the loaded trees or in a study, with no training."""

import streamlit as st

from pages.widgets.search.query import ask_query, show_mistake
from pages.widgets.search.results import heading, show_results
from pages.widgets.search.running import is_ready, results_of
from pages.widgets.search.state import Scope, choose_scope
from pages.widgets.search.testing import offer_evidence, show_opened_query
from pages.widgets.shell.navigation import next_step
from pages.widgets.shell.session import offer_recent_studies
from pages.widgets.text import as_sentence, notice
from tkcore.common.errors import InputError
from tkcore.common.locations import RESOURCES
from tkcore.queries import QueryError


def search_in(scope: Scope) -> None:
    query = ask_query(scope) if is_ready(scope.searchable) else None
    results = None if query is None else results_of(scope.searchable, query)
    if results is None:
        return
    if len(results):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(heading(results), anchor=False)
            offer_evidence(results.matches.query.text)
    show_results(results)


st.title("Search")
st.html(RESOURCES / "assets" / "evidence.css")
st.html(RESOURCES / "assets" / "search.css")
st.caption(
    "Find a construction in the sentences as they are annotated. This needs no classes and no training."
)
try:
    if (scope := choose_scope()) is not None:
        search_in(scope)
    else:
        notice("info", "There is nothing to search yet. First choose some trees, or the sample.")
        next_step("data", "Choose data")
        offer_recent_studies()
except QueryError as error:
    show_mistake(error)
except InputError as error:
    notice("error", as_sentence(error))
show_opened_query()
