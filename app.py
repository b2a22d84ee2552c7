"""The dashboard. Start it with `streamlit run app.py` or `tkcore app`."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from pages.widgets.shell.compilation import start_compiling
from pages.widgets.shell.cookies import VisitorCookie
from pages.widgets.shell.frame import show_page
from pages.widgets.shell.navigation import menu
from pages.widgets.text import explain_failure
from tkcore.server.limits import ServerMode

# Python looks for garbage after every 700 new objects, and so walks the loaded trees again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    show_page(st.navigation(menu(), expanded=True))


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    start_compiling()
    yield


# A function and not a script: beside a folder named pages/, a deep link would bypass a script.
app = st.App(
    main,
    lifespan=lifespan,
    middleware=[Middleware(VisitorCookie)] if ServerMode.from_environment().shared else [],
    on_script_error=explain_failure,
)
