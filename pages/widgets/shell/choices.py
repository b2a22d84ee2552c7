"""The one owner of what the user has chosen in a control.

Streamlit forgets a control that a run does not draw. Here the answer belongs to the tab, so it outlives an
error, another page and a reload, and a control always shows the value that the page computes with.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets.shell.session import this_tab
from pages.widgets.shell.tabs import Choice

_TAKE_AN_INDEX = ("selectbox", "radio")
_TAKE_A_DEFAULT = ("multiselect", "pills", "segmented_control")


class Choices:
    """A group of controls. `subject` says what they are about now, and each subject has its own answers."""

    def __init__(self, group: str, subject: Callable[[], object] = str) -> None:
        self._group = group
        self._subject = subject

    def ask(self, widget: Callable[..., Any], label: str, name: str, default: Any, **settings: Any) -> Any:
        """Draw a widget, outside any form, that shows `default` until it has an answer.

        Give its `options` by keyword. An answer that they no longer offer is passed over, and not forgotten.
        """
        choices, place = this_tab().choices, self._place(name)
        choice = choices.get(place, Choice())
        value = _still_offered(choice.value, default, settings) if choice.answered else default
        question = default, _option_labels(settings)
        # A browser keeps a widget's value for as long as its key lasts, so another question needs a new key.
        edition = choice.edition + (question != choice.question)
        kept = choice.value if choice.answered else default
        choices[place] = Choice(kept, choice.answered, question, edition)
        key = f"{name} of {place[0]} {edition}"

        def answer(given: Any) -> None:
            choices[place] = choices[place]._replace(value=given, answered=True)

        settings |= _starting_at(value, widget, key, settings, can_be_emptied=default is None)
        shown = widget(label, key=key, on_change=lambda: answer(st.session_state[key]), **settings)
        if shown != value:
            answer(shown)  # A newer run can cut the callback short.
        return shown

    def recall(self, name: str, default: Any) -> Any:
        choice = this_tab().choices.get(self._place(name), Choice())
        return choice.value if choice.answered else default

    def remember(self, name: str, value: Any) -> None:
        """Answer for the user. A widget of that name shows it when it is next drawn."""
        choices, place = this_tab().choices, self._place(name)
        choices[place] = Choice(value, answered=True, edition=choices.get(place, Choice()).edition)

    def forget(self) -> None:
        """Put every control back to its default."""
        for place, choice in self._own():
            this_tab().choices[place] = Choice(edition=choice.edition)

    def _place(self, name: str) -> tuple[str, str]:
        return f"{self._group} {self._subject()}", name

    def _own(self) -> list[tuple[tuple[str, str], Choice]]:
        scope, _ = self._place("")
        return [(place, choice) for place, choice in list(this_tab().choices.items()) if place[0] == scope]


def _option_labels(settings: dict[str, Any]) -> list[str]:
    return list(map(settings.get("format_func", str), settings.get("options", ())))


def _still_offered(answer: Any, default: Any, settings: dict[str, Any]) -> Any:
    if "options" not in settings or answer is None or settings.get("accept_new_options"):
        return answer
    if isinstance(answer, list):
        return [each for each in answer if each in settings["options"]]
    return answer if answer in settings["options"] else default


def _starting_at(
    value: Any, widget: Callable[..., Any], key: str, settings: dict[str, Any], *, can_be_emptied: bool
) -> dict[str, Any]:
    """The settings that make a widget show `value` whenever the browser draws it afresh."""
    if can_be_emptied and value is not None:
        # Only a widget without a default can be emptied. A run may be cut short, so each sends the value.
        st.session_state[key] = st.session_state.get(key, value)
        value = None
    if widget.__name__ in _TAKE_AN_INDEX:
        return {"index": None if value is None else list(settings["options"]).index(value)}
    if widget.__name__ not in _TAKE_A_DEFAULT:
        return {"value": value}
    if settings.get("accept_new_options"):
        return {"default": value, "options": list(dict.fromkeys([*settings["options"], *value]))}
    return {"default": value}
