"""What the Data page remembers: the open files and the user's choices about them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import streamlit as st

from pages.widgets.shell.session import tab_memory
from pages.widgets.text import notice
from tkcore.common.errors import InputError
from tkcore.formats.corpus import Corpus
from tkcore.labels.table import LabelTable
from tkcore.reading.options import ReadOptions
from tkcore.reading.suggestions import Survey, offered_tasks, survey
from tkcore.trees.tree_sources import TreeSource, tree_sources


@dataclass(frozen=True, eq=False)
class OpenFiles:
    """`defaults` are where the choices start, and `token` keeps one corpus's choices from the next."""

    name: str
    corpus: Corpus
    defaults: ReadOptions = field(default_factory=ReadOptions)
    test: Corpus | None = None
    label_table: LabelTable | None = None
    credit: str = ""
    is_sample: bool = False
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    surveys: dict[TreeSource, Survey] = field(default_factory=dict)

    @cached_property
    def tree_sources(self) -> list[TreeSource]:
        return tree_sources(self.corpus.sentences)

    @cached_property
    def tasks(self) -> list[str]:
        return offered_tasks(self.corpus)


def open_files() -> OpenFiles | None:
    return tab_memory().get("open files")


def set_open_files(files: OpenFiles) -> None:
    tab_memory()["open files"] = files


def surveyed(files: OpenFiles, source: TreeSource) -> Survey:
    if source not in files.surveys:
        with st.spinner("Looking for classes…"):
            files.surveys[source] = survey(
                files.corpus, source, replace(files.defaults, label_table=files.label_table)
            )
    return files.surveys[source]


def recall(name: str, default: Any) -> Any:
    return tab_memory().get("choices", {}).get(_scoped(name), default)


def remember(name: str, value: Any) -> None:
    _store(_scoped(name), value)


def _store(scoped_name: str, value: Any) -> None:
    tab_memory()["choices"] = tab_memory().get("choices", {}) | {scoped_name: value}


def _scoped(name: str) -> str:
    files = open_files()
    return f"{files.token if files else ''} {name}"


def ask(widget: Callable[..., Any], label: str, name: str, default: Any, **settings: Any) -> Any:
    """A widget that keeps the user's answer across pages and reloads, and shows `default` until there is one.

    Its name must change with its options, or an old answer could be one that is no longer offered.
    """
    scoped, value = _scoped(name), recall(name, default)
    # The answer is given as the widget's default. One put in the session state is lost if the run is cut
    # short, and the browser then sends back the first option as if the user had chosen it.
    if widget.__name__ in ("selectbox", "radio"):
        settings["index"] = None if value is None else settings["options"].index(value)
    else:
        settings["default" if "options" in settings else "value"] = value
    key = f"{scoped} {default}"
    return widget(label, key=key, on_change=lambda: _store(scoped, st.session_state[key]), **settings)


def upload(label: str, name: str, receive: Callable[[Any], None], **settings: Any) -> None:
    """An uploader that hands over what it is given and then empties itself."""
    turn = st.session_state.get(f"{name} turn", 0)
    if given := st.file_uploader(label, key=f"{name} {turn}", **settings):
        st.session_state[f"{name} turn"] = turn + 1
        try:
            receive(given)
            st.session_state.pop(f"{name} error", None)
        except InputError as error:
            st.session_state[f"{name} error"] = str(error)
        st.rerun()
    if problem := st.session_state.get(f"{name} error"):
        notice("error", problem)
