"""The box for a note, which another tab may have open too."""

from contextlib import suppress
from types import SimpleNamespace

import streamlit as st

from pages.widgets.shell.session import current_study_id, workspace
from pages.widgets.text import notice, user_errors
from tkcore.analysis.cards import Subject
from tkcore.server import StaleNote


class NoteBox:
    """A text box that remembers which saved note its text started from, and replaces only that one."""

    def __init__(self, subject: Subject, saved: str) -> None:
        self._subject, self._saved = subject, saved
        self._text = f"note-{current_study_id()}-{subject}"
        # A later keystroke can stop a run at any use of the session's state, even just after a save.
        # Changing an object that is held already cannot be stopped.
        self._start = st.session_state.setdefault(f"start-{self._text}", SimpleNamespace(note=saved))
        if self._text not in st.session_state:
            self._take_saved()

    def show(self) -> None:
        # Esc closes the window without leaving the box, so every keystroke is sent.
        st.text_input(
            "Your note",
            key=self._text,
            placeholder="Add a note",
            label_visibility="collapsed",
            live="0ms",
            on_change=lambda: self._save(self._start.note),
        )

    def show_conflict(self) -> None:
        if self._saved in (self._start.note, st.session_state[self._text]):
            self._start.note = self._saved
            return
        other = f"now reads “{self._saved}”" if self._saved else "is now empty"
        notice("warning", f"This note was changed in another tab, and {other}. The text above is not saved.")
        with st.container(horizontal=True):
            st.button("Save mine in its place", on_click=self._save, args=(self._saved,))
            st.button("Keep the other", on_click=self._take_saved)

    def _take_saved(self) -> None:
        st.session_state[self._text] = self._start.note = self._saved

    def _save(self, was: str) -> None:
        text = st.session_state[self._text]
        with user_errors(), suppress(StaleNote):
            workspace().studies.annotate(current_study_id() or "", self._subject, note=text, was=was)
            self._start.note = text
