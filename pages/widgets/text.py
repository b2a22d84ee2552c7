"""Show users' text as it was written, and errors in plain words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from tkcore import InputError

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&{}]|:(?! )|^ *[-+=:]|^ *\d+[.)]", re.MULTILINE)
# Streamlit makes emoji, arrows, dashes and links out of text after it has removed the backslashes.
# An empty coloured span parts the characters, and adds none of its own to what is seen or copied.
_REWRITTEN = re.compile(r"(?<=:)(?=\S)|(?<=[-<>~])(?=\\?[->=])|(?<=@)|(?<=www)(?=\.)", re.IGNORECASE)
_EMPTY_SPAN = ":red[]"

_NOTICES = {
    "error": (st.error, ":material/error:"),
    "warning": (st.warning, ":material/warning:"),
    "info": (st.info, ":material/info:"),
    "success": (st.success, ":material/check_circle:"),
}


def escape(text: object) -> str:
    """Markdown, for a label or a sentence, that shows `text` character for character."""
    escaped = _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", str(text))
    return "  \n".join(_REWRITTEN.sub(_EMPTY_SPAN, line.strip()) for line in escaped.splitlines())


def notice(kind: Literal["error", "warning", "info", "success"], *texts: object) -> None:
    """A coloured box of literal text. Several texts make a list."""
    show, icon = _NOTICES[kind]
    bullet = "- " * (len(texts) > 1)
    show("\n".join(bullet + escape(text) for text in texts), icon=icon)


@contextmanager
def user_errors() -> Iterator[None]:
    """Show an `InputError` as a notice, and carry on after the block."""
    try:
        yield
    except InputError as error:
        notice("error", error)


def explain_failure(error: Exception) -> bool:
    """Stand in for Streamlit's traceback, which still goes to the server's log."""
    if isinstance(error, InputError):
        notice("error", error)
    elif isinstance(error, MemoryError):
        notice("error", "The computer ran out of memory. Close other programs or use fewer trees.")
    else:
        notice(
            "error",
            "Something went wrong in Fragment Explorer itself. Your saved studies are safe. "
            "Reload the page to try again. The details, for a bug report, are in the window "
            "from which the program was started.",
        )
    return True


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """Such as "1 tree" or "5,452 trees"."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def as_sentence(text: object) -> str:
    """A message that was written to follow a colon, made to stand alone."""
    message = str(text)
    return message if message.endswith((".", "?", "!")) else f"{message[:1].upper()}{message[1:]}."


def is_dark() -> bool:
    return st.context.theme.type == "dark"
