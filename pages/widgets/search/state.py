"""What the Search page searches, and the query that it remembers."""

from typing import NamedTuple, NoReturn, TypeVar

import streamlit as st

from pages.widgets.data.state import open_files
from pages.widgets.shell.choices import Choices
from pages.widgets.shell.navigation import go_to
from pages.widgets.shell.session import current_study, loaded_data, tab_memory
from pages.widgets.text import counted
from tkcore.formats.corpus import CorpusData
from tkcore.reading.search.ready import Offers, offers_for
from tkcore.reading.search.searchable import Searchable, searchable_sources
from tkcore.reading.treebank import Treebank
from tkcore.trees.tree_sources import TreeSource

FILES, STUDY = "files", "study"
CHOICES = Choices("search")
Option = TypeVar("Option")


class Scope(NamedTuple):
    """`name` is FILES or STUDY."""

    name: str
    searchable: Searchable
    offers: Offers


class _Candidate(NamedTuple):
    title: str
    holder: CorpusData | Treebank
    labelled: Treebank | None


def set_query(text: str) -> None:
    CHOICES.remember("query", text)


def search_the_study(label: str, query: str, source: TreeSource) -> NoReturn:
    """Go to the Search page, with this query on these trees of the open study, for this class."""
    set_query(query)
    CHOICES.remember("class", label)
    CHOICES.remember("scope", STUDY)
    CHOICES.remember("trees", source)
    go_to("search")


def choose_scope() -> Scope | None:
    """None if nothing is loaded. Raises `InputError` for a study that cannot be searched."""
    candidates = _candidates()
    if not candidates:
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = _choose("Search in", "scope", {name: each.title for name, each in candidates.items()})
        _, holder, labelled = candidates[name]
        memory = tab_memory()
        if memory.get("search sources", [None])[0] is not holder:
            memory["search sources"] = (holder, searchable_sources(holder))
        titles = {each: f"{each.name} ({each.kind})" for each in memory["search sources"][1]}
        source = _choose("Trees", "trees", titles) if len(titles) > 1 else next(iter(titles))
    scope: Scope | None = memory.get("search scope")
    old = scope and scope.searchable
    if not old or old.holder is not holder or old.source != source or old.labelled is not labelled:
        scope = Scope(name, Searchable(holder, source, labelled), offers_for(holder.sentences, source))
        memory["search scope"] = scope
    return scope


def _candidates() -> dict[str, _Candidate]:
    files, data, study = open_files(), loaded_data(), current_study()
    found = {}
    if files is not None:
        size = counted(len(files.corpus.sentences), "sentence")
        found[FILES] = _Candidate(
            f"The files: {files.name}, {size}", files.corpus, data.bank if data else None
        )
    elif data is not None:
        size = counted(len(data.bank.sentences), "sentence")
        found[FILES] = _Candidate(f"The loaded trees: {data.name}, {size}", data.bank, data.bank)
    if study is not None:
        size = counted(len(study.bank.sentences), "sentence")
        found[STUDY] = _Candidate(f"The study: {study.name}, {size}", study.bank, study.bank)
    return found


def _choose(label: str, name: str, titles: dict[Option, str]) -> Option:
    options = list(titles)
    return CHOICES.ask(
        st.selectbox, label, name, options[0], options=options, format_func=titles.get, width=400
    )
