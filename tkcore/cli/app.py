"""`tkcore app`: start the dashboard."""

import argparse
import os
import socket
import subprocess
import sys
from typing import Any

from tkcore.common.errors import InputError
from tkcore.common.locations import RESOURCES, SHARED_VARIABLE
from tkcore.server.limits import NO_TOKEN_VARIABLE, ServerMode

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_INTERFACE = ("0.0.0.0", "::")
_EXAMPLES = """examples:
  tkcore app                        for you alone, on this computer
  tkcore app --shared --port 8080   for a class: a private workspace for each visitor

TKCORE_HOME names the folder for studies. A shared server's limits are TKCORE_RUNNING_JOBS (2) and
TKCORE_TOTAL_STORAGE_MB (10000), and for each visitor TKCORE_VISITOR_JOBS (2), TKCORE_UPLOAD_MB (50)
and TKCORE_STORAGE_MB (500)."""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "app", help="start the dashboard", description="Start the dashboard.", epilog=_EXAMPLES
    )
    parser.add_argument("--port", type=_port, help="default: 8501, or the next free one")
    parser.add_argument(
        "--shared", action="store_true", help="let other computers connect, by a link with a token"
    )
    parser.add_argument(
        "--no-token", action="store_true", help="ask for no token, because a proxy in front has a log-in"
    )
    parser.add_argument(
        "--address", help="the address to listen on (default: 127.0.0.1, or every address with --shared)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> int:
    if args.shared:
        os.environ[SHARED_VARIABLE] = "1"
    if args.no_token:
        os.environ[NO_TOKEN_VARIABLE] = "1"
    command = server_command(ServerMode.from_environment(), args.address, args.port, args.no_browser)
    if os.name == "posix":
        # The server becomes this process, so whatever stops the command stops the server.
        os.execv(command[0], command)
    return subprocess.call(command)


def server_command(mode: ServerMode, address: str | None, port: int | None, no_browser: bool) -> list[str]:
    address = address or (_EVERY_INTERFACE if mode.shared else _LOOPBACK)[0]
    if not mode.shared and address not in _LOOPBACK:
        raise InputError(
            f"add --shared to listen on {address}: a personal server lets visitors read your files"
        )
    options: dict[str, object] = {"server.address": address, "server.maxUploadSize": mode.upload_megabytes}
    if port is not None:
        options["server.port"] = port
    if no_browser or mode.shared:
        options["server.headless"] = "true"
    if mode.shared and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        options["server.allowedHosts"] = "*"
    if mode.needs_token:
        options["logger.hideWelcomeMessage"] = "true"  # Its link has no token.
    if mode.shared and "STREAMLIT_BROWSER_SERVER_ADDRESS" not in os.environ:
        # Without a name to print, Streamlit asks an outside service for this computer's address.
        options["browser.serverAddress"] = socket.gethostname() if address in _EVERY_INTERFACE else address
    flags = [f"--{name}={value}" for name, value in options.items()]
    # -P keeps a `pages` or `tkcore` in the working folder from standing in for ours.
    return [sys.executable, "-P", "-m", "streamlit", "run", str(RESOURCES / "app.py"), *flags]


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 1 << 16:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)
