"""The colours of every diagram and plot. Blue against orange stays apart for colour-blind readers."""

from collections.abc import Mapping
from typing import NamedTuple


class Palette(NamedTuple):
    paper: str
    ink: str
    word: str
    faint: str
    marked: str
    fills: Mapping[str, str]
    strokes: Mapping[str, str]

    def colours(self) -> list[str]:
        return [self.ink, self.word, self.faint, self.marked, *self.fills.values(), *self.strokes.values()]


LIGHT = Palette(
    paper="#ffffff",
    ink="#1c2230",
    word="#0a6158",
    faint="#667085",
    marked="#8a2fb8",
    fills={"match": "#ffe9a3", "for": "#cfe3ff", "against": "#ffd9bd"},
    strokes={"match": "#b07800", "for": "#1f62c4", "against": "#c4540a"},
)
DARK = Palette(
    paper="#12181b",
    ink="#e9ecf2",
    word="#8fe3d5",
    faint="#a0a9ba",
    marked="#dba6ff",
    fills={"match": "#5c4708", "for": "#1b3d70", "against": "#69320c"},
    strokes={"match": "#f2c245", "for": "#7db2ff", "against": "#ffa463"},
)
PRINT = LIGHT._replace(ink="#000000")

# Mid-tones, which read on both papers, so that one plot serves both themes.
SERIES = ("#3b82d6", "#e0762b", "#1fa187", "#c65fa6", "#a08a1a", "#8b72e0", "#d65252", "#4fa8c2")
NEUTRAL = "#858d9c"
