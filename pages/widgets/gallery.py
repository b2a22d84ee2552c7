"""A table of fragments as pages of captioned diagrams, with its downloads."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.diagrams import sheet_downloads
from pages.widgets.paging import choose_page
from tkcore.drawing import Diagram, gallery_html, key_to

PAGE_SIZE = 24


def show_gallery(
    table: pd.DataFrame, draw: Callable[[Mapping[str, Any]], tuple[str, Diagram]], title: str, key: str
) -> None:
    """`draw` gives a row's caption and diagram."""
    shown = table.iloc[choose_page(len(table), PAGE_SIZE, f"{key}-{title}")]
    captioned = [draw(row) for row in shown.to_dict("records")]
    st.html(gallery_html(captioned))
    st.caption(key_to(diagram for _, diagram in captioned))
    st.markdown("These diagrams as one figure:")
    sheet_downloads(captioned, title, f"{key}-sheet")
    table_download(table, title, f"{key}-table", f"All {len(table):,} as a table (CSV)")
