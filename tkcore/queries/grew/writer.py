"""Write Grew for a value, and for words that were clicked in a sentence."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from tkcore.queries.index.dependencies import RELATION, DependencyIndex

_UNQUOTED = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_UNQUOTED_RELATION = re.compile(r"[A-Za-z][A-Za-z0-9_:@]*")


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def value(text: str) -> str:
    return text if _UNQUOTED.fullmatch(text) else quoted(text)


def arrow(*relations: str) -> str:
    """An edge with one of these relations, or with any if none is named."""
    names = [name if _UNQUOTED_RELATION.fullmatch(name) else quoted(name) for name in relations if name]
    return f"-[{'|'.join(names)}]->" if names else "->"


def item(keyword: str, clauses: Sequence[str]) -> str:
    return f"{keyword} {{ {'; '.join(clauses)} }}"


def request_for_words(words: DependencyIndex, clicked: Sequence[int], worded: Collection[int]) -> str:
    names = {word: f"W{number}" for number, word in enumerate(clicked, 1)}
    clauses = [f"{names[word]} [{_features(words, word, word in worded)}]" for word in clicked]
    for word in clicked:
        above = int(words.head[word])
        while above >= 0 and above not in names:
            above = int(words.head[above])
        if above >= 0:
            edge = arrow(words.value(word, RELATION)) if above == words.head[word] else "->>"
            clauses.append(f"{names[above]} {edge} {names[word]}")
    if words.has_word_order:
        clauses += [f"{first} << {second}" for first, second in pairwise(names.values())]
    return item("pattern", clauses)


def _features(words: DependencyIndex, word: int, worded: bool) -> str:
    tag = next((name for name in ("upos", "xpos") if words.value(word, name)), None)
    features = [f"{tag}={value(words.value(word, tag))}"] if tag else []
    if worded or not tag:
        features.append(f"form={quoted(words.value(word, 'form'))}")
    return ", ".join(features)
