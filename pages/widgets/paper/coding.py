"""Add columns by hand, by queries or from a part, and take the table to a spreadsheet and back."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.widgets.charts import download, table_download
from pages.widgets.paging import choose_page
from pages.widgets.paper.earlier import offer_earlier_work
from pages.widgets.paper.state import as_callback, choices_for, record, tell
from pages.widgets.text import counted, escape
from tkcore import InputError, Study
from tkcore.analysis.checking.hits import Hits
from tkcore.analysis.checking.recording import with_cells, with_rule, with_table, without_code
from tkcore.analysis.checking.sheet import KEEP, RIGHT, WRONG, ByQueries, FromPart, Sheets
from tkcore.analysis.checking.sites import Sites
from tkcore.drawing import result_file
from tkcore.formats.files.sources import Upload

_BY_HAND, _BY_QUERIES, _FROM_PART = "By hand", "By queries", "From a part"
_ROWS = 50
_EXAMPLES = {
    "constituency": "pronoun: NP={0} < PRP\nname: NP={0} < NNP",
    "dependency": "pronoun: pattern {{ {0} [upos=PRON] }}\nname: pattern {{ {0} [upos=PROPN] }}",
}


def show_coding(study: Study, sites: Sites) -> None:
    hits = sites.hits
    offer_earlier_work(study, hits)
    left, right = st.columns(2, border=True)
    with left:
        _add_column(sites)
    with right:
        _spreadsheet(study, hits)
    _show_table(hits)
    if len(lost := hits.unmatched):
        with st.expander(f"{counted(len(lost), 'row')} that no hit matches", icon=":material/warning:"):
            st.caption(
                "They are kept aside, and count for nothing. A query that finds them can take them over."
            )
            st.dataframe(lost, hide_index=True)
            table_download(lost, "unmatched rows", "unmatched-csv")


def _add_column(sites: Sites) -> None:
    hits, ask = sites.hits, choices_for(sites.hits.selection).ask
    ways = [_BY_HAND, _BY_QUERIES, *[_FROM_PART] * bool(sites.parts)]
    way = ask(st.segmented_control, "Add a column", "way", _BY_HAND, options=ways, required=True)
    change: Callable[[Hits], Sheets]
    if way == _FROM_PART and (nodes := hits.sides[0].every.nodes):
        with st.container(horizontal=True):
            part = ask(st.selectbox, "Part", "part", sites.parts[-1], options=sites.parts)
            feature = ask(st.selectbox, "What of it", "feature", "tag", options=nodes.features())
        name = f"{part}_{feature}"
        change = partial(with_rule, rule=FromPart(name, part, feature))
    else:
        name = ask(st.text_input, "Its name", "name", "", placeholder="animacy", live="0ms").strip()
        change = partial(with_cells, cells={name: {}})
    if way == _BY_QUERIES:
        help = (
            "Give a node the name of a part, and the query is about that part. The first query to match wins."
        )
        example = _EXAMPLES[hits.source.kind].format(sites.parts[-1] if sites.parts else "X")
        looks = {"placeholder": example, "help": help, "height": "content"}
        text = ask(st.text_area, "On each line a value, a colon and a query", "cases", "", **looks)
        otherwise = ask(st.text_input, "Else", "otherwise", "other", live="0ms").strip()

        def change(hits: Hits) -> Sheets:
            return with_rule(hits, ByQueries(name, _cases(text), otherwise))

    label = "Replace the column" if name in hits.coded and way == _BY_QUERIES else "Add the column"
    if st.button(label, disabled=not name):
        record(hits.selection, change)
        st.rerun()


def _cases(text: str) -> tuple[tuple[str, str], ...]:
    cases = []
    for number, line in enumerate(text.splitlines(), 1):
        value, _, query = map(str.strip, line.partition(":"))
        if line.strip() and not (value and query):
            raise InputError(f"line {number} needs a value, a colon and a query")
        cases += [(value, query)] * bool(query)
    if not cases:
        raise InputError("give at least one value with its query")
    return tuple(cases)


def _spreadsheet(study: Study, hits: Hits) -> None:
    st.caption(
        "Or work in a spreadsheet. Add any columns, and write no under keep to reject a hit. Leave id alone."
    )
    name, key = f"{study.name} hits", f"coded table {st.session_state.get('tables taken', 0)}"
    with st.container(horizontal=True):
        download("Excel", lambda: result_file(hits.coding_table(), "xlsx"), name, ".xlsx")
        download("CSV", lambda: result_file(hits.coding_table(), "csv"), name, ".csv")

    def read(hits: Hits) -> Sheets:
        file = st.session_state[key]
        sheets, notes = with_table(hits, Upload(file.name, file.getvalue()))
        for note in notes:
            tell("warning", note)
        return sheets

    def take() -> None:
        st.session_state["tables taken"] = st.session_state.get("tables taken", 0) + 1
        if (file := st.session_state[key]) and record(hits.selection, read):
            tell("success", f"The marks and codes of {file.name} are saved.")

    st.file_uploader("Bring it back", key=key, on_change=take)


def _show_table(hits: Hits) -> None:
    codes = [name for name in hits.coded if name != KEEP]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Click a cell of keep, or of your own columns, to change it.")
        if codes:
            with st.popover("Remove a column", type="tertiary"):
                for name in codes:
                    change = partial(without_code, name=name)
                    st.button(
                        f"Delete {escape(name)} and all its values",
                        on_click=as_callback(record),
                        args=(hits.selection, change),
                    )
        page = choose_page(len(hits), _ROWS, f"coding {hits.selection}", max_visible_pages=5)
    table = hits.lines(range(len(hits))[page])
    shown = [name for name in table if name not in ("id", "before", "after")]
    # The editor keeps its edits, so it must start afresh after a spreadsheet has changed the same cells.
    key = f"cells {st.session_state.get('tables taken', 0)} {hits.selection} {page.start} {codes}"

    def take() -> None:
        cells: dict[str, dict[str, str]] = {}
        for row, edits in st.session_state[key]["edited_rows"].items():
            for name, value in edits.items():
                cells.setdefault(name, {})[table["id"][int(row)]] = (value or "").strip()
        record(hits.selection, partial(with_cells, cells=cells))

    columns = {name: st.column_config.TextColumn(width=230) for name in ("left", "match", "right")}
    columns["left"] = st.column_config.TextColumn(width=200, alignment="right")
    columns[KEEP] = st.column_config.SelectboxColumn(options=[RIGHT, WRONG], width="small")
    st.data_editor(
        table.assign(left=table["left"].str[-32:])[shown],
        key=key,
        on_change=take,
        hide_index=True,
        disabled=[name for name in shown if name not in hits.coded],
        column_config=columns,
        row_height=28,
        placeholder="",
    )
