"""Name the writing system of a character, to choose a font for it and to warn when there is none."""

import unicodedata

# A letter's Unicode name starts with its script's, except for these.
_BY_FIRST_WORD = {
    **dict.fromkeys(("CJK", "IDEOGRAPHIC", "FULLWIDTH", "BOPOMOFO"), "Chinese"),
    **dict.fromkeys(("HIRAGANA", "KATAKANA", "HALFWIDTH"), "Japanese"),
    **dict.fromkeys(("MODIFIER", "COMBINING"), "Latin"),
    "HANGUL": "Korean",
    "EXTENDED": "Arabic",
}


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
