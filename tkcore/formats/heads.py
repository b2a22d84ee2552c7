"""Check that a sentence's heads make a tree."""

from collections.abc import Sequence

from tkcore.common.errors import InputError
from tkcore.formats import limits
from tkcore.formats.reader import quoted


def check_heads(forms: Sequence[str], heads: Sequence[int], lines: Sequence[int] | None = None) -> None:
    """Heads count from 1 and 0 marks a root. `lines` places each word in its file."""
    count = len(heads)
    limits.check_count(count, limits.MAX_WORDS, "words")
    for word, head in enumerate(heads):
        if not 0 <= head <= count:
            reason = f"the head of {quoted(forms[word])} is {head}, outside the sentence of {count} words"
            raise InputError(reason, line=lines[word] if lines else None)
    visited_from = [-1, *[0] * count]
    for start in range(1, count + 1):
        word = start
        while not visited_from[word]:
            visited_from[word], word = start, heads[word - 1]
        if visited_from[word] == start:
            reason = f"the heads form a cycle: {quoted(forms[word - 1])} depends on itself"
            raise InputError(reason, line=lines[word - 1] if lines else None)
