"""The pages, and links from one to the next."""

from typing import NamedTuple, NoReturn

import streamlit as st

from tkcore.common.locations import RESOURCES


class _Entry(NamedTuple):
    title: str
    icon: str
    section: str


_STEPS, _MODEL, _SPECIALIST = "Your study", "With a model", "For specialists"
# By the name of the page's file, which is also its address. The first is the front page.
PAGES = {
    "data": _Entry("Data", ":material/folder_open:", _STEPS),
    "fragments": _Entry("Fragments", ":material/account_tree:", _STEPS),
    "overview": _Entry("Overview", ":material/grid_view:", _STEPS),
    "compare": _Entry("Compare", ":material/compare_arrows:", _STEPS),
    "map": _Entry("Map", ":material/scatter_plot:", _STEPS),
    "search": _Entry("Search", ":material/search:", _STEPS),
    "paper": _Entry("Paper", ":material/edit_note:", _STEPS),
    "studies": _Entry("Studies", ":material/library_books:", _STEPS),
    "train": _Entry("Train", ":material/play_circle:", _MODEL),
    "model_list": _Entry("The model's list", ":material/format_list_numbered:", _MODEL),
    "sweep": _Entry("Sweep", ":material/show_chart:", _MODEL),
    "explain": _Entry("Explain", ":material/lightbulb:", _MODEL),
    "kernel_lab": _Entry("Kernel lab", ":material/science:", _SPECIALIST),
    "imported_model": _Entry("Imported model", ":material/upload_file:", _SPECIALIST),
}


def _script(name: str) -> str:
    return str(RESOURCES / "pages" / f"{name}.py")


def _address(parameters: dict[str, str]) -> dict[str, str]:
    """With what is open carried over: adding that afterwards would cost a step of the browser's history."""
    kept = {name: st.query_params[name] for name in ("study", "L", "tab") if name in st.query_params}
    return kept | parameters


def menu() -> dict[str, list[st.Page]]:
    sections: dict[str, list[st.Page]] = {}
    for name, entry in PAGES.items():
        sections.setdefault(entry.section, []).append(
            st.Page(_script(name), title=entry.title, icon=entry.icon)
        )
    return sections


def link_to(name: str, label: str | None = None, **parameters: str) -> None:
    """A link to a page. The label is Markdown, and `parameters` go in the page's address."""
    st.page_link(_script(name), label=label, icon=PAGES[name].icon, query_params=_address(parameters))


def go_to(name: str, **parameters: str) -> NoReturn:
    st.switch_page(_script(name), query_params=_address(parameters))


def next_step(name: str, label: str, *, primary: bool = True, **parameters: str) -> None:
    """A button that leads on to a page."""
    if st.button(
        label, key=f"next-{name}-{label}", icon=PAGES[name].icon, type="primary" if primary else "secondary"
    ):
        go_to(name, **parameters)
