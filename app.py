"""The dashboard. Start it with `streamlit run app.py` or `tkcore app`."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from pages.widgets.shell.admission import Admission, print_link
from pages.widgets.shell.compilation import start_compiling
from pages.widgets.shell.cookies import VisitorCookie
from pages.widgets.shell.frame import show_page
from pages.widgets.shell.navigation import menu
from pages.widgets.text import explain_failure
from tkcore.common.locations import RESOURCES, home
from tkcore.server import ServerMode, access_token

# Python looks for garbage after every 700 new objects, and so walks the loaded trees again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_MODE = ServerMode.from_environment()
_TOKEN = access_token(home()) if _MODE.needs_token else None


def main() -> None:
    # Before the menu, or the browser would fetch the page's own icon for its tab from Google.
    st.set_page_config(page_icon=str(RESOURCES / "assets" / "icon.svg"))
    show_page(st.navigation(menu(), expanded=True))


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    start_compiling()
    if _TOKEN:
        print_link(_TOKEN)
    yield


# A function and not a script: beside a folder named pages/, a deep link would bypass a script.
app = st.App(
    main,
    lifespan=lifespan,
    middleware=[
        *([Middleware(Admission, _TOKEN)] if _TOKEN else []),
        *([Middleware(VisitorCookie)] if _MODE.shared else []),
    ],
    on_script_error=explain_failure,
)
