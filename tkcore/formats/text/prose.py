"""Tell running text from markup, code, word lists and columns of annotation."""

import re
import unicodedata
from collections import Counter

_SAMPLE_CHARACTERS = 20_000
_NOTATION = re.compile(r"[<>{}=|_\\]|\w[/(]\w")
_SENTENCE_END = re.compile(r"[.?!…。？！؟।][\"'”’»)]?$")
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_SHORTEST_UNSPACED_SENTENCE = 5
_FEWEST_ROWS = 6


def looks_like_prose(text: str) -> bool:
    lines = [line.split() for line in text[:_SAMPLE_CHARACTERS].split("\n") if line.strip()]
    tokens = [token for line in lines for token in line]
    words = [token for token in tokens if any(map(str.isalpha, token)) and not _NOTATION.search(token)]
    if len(words) <= 0.6 * len(tokens):
        return False
    if sum(map(_is_unspaced_sentence, words)) > len(lines) / 2:
        return True
    return len(words) > 1.5 * len(lines) and not _are_columns(lines)


def _is_unspaced_sentence(token: str) -> bool:
    script = unicodedata.name(token[len(token) // 2], "")
    return len(token) >= _SHORTEST_UNSPACED_SENTENCE and script.startswith(_UNSPACED_SCRIPTS)


def _are_columns(lines: list[list[str]]) -> bool:
    equally_long = max(Counter(map(len, lines)).values())
    ended = sum(bool(_SENTENCE_END.search(line[-1])) for line in lines)
    return len(lines) >= _FEWEST_ROWS and equally_long > 0.9 * len(lines) and ended < len(lines) / 2
