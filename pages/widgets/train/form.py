"""Widgets for training settings, which keep their values while the user visits other pages."""

from collections.abc import Mapping
from typing import Any, TypeVar

import streamlit as st

from pages.widgets.shell.tabs import LoadedData

Choice = TypeVar("Choice")


class Form:
    """Another view of the same corpus keeps the values. Other data starts from the defaults."""

    def __init__(self, data: LoadedData) -> None:
        self.data = data
        bank = data.bank
        self.classes = sorted(set(bank.labels or ()))
        self._prefix = f"{data.name} {bank.kind} {bank.source_names} {bank.vectors is None}"

    def key(self, name: str) -> str:
        return f"{name} of {self._prefix}"

    def get(self, name: str) -> Any:
        """The value of a widget that has been drawn already."""
        return st.session_state[self.key(name)]

    def set(self, name: str, value: object) -> None:
        """Call it from a callback, before the widget is drawn."""
        st.session_state[self.key(name)] = value

    def number(self, name: str, label: str, default: Any, help: str, **options: Any) -> Any:
        """A float's range is left to `Settings`, whose message says more than the widget's would."""
        if isinstance(default, float):
            options = {"format": "%g", "step": 1.0} | options
        return st.number_input(label, value=default, help=help, **self._kept(name), **options)

    def choice(
        self, name: str, label: str, titles: Mapping[Choice, str], default: Choice, help: str | None = None
    ) -> Choice:
        choices = list(titles)
        return st.selectbox(
            label, choices, choices.index(default), titles.__getitem__, help=help, **self._kept(name)
        )

    def switch(self, name: str, label: str, default: bool, help: str) -> bool:
        return st.toggle(label, default, help=help, **self._kept(name))

    def text(self, name: str, label: str, placeholder: str) -> str:
        return st.text_input(label, placeholder=placeholder, **self._kept(name)).strip() or placeholder

    def _kept(self, name: str) -> dict[str, Any]:
        return {"key": self.key(name), "persist_state": "session"}
