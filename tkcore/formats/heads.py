"""Check that a sentence's heads make a tree, and undo spaCy's habits."""

import re
from collections.abc import Sequence

from tkcore.common.errors import InputError
from tkcore.formats import limits
from tkcore.formats.reader import InputFile, quoted
from tkcore.trees.sentence import Dependencies

_WRITTEN_SPACE = re.compile(r"(?:\s|_|\\[nrts])*")


def checked(
    file: InputFile, parse: Dependencies, line: int, lines: Sequence[int] | None = None
) -> Dependencies:
    """As `check_heads`, but a word called ROOT that heads itself becomes the root."""
    try:
        check_heads(parse.forms, parse.heads, lines)
    except InputError:
        arcs = enumerate(zip(parse.heads, parse.relations, strict=True), 1)
        heads = [
            0 if head == word and relation.lower() == "root" else head for word, (head, relation) in arcs
        ]
        check_heads(parse.forms, heads, lines)
        file.warn("a ROOT word that heads itself was taken for the root.", line)
        return parse._replace(heads=tuple(heads))
    return parse


def without_white_space(file: InputFile, parse: Dependencies, line: int) -> Dependencies:
    """spaCy makes a word of a line end or a second space. Its dependents pass to its head."""
    if "SPACE" not in parse.upos and "_SP" not in parse.xpos:
        return parse
    kept = [
        word
        for word, (form, upos, xpos) in enumerate(zip(parse.forms, parse.upos, parse.xpos, strict=True))
        if not ((upos == "SPACE" or xpos == "_SP") and _WRITTEN_SPACE.fullmatch(form))
    ]
    if not kept:
        raise InputError("the sentence holds only white space")
    if len(kept) < len(parse.forms):
        file.warn("tokens that are only white space were dropped.", line)
    numbers = {0: 0} | {word + 1: number for number, word in enumerate(kept, 1)}

    def new_head(head: int) -> int:
        while head not in numbers:
            head = parse.heads[head - 1]
        return numbers[head]

    shorter = Dependencies._make(tuple(column[word] for word in kept) for column in parse)
    return shorter._replace(heads=tuple(map(new_head, shorter.heads)))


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
