"""Dependencies in columns: CoNLL-U, CoNLL-X, 2008, 2009, Universal Propositions and Malt-TAB."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from sys import intern

from tkcore.common.errors import InputError
from tkcore.formats.brackets.one_tree import is_whole_tree, starts_like_tree
from tkcore.formats.comments import headings
from tkcore.formats.conll import layouts
from tkcore.formats.conll.columns import Block, find_blocks, split_at_tabs
from tkcore.formats.conll.layouts import Columns, Layout
from tkcore.formats.heads import check_heads
from tkcore.formats.reader import Format, InputFile, quoted
from tkcore.trees.sentence import Dependencies, Frame, Sentence, Span

_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+(?:\.[0-9]+)?\s?[-–.][0-9]*(?:\.[0-9]+)?")
_NOT_THE_FIRST_WORD = re.compile(r"[2-9]|1[0-9]")
_LISTED_ROLE = re.compile(r"(.+):([0-9]{1,9})")
_SENSE = re.compile(r"\.(?:[0-9]+|[A-Z]{2})$")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_MISSING = ("_", "")
_NO_ROLE = ("_", "", "-")
_UNATTACHED = ("_", "", "-", "-1")
_SAMPLE_ROWS = 150
_ALL_LAYOUTS = (
    *(layouts.CONLL_U, layouts.CONLL_2009, layouts.CONLL_2008),
    *(layouts.CORENLP, layouts.MALT_TAB, layouts.MALT_TAB_UNLABELLED),
)


def _sample(file: InputFile) -> list[list[str]]:
    if starts_like_tree(file.head):
        return []
    lines = (line for line in file.head.split("\n") if line.strip() and not line.startswith(("#", "<")))
    rows = map(split_at_tabs, islice(lines, _SAMPLE_ROWS))
    return [row for row in rows if not _RANGE_OR_EMPTY_NODE.fullmatch(row[0])]


def _best(candidates: Sequence[Layout], rows: list[list[str]]) -> Layout:
    return max(candidates, key=lambda layout: layout.fit(rows))


def _recognises(own: Sequence[Layout], file: InputFile) -> bool:
    if layouts.declared_layout(file.head):
        return layouts.CONLL_U in own
    rows = _sample(file)
    best = _best(_ALL_LAYOUTS, rows)
    # A table's rows may be numbered too, but it has trees for cells, or no root, or no sentence breaks.
    if best not in own or sum(any(map(is_whole_tree, row)) for row in rows) > len(rows) / 4:
        return False
    rooted = any(row[column] == "0" for row in rows for column in best.head if column < len(row))
    if best.numbered:
        return best.fit(rows) > (0.3 if rooted else 0.9)
    return rooted and best.fit(rows) > 0.55 and bool(_BLANK_LINE.search(file.head.strip()))


def _recognises_conllu(file: InputFile) -> bool:
    if not _recognises([layouts.CONLL_U], file):
        # Without heads it is still CoNLL-U, and its reader says what is missing.
        rows = _sample(file)
        return sum(len(row) == 10 and row[0].isdecimal() and row[6] == "_" for row in rows) > len(rows) / 2
    universal = any(row[3:4] in (["NOUN"], ["VERB"], ["PUNCT"]) for row in _sample(file))
    return universal or file.head.lstrip().startswith("#")


def _read(own: Sequence[Layout], file: InputFile) -> Iterator[Sentence]:
    rows = _sample(file)
    layout = layouts.declared_layout(file.head) or layouts.with_propositions(_best(own, rows), rows)
    usual = Counter(map(_filled_width, rows)).most_common(1)[0][0] if rows else 0
    # A sentence's width varies with its predicates, and `_frames` checks it.
    width = max(layout.width, usual if layout.predicate is None else min(usual, layout.predicate + 1))
    if layout.numbered:
        blocks = _rejoined(find_blocks(file.text, starts_sentence=_numbering_restarts, keep_empty=True))
    else:
        blocks = find_blocks(file.text, is_comment=lambda row: "\t" not in row)
    described = headings(file.name, [block.comments for block in blocks])
    for block, (id, document, metadata) in zip(file.progress.track(blocks), described, strict=True):
        try:
            cells, lines = _word_rows(block, layout, width)
            dependencies = _dependencies(file, cells, lines, layout)
            if layout.listed_roles:
                frames = _listed_frames(cells, lines, *layout.listed_roles)
            else:
                frames = _frames(cells, lines, layout.predicate)
        except InputError as error:
            file.skip(block.line, error)
            continue
        yield Sentence(file.name, block.line, id, document, metadata, {}, dependencies, frames=frames)


def _filled_width(row: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def _numbering_restarts(row: str, previous: str) -> bool:
    return row.startswith(("1\t", "1 ", "1-")) and not previous.startswith(("1-", "1–", "0.", "0-"))


def _rejoined(blocks: list[Block]) -> list[Block]:
    """A `# key = value` among a sentence's rows does not end it, if the numbering goes on below."""
    whole = blocks[:1]
    for block in blocks[1:]:
        last = whole[-1]
        adjacent = last.rows and block.rows and block.line == last.lines[-1] + 1
        if adjacent and "sent_id" not in block.comments and _NOT_THE_FIRST_WORD.match(block.rows[0]):
            last.comments |= block.comments
            last.rows += block.rows
            last.lines += block.lines
        else:
            whole.append(block)
    return whole


def _word_rows(block: Block, layout: Layout, width: int) -> tuple[list[list[str]], list[int]]:
    """The rows of words, without multiword tokens and empty nodes, and their lines."""
    rows: list[list[str]] = []
    lines = []
    for line, text in zip(block.lines, block.rows, strict=True):
        row = split_at_tabs(text)
        due = str(len(rows) + 1)
        if layout.numbered and row[0] != due and _RANGE_OR_EMPTY_NODE.fullmatch(row[0]):
            continue
        if len(row) < width:
            raise InputError(f"a short row: {len(row)} of {width} columns in {quoted(text)}", line=line)
        if layout.predicate is None and any(row[max(width, 10) :]):
            raise InputError(f"a long row: {len(row)} columns where the others have {width}", line=line)
        if layout.numbered and row[0].lstrip("0") != due:
            raise InputError(f"word {due} is missing: the row is numbered {quoted(row[0])}", line=line)
        rows.append(row)
        lines.append(line)
    return rows, lines


def _column(table: list[tuple[str, ...]], columns: Columns) -> tuple[str, ...]:
    """Each word's value in the first of the columns that has one, or ""."""
    values = [""] * len(table[0])
    for at in reversed(columns):
        values = [old if new in _MISSING else intern(new) for new, old in zip(table[at], values, strict=True)]
    return tuple(values)


def _dependencies(file: InputFile, rows: list[list[str]], lines: list[int], layout: Layout) -> Dependencies:
    if not rows:
        raise InputError("the sentence has no words")
    table = list(zip(*rows, strict=False))
    forms = tuple(form or "_" for form in _column(table, layout.form))
    written, relations = _column(table, layout.head), list(_column(table, layout.relation))
    heads = []
    for word, head in enumerate(written):
        if head.isdecimal() and len(head) < 10:
            heads.append(int(head))
        elif head in _UNATTACHED and "0" in written and not any(map(str.isalnum, forms[word])):
            heads.append(written.index("0") + 1)
            relations[word] = relations[word] or "punct"
            file.warn("punctuation without a head was attached to the sentence's root.", lines[word])
        elif head in _UNATTACHED:
            raise InputError(f"{quoted(forms[word])} has no head: it is not parsed", line=lines[word])
        else:
            reason = f"the head of {quoted(forms[word])} is {quoted(head)}, not a word's number"
            raise InputError(reason, line=lines[word])
    check_heads(forms, heads, lines)
    if len(forms) > 1 and set(forms) == {"_"}:
        file.warn("every word of the sentence is written _, as when a corpus withholds its text.", lines[0])
    lemmas, upos, xpos, features = (
        _column(table, columns) for columns in (layout.lemma, layout.upos, layout.xpos, layout.features)
    )
    return Dependencies(forms, lemmas, upos, xpos, features, tuple(heads), tuple(relations))


def _frames(rows: list[list[str]], lines: list[int], column: int | None) -> tuple[Frame, ...] | None:
    if column is None:
        return None
    predicates = [word for word, row in enumerate(rows) if row[column:] and row[column] not in _NO_ROLE]
    end = column + 1 + len(predicates)
    for row, line in zip(rows, lines, strict=True):
        if (predicates and len(row) < end) or any(cell not in _NO_ROLE for cell in row[end:]):
            reason = f"{len(predicates)} predicates, but {max(len(row) - column - 1, 0)} columns of roles"
            raise InputError(f"the sentence has {reason}", line=line)
    frames = []
    for at, predicate in enumerate(predicates, column + 1):
        roles = [(role, word) for word, row in enumerate(rows) for role in row[at].split("|")]
        arguments = (
            Span(role, word, word + 1) for role, word in roles if role not in (*_NO_ROLE, "V", "C-V")
        )
        particles = (word for role, word in roles if role == "C-V" and word != predicate)
        frames.append(
            Frame(_SENSE.sub("", rows[predicate][column]), (predicate, *particles), tuple(arguments))
        )
    return tuple(frames)


def _listed_frames(
    rows: list[list[str]], lines: list[int], predicate: int, arguments: int
) -> tuple[Frame, ...] | None:
    """Universal Propositions 2.0 lists the heads of the arguments in the predicate's row: `A0:1|A1:4`."""
    frames = []
    for word, (row, line) in enumerate(zip(rows, lines, strict=True)):
        if row[predicate] in _NO_ROLE:
            continue
        spans = []
        for written in () if row[arguments] in _NO_ROLE else row[arguments].split("|"):
            role = _LISTED_ROLE.fullmatch(written)
            if role is None:
                raise InputError(
                    f"{quoted(written)} is not a role and a word's number, as in A0:1", line=line
                )
            spans.append(Span(role[1], int(role[2]) - 1, int(role[2])))
        frames.append(Frame(_SENSE.sub("", row[predicate]), (word,), tuple(spans)))
    return tuple(frames)


def _format(name: str, title: str, *own: Layout) -> Format:
    return Format(name, title, partial(_recognises, own), partial(_read, own))


CONLL_U = Format("conllu", "CoNLL-U", _recognises_conllu, partial(_read, [layouts.CONLL_U]))
CONLL_X = _format("conllx", "CoNLL-X", layouts.CONLL_U, layouts.CORENLP)
CONLL_2008 = _format("conll2008", "CoNLL-2008", layouts.CONLL_2008)
CONLL_2009 = _format("conll2009", "CoNLL-2009", layouts.CONLL_2009)
MALT_TAB = _format("malt", "Malt-TAB", layouts.MALT_TAB, layouts.MALT_TAB_UNLABELLED)
