"""Take over what was checked and coded under another query, in this study or in another."""

from collections.abc import Iterator
from contextlib import suppress

import streamlit as st

from pages.widgets.paper.state import record
from pages.widgets.shell.session import current_study_id, workspace
from pages.widgets.text import counted, escape
from tkcore import InputError, Study
from tkcore.analysis.checking.hits import Hits
from tkcore.analysis.checking.recording import new_in, with_cells, with_rule
from tkcore.analysis.checking.sheet import Cells, Sheet
from tkcore.labels.wording import shortened

_STUDIES_LOOKED_AT = 12


def offer_earlier_work(study: Study, hits: Hits) -> None:
    for number, (source, sheet) in enumerate(_sheets(study, hits)):
        if cells := new_in(sheet, hits):
            count = len({id for own in cells.values() for id in own})
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                st.markdown(
                    escape(f"You have marks or codes for {counted(count, 'hit')} of these in {source}.")
                )
                st.button("Take them over", f"earlier-{number}", on_click=_take, args=(hits, sheet, cells))


def _take(hits: Hits, sheet: Sheet, cells: Cells) -> None:
    for rule in (each for each in sheet.rules if each.name not in hits.coded):
        record(hits.selection, lambda hits, rule=rule: with_rule(hits, rule))  # type: ignore[misc]
    record(hits.selection, lambda hits: with_cells(hits, cells))


def _sheets(study: Study, hits: Hits) -> Iterator[tuple[str, Sheet]]:
    own, studies = {None, *(each.sheet.pattern for each in hits.sides)}, workspace().studies
    for sheet in study.work.sheets:
        if sheet.pattern and sheet.pattern not in own:
            yield f"the matches of {shortened(sheet.pattern.spelling, 80)}", sheet
    for each in studies.listings()[:_STUDIES_LOOKED_AT]:
        if each.summary and each.id != current_study_id():
            with suppress(InputError):
                made = f"the study {each.summary.name}, of {each.summary.created:%d %B, %H:%M}"
                yield from ((made, sheet) for sheet in studies.work_of(each.id).sheets)
