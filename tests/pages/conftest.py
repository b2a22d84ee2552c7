import sys

import pytest
import streamlit as st


@pytest.fixture(autouse=True)
def fresh_server(tmp_path, monkeypatch):
    """Give each test an empty workspace, and a server that remembers no tab."""
    monkeypatch.setenv("TKCORE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TKCORE_SHARED", raising=False)
    st.cache_resource.clear()
    # AppTest leaves its script as the main module, which any process spawned later would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
