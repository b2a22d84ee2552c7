import sys

import pytest
import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager


@pytest.fixture(autouse=True)
def fresh_server(tmp_path, monkeypatch):
    """Give each test an empty workspace, and a server that remembers no tab."""
    monkeypatch.setenv("TKCORE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TKCORE_SHARED", raising=False)
    st.cache_resource.clear()
    # Each AppTest would spend half a second searching every installed package. The pages use none of theirs.
    monkeypatch.setattr(
        BidiComponentManager, "discover_and_register_components", lambda self, **options: None
    )
    # AppTest leaves its script as the main module, which any process spawned later would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
