"""Widgets for training settings."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from pages.widgets.shell.choices import Choices
from tkcore import Treebank


class Form(Choices):
    """Another view of the same corpus keeps the values. Other data starts from the defaults."""

    def __init__(self, bank: Treebank, test: Treebank | None) -> None:
        self.bank, self.test, self.classes = bank, test, sorted(set(bank.classes()) - {""})
        super().__init__(f"training {len(bank)} {self.classes} {bank.source_names} {bank.vectors is None}")

    def number(self, name: str, label: str, default: Any, help: str, **options: Any) -> Any:
        """A float's range is left to `Settings`, whose message says more than the widget's would."""
        if isinstance(default, float):
            options = {"format": "%g", "step": 1.0} | options
        return self.ask(st.number_input, label, name, default, help=help, **options)

    def choice(
        self, name: str, label: str, titles: Mapping[str, str], default: str, help: str | None = None
    ) -> str:
        options = list(titles)
        return self.ask(
            st.selectbox, label, name, default, options=options, format_func=titles.get, help=help
        )

    def switch(self, name: str, label: str, default: bool, help: str) -> bool:
        return self.ask(st.toggle, label, name, default, help=help)
