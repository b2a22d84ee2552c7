"""The writing system of a character: its name, to choose a font by, and its style and direction."""

import re
import unicodedata

# A letter's Unicode name starts with its script's, except for these.
_BY_FIRST_WORD = {
    **dict.fromkeys(("CJK", "IDEOGRAPHIC", "FULLWIDTH", "BOPOMOFO"), "Chinese"),
    **dict.fromkeys(("HIRAGANA", "KATAKANA", "HALFWIDTH"), "Japanese"),
    **dict.fromkeys(("MODIFIER", "COMBINING"), "Latin"),
    "HANGUL": "Korean",
    "EXTENDED": "Arabic",
}
_LEFT_TO_RIGHT_MARK = "\u200e"
_DIRECTIONS = {"L": "L", "R": "R", "AL": "R", "AN": "R", "NSM": "m"}
# Over those codes: right-to-left letters, all between them that is not left-to-right, and their last marks.
_RIGHT_TO_LEFT_PHRASE = re.compile("R(?:[^L]*R)?m*")


def script_of(character: str) -> str:
    """A name in ASCII letters, such as "Arabic", or "Other" for symbols and unassigned characters."""
    first = unicodedata.name(character, "").replace("-", " ").partition(" ")[0]
    if first in _BY_FIRST_WORD:
        return _BY_FIRST_WORD[first]
    if "\u3000" <= character <= "\u303f":
        return "Chinese"
    return first.title() if first.isalpha() and unicodedata.category(character)[0] in "LM" else "Other"


def has_italics(text: str) -> bool:
    """Scripts without capitals have no italics either, and a font's imitation of them looks wrong."""
    return all(unicodedata.category(character) != "Lo" for character in text)


def right_to_left_phrases(text: str) -> list[tuple[int, int]]:
    """Where each starts and ends."""
    directions = "".join(_DIRECTIONS.get(unicodedata.bidirectional(character), " ") for character in text)
    return [phrase.span() for phrase in _RIGHT_TO_LEFT_PHRASE.finditer(directions)]


def left_to_right(text: str) -> str:
    """Fence each right-to-left phrase, or it would turn the line round and take in the next number."""
    for start, end in reversed(right_to_left_phrases(text)):
        text = _LEFT_TO_RIGHT_MARK.join((text[:start], text[start:end], text[end:]))
    return text
