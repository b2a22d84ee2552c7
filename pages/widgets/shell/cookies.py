"""The cookie that tells a shared server's visitors apart.

It is a cookie and not part of the address, so that a copied address does not hand over a workspace.
"""

import re
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_NAME = "fragment_explorer_visitor"
_TOKEN = re.compile(r"[0-9a-f]{64}")
_LIFETIME_SECONDS = 365 * 24 * 3600


def visitor_token() -> str | None:
    """The secret that this visitor's browser sent, or None if it refuses cookies."""
    return _valid(st.context.cookies.get(_NAME))


def _valid(token: object) -> str | None:
    return token if isinstance(token, str) and _TOKEN.fullmatch(token) else None


class VisitorCookie:
    """Middleware that sets or renews the cookie with each page, since a Streamlit script cannot."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    request = HTTPConnection(scope)
                    token = _valid(request.cookies.get(_NAME)) or secrets.token_hex(32)
                    headers.append("set-cookie", cookie(request, _NAME, token))
                    # A cached page would come without its cookie, or with somebody else's.
                    headers["cache-control"] = "no-store"
            await send(message)

        await self._app(scope, receive, send_with_cookie)


def cookie(request: HTTPConnection, name: str, secret: str) -> str:
    secure = "; Secure" if request.url.scheme == "https" else ""
    return f"{name}={secret}; Max-Age={_LIFETIME_SECONDS}; Path=/; HttpOnly; SameSite=Lax{secure}"
