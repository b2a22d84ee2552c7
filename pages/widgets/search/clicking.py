"""A drawn tree whose nodes can be clicked, to write a query."""

from collections.abc import Callable, Collection

import streamlit as st

from pages.widgets.search.state import set_query
from pages.widgets.shell.session import tab_memory
from pages.widgets.text import is_dark, user_errors
from tkcore.common.locations import RESOURCES
from tkcore.drawing import Picture, clickable_picture
from tkcore.queries import query_for_nodes
from tkcore.reading.search.searchable import Searchable

_ASSETS = RESOURCES / "assets"
# A place in the sentence, and whether it is the word and not its tag that was clicked.
Clicked = tuple[int, bool]


def start_from(searchable: Searchable, row: int) -> None:
    """Show this sentence for clicking, with nothing chosen."""
    tab_memory()["clicking"] = (searchable, row, frozenset())
    st.session_state["clicking open"] = True


def show_clickable_tree(searchable: Searchable) -> None:
    rows = searchable.short_sentences
    owner, row, chosen = tab_memory().get("clicking", (None, 0, frozenset()))
    if owner is not searchable:
        row, chosen = rows[0], frozenset()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Click the labels and words that matter. The query keeps which is under which, and their order.",
            width="stretch",
        )
        following = rows[(rows.index(row) + 1) % len(rows)] if row in rows else rows[0]
        st.button(
            "Another sentence", icon=":material/refresh:", on_click=start_from, args=(searchable, following)
        )
        st.button("Clear", on_click=_choose, args=(searchable, row, frozenset()), disabled=not chosen)
    with user_errors():
        picture = clickable_picture(searchable, row, dark=is_dark())

        def toggle() -> None:
            target = picture.targets[int(st.session_state["clickable"]["clicked"])]
            _choose(searchable, row, chosen ^ {(target.place, target.is_word)})

        _show(picture, chosen, toggle)


def _choose(searchable: Searchable, row: int, chosen: frozenset[Clicked]) -> None:
    with user_errors():
        places = [place for place, _ in chosen]
        worded = [place for place, is_word in chosen if is_word]
        set_query(query_for_nodes(searchable.index(), row, places, with_words=worded) if chosen else "")
        tab_memory()["clicking"] = (searchable, row, chosen)


def _show(picture: Picture, chosen: Collection[Clicked], on_click: Callable[[], None]) -> None:
    component = st.components.v2.component(
        "clickable_tree",
        js=(_ASSETS / "clickable.js").read_text("utf-8"),
        css=(_ASSETS / "clickable.css").read_text("utf-8"),
    )
    targets = [each._asdict() | {"chosen": (each.place, each.is_word) in chosen} for each in picture.targets]
    data = {"svg": picture.svg, "width": picture.width, "targets": targets}
    component(key="clickable", data=data, on_clicked_change=on_click)
