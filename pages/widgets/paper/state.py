"""What the Paper page remembers, how it saves, and the ways to it from other pages."""

from collections.abc import Callable
from functools import partial
from html import escape as literal
from typing import Any, cast

import streamlit as st

from pages.widgets.charts import download
from pages.widgets.shell.choices import Choices
from pages.widgets.shell.navigation import go_to
from pages.widgets.shell.session import current_study_id, tab_memory, workspace
from pages.widgets.text import as_sentence, escape, notice
from tkcore import InputError, Matches, Pattern, Study
from tkcore.analysis.checking.hits import Hits
from tkcore.analysis.checking.sheet import Selection, Sheets
from tkcore.drawing import Printed, result_file
from tkcore.patterns.pattern import FlatFeature
from tkcore.studies.work import Exhibit, Work

TAB, WANTED, _MESSAGES = "paper tab", "wanted hits", "paper messages"
CHOICES = Choices("paper", current_study_id)
_FILES = {"docx": "Word", "tex": "LaTeX", "csv": "CSV", "pdf": "PDF", "svg": "SVG", "png": "PNG"}
_MOST_ROWS = 100


def choices_for(selection: Selection) -> Choices:
    return Choices("paper", lambda: (current_study_id(), selection))


def save(change: Callable[[Study], Work]) -> bool:
    try:
        workspace().studies.edit(current_study_id() or "", change)
    except InputError as error:
        tell("error", as_sentence(error))
        return False
    return True


def record(selection: Selection, change: Callable[[Hits], Sheets]) -> bool:
    return save(lambda study: study.with_sheets(change(study.hits(selection))).work)


def as_callback(function: Callable[..., bool]) -> Callable[..., None]:
    """For a button, which has no use for the news that it was saved."""
    return cast(Callable[..., None], function)


def tell(kind: str, text: str) -> None:
    """A callback runs before the page is drawn, so what it has to say waits."""
    st.session_state.setdefault(_MESSAGES, []).append((kind, text))


def show_messages() -> None:
    for kind, text in st.session_state.pop(_MESSAGES, ()):
        notice(kind, text)


def check_button(found: Matches) -> None:
    variants = [name for name, _ in found.bank.options.task_options.variants]
    are_places = (
        isinstance(found.pattern, FlatFeature) and bool(variants) and " of " not in found.pattern.text
    )
    selection = Selection() if are_places else selection_of(found.pattern, found.pattern.opposite)
    lead_to_paper("Check by hand", selection, "Check")


def selection_of(pattern: Pattern, rival: Pattern | None) -> Selection:
    """A selection is stored, so its type names each kind of pattern."""
    return Selection(pattern, rival)  # type: ignore[arg-type]


def lead_to_paper(label: str, selection: Selection, tab: str) -> None:
    if st.button(label, icon=":material/edit_note:", type="tertiary"):
        tab_memory()[WANTED] = selection, tab
        go_to("paper")


def star_exhibit(study: Study, exhibit: Exhibit) -> None:
    is_starred = exhibit in study.work.starred
    st.button(
        ":orange[★] Starred" if is_starred else f"☆ Star this {exhibit.kind}",
        help="The report shows what is starred, the methods describe it, and their script makes it again.",
        on_click=as_callback(save),
        args=(lambda study: study.work.with_star(exhibit, not is_starred),),
    )


def offer_files(result: Any, name: str, formats: str, predictor: str | None = None) -> None:
    for each in formats.split():
        make = partial(result_file, result, each, predictor)
        download(_FILES[each], make, name, f".{each}", key=f"{name}-{each}")


def show_printed(table: Printed) -> None:
    caption = literal(table.caption)
    head = "".join(f"<th>{literal(cell)}</th>" for cell in table.header)
    body = "".join(
        f"<tr>{''.join(f'<td>{literal(cell)}</td>' for cell in row)}</tr>" for row in table.rows[:_MOST_ROWS]
    )
    st.html(f'<div class="figures-table"><b>{caption}</b><table><tr>{head}</tr>{body}</table></div>')
    more = [f"The files have {len(table.rows) - _MOST_ROWS:,} more rows."] * (len(table.rows) > _MOST_ROWS)
    if notes := [*more, *table.notes]:
        st.caption(escape("\n".join(notes)))
