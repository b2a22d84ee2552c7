"""Show a long list a page at a time."""

from typing import Any

import streamlit as st


def choose_page(count: int, length: int, key: str, **looks: Any) -> slice:
    """The chosen `length` of `count` entries. Another list needs another `key`, to start afresh."""
    pages = -(-count // length)
    page = st.pagination(pages, key=f"page-{key}-{pages}", **looks) if pages > 1 else 1
    return slice((page - 1) * length, page * length)
