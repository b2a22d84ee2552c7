"""The list of warnings about some data or a study, shown alike on every page."""

from collections.abc import Sequence

from pages.widgets.text import as_sentence, counted, notice
from tkcore.common.errors import Skipped

_SKIPS_NAMED = 3


def show_warnings(warnings: Sequence[str], skipped: Sequence[Skipped]) -> None:
    if skipped:
        first = "\n".join(map(str, skipped[:_SKIPS_NAMED]))
        more = "\nThe Data page and the report list more." * (len(skipped) > _SKIPS_NAMED)
        notice("warning", f"Skipped {counted(len(skipped), 'entry', 'entries')}:\n{first}{more}")
    if warnings:
        notice("warning", *map(as_sentence, warnings))
