"""A concordance: keyword-in-context lines, and the whole tree of the one that is picked."""

from html import escape as literal
from typing import Any

import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.diagrams import diagram_downloads, show_arcs, show_diagram
from pages.widgets.evidence.state import width_for
from pages.widgets.text import counted, escape
from tkcore.analysis.evidence import Evidence
from tkcore.drawing.trees.diagram import tree_diagram
from tkcore.drawing.trees.markup import HIDDEN_KEY
from tkcore.patterns.concordance import Concordance, Match, running_text
from tkcore.patterns.pattern import Feature
from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import readable
from tkcore.trees.context import Context

_LINES = 8
# The most words of a sentence that are written out on one side of the keyword, or in it.
_MOST_WORDS = 200
_LINE_LENGTH, _LEAST_ROOM = 76, 30  # Characters.
# A wide tree scrolls sideways, and only a script can start it at the match.
_SCROLL = """<script>setTimeout(() => document.querySelectorAll(".st-key-picked .diagram").forEach(
  (box) => { box.scrollLeft = box.scrollWidth * %f - box.clientWidth / 2; }), 100)</script>"""


def show_matches(evidence: Evidence, label: str, feature: Feature, against: bool) -> None:
    own = evidence.concordance(feature, [label])
    classes = evidence.classes
    scopes = {
        "own": (f"In {escape(label)}", own),
        "others": (
            "In other classes",
            evidence.concordance(feature, set(evidence.subsets.all.labels) - {label}),
        ),
    }
    key = f"{label}-{feature}"
    with st.container(horizontal=True, vertical_alignment="center"):
        scope = st.segmented_control(
            "Matches",
            list(scopes),
            default="others" if against or not len(own) else "own",
            required=True,
            format_func=lambda name: f"{scopes[name][0]} ({len(scopes[name][1]):,})",
            label_visibility="collapsed",
            key=f"scope-{key}",
            size="small",
        )
        found, only = scopes[scope][1], None
        if scope == "others" and len(classes) > 2:
            others = [name for name in classes if name != label]
            looks: dict[str, Any] = {
                "placeholder": "All of them",
                "label_visibility": "collapsed",
                "width": width_for(others),
            }
            only = st.selectbox("Which class", others, None, key=f"only-{key}", **looks)
            found = found if only is None else evidence.concordance(feature, [only])
        found, key = found.across_documents(), f"{key}-{scope}-{only}"
        page = choose_page(found, key)
    show_page(found, page, key, f"matches {label} {feature.text}")


def choose_page(found: Concordance, key: str) -> int:
    """At the right end of a row of controls."""
    st.space("stretch")
    pages = -(-len(found) // _LINES)
    return st.pagination(pages, max_visible_pages=3, key=f"lines-{key}") if pages > 1 else 1


def show_page(found: Concordance, page: int, key: str, name: str) -> None:
    """Only once in a run, since the styles know its parts by their keys. `name` is for the file."""
    if not len(found):
        st.caption("No tree here matches.")
        return
    picked = _show_lines(found, (page - 1) * _LINES, f"picked-{key}-{page}")
    _show_match(found.experiment.bank, picked)
    table_download(found.lines, name, "concordance-csv", f"{counted(len(found), 'line')} as CSV")


def _show_lines(found: Concordance, start: int, key: str) -> Match:
    matches, picked = list(found.matches(start, start + _LINES)), st.session_state.get(key, 0)
    widest = max(len(" ".join(match.context.words[: match.start])) for match in matches)
    rest = max(len(" ".join(match.context.words[match.start :])) for match in matches)
    # The words before the keyword get what the rest of the line can spare.
    room = min(widest, max(_LEAST_ROOM, _LINE_LENGTH - rest))
    with st.container(key="lines", gap=None):
        for place, match in enumerate(matches):
            with st.container(key=f"line-{place}", gap=None):
                st.html(_line(found.experiment.bank, match, room, place == picked))
                change = ({key: place},)
                st.button(
                    f"Show tree {place + 1}", f"pick-{place}", on_click=st.session_state.update, args=change
                )
    return matches[picked]


def _line(bank: Treebank, match: Match, room: int, picked: bool) -> str:
    label, *place = map(literal, source_of(bank, match.position))
    left = sentence_html(match.context, max(0, match.start - _MOST_WORDS), match.start)
    is_cut = len(running_text(match.context.words[: match.start])) > room
    return (
        f'<div class="line{" picked" * picked}"><span class="class">{label}</span>'
        f'<span class="place"><bdi>{" · ".join(place)}</bdi></span>'
        f'<span class="text" dir="auto"><span class="left{" cut" * is_cut}" '
        f'style="width:min(70%,{room}ch)">'
        f'<span>{left}</span></span><span class="right">{_from_keyword(match)}</span></span></div>'
    )


def _from_keyword(match: Match) -> str:
    keyword = sentence_html(match.context, match.start, match.end, match.focus) or "∅"
    return f"<mark>{keyword}</mark> {sentence_html(match.context, match.end, match.end + _MOST_WORDS)}"


def source_of(bank: Treebank, position: int) -> list[str]:
    """The class, the document unless the id already names it, and the id."""
    document, name = bank.groups[position] if bank.groups else "", bank.ids[position]
    return [bank.label_text(position), *([] if document in name else [document]), name]


def sentence_html(
    context: Context, start: int = 0, end: int | None = None, focus: tuple[int, ...] = ()
) -> str:
    """Some of the words. Those in `focus` are bold, and a predicate, argument or entity is underlined."""
    pieces = []
    for position in range(len(context.words))[start:end]:
        word = literal(readable(context.words[position]))
        word = f"<b>{word}</b>" if position in focus else word
        for number, span in enumerate(context.marks):
            if span.start <= position < span.end:
                name = f"<sub>{literal(span.label)}</sub>" if position == span.end - 1 else ""
                word = f'<span class="marked-{number % 2}">{word}</span>{name}'
        pieces.append(word)
    return " ".join(pieces)


def _show_match(bank: Treebank, match: Match) -> None:
    context = match.context
    label, *place = source_of(bank, match.position)
    origin = literal(" · ".join([label, *place, f"{context.file}, line {context.line}"]))
    sentence = f"{sentence_html(context, 0, match.start)} {_from_keyword(match)}"
    st.html(f'<div class="sentence"><p dir="auto">{sentence}</p><small>{origin}</small></div>')
    has_words = bank.has_words or match.tree is not bank.trees[match.position]
    diagram = tree_diagram(
        match.tree, context, highlight=dict.fromkeys(match.nodes, "match"), has_words=has_words
    )
    with st.container(key="picked"):
        if context.heads is not None:
            show_arcs(context, match.focus)
        show_diagram(diagram, max_height=1200)
        middle = (match.start + min(match.end, match.start + 6)) / 2 / max(len(context.words), 1)
        st.html(_SCROLL % middle, unsafe_allow_javascript=True)
    if any(node.role == "hidden" for node in diagram.nodes):
        st.caption(HIDDEN_KEY)
    diagram_downloads(diagram, f"tree {place[-1]}", "match-tree")
