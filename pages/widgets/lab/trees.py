"""Type a tree into the kernel lab, or pick one from the trees that are open."""

from itertools import islice

import streamlit as st

from pages.widgets.diagrams import diagram_downloads, show_diagram
from pages.widgets.shell.choices import Choices
from pages.widgets.shell.session import current_study, loaded_data
from pages.widgets.text import notice
from tkcore import SAMPLE, InputError, Tree, Treebank, read
from tkcore.drawing import tree_diagram
from tkcore.trees.context import running_text

LAB = Choices("lab")
_MOST_OFFERED = 100
# The Δ table has a cell for each pair of nodes.
_MOST_NODES = 1000


def choose_tree(title: str, example: str) -> Tree | None:
    """None, after saying why, if what was typed is not a tree."""
    key = f"lab {title}"
    typed = LAB.ask(
        st.text_area, title, key, example, height=80, help="Brackets, such as (NP (D a) (N cat))."
    )
    try:
        tree = _checked(typed)
    except InputError as error:
        notice("error", f"{title}: {error}")
        tree = None
    with st.container(horizontal=True):
        with st.popover("Pick a sentence"):
            _offer_sentences(key)
        if tree is not None:
            with st.popover("Download"):
                diagram_downloads(tree_diagram(tree), title, key)
    if tree is not None:
        show_diagram(tree_diagram(tree), max_height=360)
    return tree


def _checked(typed: str) -> Tree:
    tree = Tree(typed)
    if (count := len(tree.nodes().labels)) > _MOST_NODES:
        raise InputError(f"the lab takes trees of up to {_MOST_NODES:,} nodes, and this has {count:,}")
    return tree


def _offer_sentences(key: str) -> None:
    source, bank = _open_trees()
    wanted = st.text_input("Find by words or id", key=f"{key} search").casefold()

    def sentence(position: int) -> str:
        return f"{bank.ids[position]}: {running_text(bank.contexts[position].words)}"

    def pick() -> None:
        if (position := st.session_state[f"{key} picked"]) is not None:
            LAB.remember(key, str(bank.trees[position]))

    found = (position for position in range(len(bank)) if wanted in sentence(position).casefold())
    st.selectbox(
        f"Sentence from {source} (the first {_MOST_OFFERED} found)",
        list(islice(found, _MOST_OFFERED)),
        None,
        sentence,
        key=f"{key} picked",
        on_change=pick,
        width=460,
    )


def _open_trees() -> tuple[str, Treebank]:
    if (study := current_study()) is not None:
        return "the open study", study.bank
    if (data := loaded_data()) is not None:
        return "your data", data.bank
    return "the sample", _sample()


@st.cache_resource(show_spinner=False)
def _sample() -> Treebank:
    return read(SAMPLE, label="class", tree="constituency")
