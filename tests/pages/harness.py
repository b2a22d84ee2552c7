"""Run the dashboard's pages without a browser."""

import re
from functools import cache

from streamlit.testing.v1 import AppTest

import tkcore
from pages.widgets.shell.tabs import LoadedData
from tkcore.common.locations import RESOURCES, SAMPLE, home
from tkcore.server.shelf import Shelf

_SCRIPT = """
import streamlit as st
from app import main
from pages.widgets.shell import session

if "test data" in st.session_state:
    session.set_loaded_data(st.session_state.pop("test data"))
st.session_state["test workspace"] = session.workspace()
main()
"""


@cache
def sample_data():
    return LoadedData("Sample questions", tkcore.read(SAMPLE, label="class", tree="constituency"))


@cache
def untrained_study():
    return tkcore.Study(sample_data().bank, name="Sample questions")


@cache
def sample_study():
    return untrained_study().with_model()


def open_page(name, *, data=None, study=None, **address):
    """A new tab on that page, with `LoadedData` loaded and a `Study` saved and open if they are given."""
    app = AppTest.from_string(_SCRIPT, default_timeout=180)
    if data is not None:
        app.session_state["test data"] = data
    if study is not None:
        address["study"] = study if isinstance(study, str) else Shelf(home() / "studies").add(study)
    app.run()
    app.switch_page(str(RESOURCES / "pages" / f"{name}.py"))
    app.query_params.update(address)
    return checked(app.run())


def visit(app, name):
    """Go to another page in the same tab."""
    return checked(app.switch_page(str(RESOURCES / "pages" / f"{name}.py")).run())


def checked(app):
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    return app


def workspace_of(app):
    return app.session_state["test workspace"]


def click(app, label):
    [button] = [button for button in app.button if literal(button.label) == label]
    return checked(button.click().run())


def finish_jobs(app):
    for job in workspace_of(app).jobs:
        assert job.wait(180)
    return checked(app.run())


def literal(markdown):
    """Undo `pages.widgets.text.escape`."""
    return re.sub(r"\\(.)", r"\1", markdown.replace(":red[]", ""))


def shown_text(app):
    kinds = ("title", "header", "subheader", "markdown", "caption", "error", "warning", "info", "success")
    shown = [literal(element.value) for kind in kinds for element in app.get(kind)]
    return "\n".join(shown + [element.value for element in app.text])
