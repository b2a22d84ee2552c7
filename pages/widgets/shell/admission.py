"""A shared server lets in only those who have opened its link, which holds a token."""

import hashlib
import secrets

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pages.widgets.shell.cookies import cookie

_HEALTH = "/_stcore/health"
_REFUSAL = """<!DOCTYPE html><html lang="en"><title>Fragment Explorer</title>
<meta name="viewport" content="width=device-width">
<body style="font: 1rem/1.5 sans-serif; max-width: 32rem; margin: 4rem auto; padding: 1rem">
<h1>Fragment Explorer</h1>
<p>This server needs a token. Ask whoever runs it for the link, or paste the link's token here.
Your browser must allow cookies.</p>
<form><label>Token <input name="token" type="password" required></label> <button>Enter</button></form>"""


class Admission:
    """Middleware that moves the token from the address to a cookie, and refuses whoever has neither."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token
        # Servers on the ports of one computer are sent one another's cookies.
        self._cookie = f"fragment_explorer_{hashlib.sha256(token.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp:
        is_admitted = self._is_token(request.cookies.get(self._cookie, ""))
        if request.scope["type"] == "websocket":
            return self._app if is_admitted else WebSocketClose()
        if self._is_token(request.query_params.get("token", "")):
            rest = request.url.remove_query_params("token").query
            return RedirectResponse(
                f"?{rest}", 303, {"set-cookie": cookie(request, self._cookie, self._token)}
            )
        return self._app if is_admitted or request.scope["path"] == _HEALTH else HTMLResponse(_REFUSAL, 403)

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.strip().encode(errors="replace"), self._token.encode())


def print_link(token: str) -> None:
    host = st.get_option("browser.serverAddress")
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    place = f"{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
    link = f"{scheme}://{place}/{st.get_option('server.baseUrlPath').strip('/')}?token={token}"
    print(f"\n  Give your visitors this link. Whoever has it can use the server.\n\n  {link}\n", flush=True)
