"""A search's concordance, and the tree of the line that is picked."""

from html import escape as literal

import streamlit as st

from pages.widgets.diagrams import diagram_downloads, show_arcs, show_diagram
from pages.widgets.search.clicking import start_from
from tkcore.drawing.trees.diagram import tree_diagram
from tkcore.reading.search.results import Hit, Results
from tkcore.reading.search.searchable import Searchable

LINES = 10
_MOST_WORDS = 200
_LEFT_LETTERS = 34
# A wide tree scrolls sideways, and only a script can start it at the match.
_SCROLL = """<script>setTimeout(() => document.querySelectorAll(".st-key-found .diagram").forEach(
  (box) => { box.scrollLeft = box.scrollWidth * %f - box.clientWidth / 2; }), 100)</script>"""


def show_lines(results: Results, page: int, key: str) -> None:
    searchable, key = results.searchable, f"found-{key}-{page}"
    hits = [
        results.hit(number).narrowed() for number in range(len(results))[(page - 1) * LINES : page * LINES]
    ]
    picked = min(st.session_state.get(key, 0), len(hits) - 1)
    with st.container(key="found-lines", gap=None):
        for place, hit in enumerate(hits):
            with st.container(key=f"line-found-{place}", gap=None):
                st.html(_line(searchable, hit, place == picked))
                label, change = f"Show tree {place + 1}", ({key: place},)
                st.button(label, f"pick-found-{place}", on_click=st.session_state.update, args=change)
    _show_hit(searchable, hits[picked])


def _line(searchable: Searchable, hit: Hit, picked: bool) -> str:
    words = searchable.words(hit.row)
    label = searchable.classes[hit.row] if searchable.classes else ""
    left = " ".join(words[max(0, hit.start - _MOST_WORDS) : hit.start])
    looks = ["line"]
    if picked:
        looks.append("picked")
    if not searchable.classes:
        looks.append("unlabelled")
    left_look = "left cut" if len(left) > _LEFT_LETTERS else "left"
    return (
        f'<div class="{" ".join(looks)}">'
        f'<span class="class">{literal(label)}</span>'
        f'<span class="place"><bdi>{literal(searchable.name_of(hit.row))}</bdi></span>'
        f'<span class="text" dir="auto"><span class="{left_look}" '
        f'style="width:min(40%,{_LEFT_LETTERS}ch)"><span>{literal(left)}</span></span>'
        f'<span class="right">{_from_keyword(words, hit)}</span></span></div>'
    )


def _from_keyword(words: list[str], hit: Hit) -> str:
    """The match, with each named node's words in bold and its name after them, and then the rest."""
    focus, pieces = set(hit.focus), []
    for position in range(hit.start, hit.end):
        word = literal(words[position])
        names = " ".join(name for name, own in hit.parts.items() if own[-1:] == [position])
        if position in focus:
            word = f"<b>{word}</b>"
        pieces.append(f"{word}<sub>{literal(names)}</sub>" if names else word)
    return f"<mark>{' '.join(pieces) or '∅'}</mark> {literal(' '.join(words[hit.end :][:_MOST_WORDS]))}"


def _show_hit(searchable: Searchable, hit: Hit) -> None:
    tree, context = searchable.annotated(hit.row)
    words = searchable.words(hit.row)
    sentence = f"{literal(' '.join(words[: hit.start]))} {_from_keyword(words, hit)}"
    sentence_id = searchable.sentences[hit.row].id
    place = f"{context.file}, line {context.line}"
    origin = literal(f"{sentence_id} · {place}" if sentence_id else place)
    st.html(f'<div class="sentence"><p dir="auto">{sentence}</p><small>{origin}</small></div>')
    diagram = None if context.heads else tree_diagram(tree, highlight=dict.fromkeys(hit.places, "match"))
    with st.container(key="found"):
        if diagram:
            show_diagram(diagram, max_height=1200)
        else:
            show_arcs(context, hit.places)
        middle = (hit.start + min(hit.end, hit.start + 6)) / 2 / max(len(words), 1)
        st.html(_SCROLL % middle, unsafe_allow_javascript=True)
    with st.container(horizontal=True):
        if diagram:
            diagram_downloads(diagram, f"tree {searchable.name_of(hit.row)}", "found-tree")
        st.button(
            "Write a query from this tree",
            icon=":material/ads_click:",
            on_click=start_from,
            args=(searchable, hit.row),
        )
