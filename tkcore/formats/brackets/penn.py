"""Bracketed trees: the Penn Treebank's and their kin, historical .psd, and sentiment trees."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

import numpy as np

from tkcore.common.errors import InputError
from tkcore.formats import arrays
from tkcore.formats.brackets.annotation import refuse_annotated_words
from tkcore.formats.brackets.historical import is_unlabelled, without_bookkeeping
from tkcore.formats.brackets.odd_words import surplus
from tkcore.formats.brackets.one_tree import (
    mended,
    quick_tree,
    read_tree,
    starts_like_tree,
    without_empty_words,
)
from tkcore.formats.brackets.plain_trees import SOURCE, Pieces, PlainTrees, scan
from tkcore.formats.brackets.segmenting import Piece, find_trees, separate
from tkcore.formats.comments import Markup, headings, parse_comment
from tkcore.formats.graphs.discontinuous import VIRTUAL_ROOTS, Node, continuous_tree
from tkcore.formats.reader import Format, InputFile, quoted
from tkcore.trees.brackets import safe_label
from tkcore.trees.columns import Column, Lazy, Lists
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences
from tkcore.trees.tree import Tree

_TREE_LINE = re.compile(r"^[ \t]*+\(.*", re.MULTILINE)
_ONE_WORD_TREE = re.compile(r"\s*+\([^\s()]++(?:\s++[^\s()]++)++\s*+\)\s*+")
# Each pattern starts at a line end and not at "^", which lets the search leap from line to line.
_REMARK = re.compile(r"\n(?:#(?!\S*+\))|[%;](?!\))|//|\*x\*|<[/?!]?[A-Za-z][^\n()>]*+>(?!\)))[^\n]*+")
_BLOCK_REMARK = re.compile(r"\n/(~?)\*(?s:.*?)(?:\*\1/|\Z)")
_COLUMN_HEADING = re.compile(r"\A(?:tree|parse|constituency)s?(?=\n)", re.IGNORECASE)
_TYPED_DEPENDENCY = re.compile(r"\n[\w:]++\(\S+-[0-9]+'*, \S+-[0-9]+'*\)")
# The Sejong treebank writes a bracket that is a word bare, before its tag: `(L (/SS)`.
_SEJONG_BRACKET = re.compile(r"(?<=\s)[()](?=/SS\b)")
_SCANNING = 0.6
_OUTSIDE = "text outside a tree"
_NUMBERED_WORD = re.compile(r"([0-9]{1,6})=(.+)")
# A line, and the sentence that starts there, or None for a tree that is broken or holds only markup.
_Entry = tuple[int, Sentence | None]


def recognises(file: InputFile) -> bool:
    text = without_remarks(file.head)[0].strip()
    if starts_like_tree(text) or _ONE_WORD_TREE.fullmatch(text.partition("\n")[0]):
        return True
    if file.text_options:
        return False
    if any(starts_like_tree(text[found.start() : found.end() + 200]) for found in _TREE_LINE.finditer(text)):
        return True
    return text.startswith("(") and surplus(text) != 0 and text.count("\n") < 3


def read_if_only_trees(file: InputFile) -> Sequence[Sentence] | None:
    """None unless the file is one tree after another, each from the margin, with nothing to mend."""
    pieces = Pieces.at_margin(file.utf8) if len(file.utf8) >= arrays.LEAST_BYTES else None
    if pieces is None or not starts_like_tree(pieces.at(0).text):
        return None
    scanned = []
    for run in scan(pieces, file.progress.part(0, _SCANNING)):
        if not run.is_one_tree.all():
            return None
        scanned.append(run)
    return _read_scanned(file, pieces, scanned, {})


def read(file: InputFile) -> Sequence[Sentence]:
    text = _COLUMN_HEADING.sub("", file.text[:20]) + file.text[20:]
    if "\nroot(ROOT-0, " in text:
        text = _TYPED_DEPENDENCY.sub("\n", text)
        file.warn("the Stanford dependencies listed between the trees were not read.")
    if "/SS" in text:
        text = _SEJONG_BRACKET.sub(lambda found: safe_label(found[0]), text)
    return read_text(file, *without_remarks(text))


def without_remarks(text: str) -> tuple[str, dict[int, str]]:
    """The text with comments and SGML lines blanked, and those by line."""
    text = _BLOCK_REMARK.sub(lambda found: "\n" * found[0].count("\n"), "\n" + mended(text))
    remarks, line, position = {}, 0, 0
    for found in _REMARK.finditer(text):
        line += text.count("\n", position, found.end())
        remarks[line], position = found[0][1:], found.end()
    return (_REMARK.sub("\n", text) if line else text)[1:], remarks


def read_text(file: InputFile, text: str, comments: dict[int, str]) -> Sequence[Sentence]:
    """The sentences of a text that holds nothing but trees."""
    found = find_trees(text)
    if len(text) < arrays.LEAST_BYTES or not found:
        return _checked(_described(file, _entries(file, found), comments))
    pieces = Pieces.of(found)
    del found
    scanned = list(scan(pieces, file.progress.part(_SCANNING, _SCANNING)))
    return _read_scanned(file, pieces, scanned, comments)


def _read_scanned(
    file: InputFile, pieces: Pieces, scanned: list[PlainTrees], comments: dict[int, str]
) -> Sequence[Sentence]:
    is_plain = np.concatenate([run.is_plain for run in scanned])
    rows, others = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
    metadata = Lists.chained([run.metadata for run in scanned]).take(rows)
    nodes = Lists.chained([run.nodes for run in scanned]).take(rows)
    plain = Sentences.of_trees(file.name, pieces.first_lines(rows), metadata, nodes)
    entries = _entries(file, Lazy(len(others), lambda at: pieces.at(others[at])))
    if comments:
        entries += [(each.line, replace(each, id=each.metadata.get("ID"))) for each in plain.only("metadata")]
        described = _described(file, sorted(entries, key=itemgetter(0)), comments)
        return _checked(arrays.with_arrays(described, "nodes", [nodes]))
    if sound := [sentence for _, sentence in entries if sentence]:
        plain = Sentences.chained([plain, Sentences.of(sound)])
        plain = plain.take(np.argsort(plain.entries["line"], kind="stable"))
    if not plain.metadata.size.any():
        return _checked(plain)
    ids = plain.metadata_column("ID")
    return _checked(plain.with_columns(id=ids, document=Column.of(_documents(ids.tolist()))))


def _entries(file: InputFile, pieces: Sequence[Piece]) -> list[_Entry]:
    trees = list(_trees(file, file.progress.part(_SCANNING, 1).track(pieces)))
    return [
        (line, _sentence(file, line, tree, unlabelled) if tree else None) for line, tree, unlabelled in trees
    ]


def _described(file: InputFile, entries: list[_Entry], comments: dict[int, str]) -> list[Sentence]:
    """The sound sentences, with what their comments and ids say of them."""
    sentences = [sentence for _, sentence in entries]
    if comments:
        own = list(_comments_before([line for line, _ in entries], comments))
        for sentence, heading in zip(sentences, headings(file.name, own), strict=True):
            if sentence:
                sentence.id, sentence.document = sentence.id or heading.id, heading.document
                sentence.metadata = {**heading.metadata, **sentence.metadata}
    sound = [sentence for sentence in sentences if sentence]
    documents = _documents([each.metadata.get("ID", "") for each in sound])
    for sentence, document in zip(sound, documents, strict=True):
        sentence.document = sentence.document or document or None
    return sound


def _checked(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    refuse_annotated_words(sentences)
    return sentences


def _trees(file: InputFile, pieces: Iterable[Piece]) -> Iterator[tuple[int, Tree | None, bool]]:
    """Each tree's line, the tree or None if it is broken, and whether its root is unlabelled."""
    after_text = False
    for piece in pieces:
        quick = quick_tree(piece.text)
        for part in [piece] if quick else separate(piece):
            line = part.first_line
            try:
                tree = quick or _checked_tree(file, line, part.text.lstrip())
            except InputError as error:
                file.skip(line, error)
                after_text = error.reason.startswith(_OUTSIDE) and surplus(part.text) == 0
                if not after_text:
                    yield line, None, False
                continue
            # Parsers often print a sentence above its tree, which is no sign of a wrong format.
            if after_text:
                file.set_aside.append(file.broken.pop())
                after_text = False
            yield line, tree, is_unlabelled(part.text)


def _checked_tree(file: InputFile, line: int, text: str) -> Tree:
    if text.startswith(")"):
        raise InputError(f"unbalanced brackets: a stray closing bracket, {quoted(text)}")
    if not text.startswith("("):
        raise InputError(f"{_OUTSIDE}, {quoted(text)}")
    return read_tree(without_empty_words(file, line, text))


def _sentence(file: InputFile, line: int, written: Tree, unlabelled: bool) -> Sentence | None:
    tree, metadata = without_bookkeeping(written, unlabelled=unlabelled)
    if tree is None:
        file.markup += 1
        return None
    if " 0=" in str(tree):
        try:
            tree = _in_word_order(file, line, tree)
        except InputError as error:
            file.skip(line, error)
            return None
    return Sentence(file.name, line, metadata.get("ID"), None, metadata, {SOURCE: tree})


def _in_word_order(file: InputFile, line: int, tree: Tree) -> Tree:
    """Read the discbracket dialect, whose words carry their positions: `(VP (VB 0=is) (JJ 2=rich))`."""
    nodes = tree.nodes()
    labels, parents = nodes
    words = {parents[leaf]: _NUMBERED_WORD.fullmatch(labels[leaf]) for leaf in nodes.leaves()}
    numbered = sorted((int(word[1]), tag, word[2]) for tag, word in words.items() if word)
    leaves = set(nodes.leaves())
    if len(numbered) < len(leaves) or 0 in words:
        return tree
    top = 0 if labels[0] in VIRTUAL_ROOTS else -1

    def node(at: int, word: str | None) -> Node:
        return Node(str(at), labels[at], "", str(parents[at]) if parents[at] != top else None, word)

    phrases = [node(at, None) for at in range(top + 1, len(labels)) if at not in words and at not in leaves]
    return continuous_tree([node(tag, word) for _, tag, word in numbered] + phrases, file, line)


def _comments_before(lines: list[int], remarks: dict[int, str]) -> Iterator[dict[str, str]]:
    pending, markup = sorted(remarks, reverse=True), Markup()
    for line in lines:
        own: dict[str, str] = {}
        while pending and pending[-1] < line:
            remark = remarks[pending.pop()]
            if remark.startswith("<"):
                markup.read(remark)
            elif pair := parse_comment(remark):
                own[pair[0]] = pair[1]
        yield markup.comments() | own


def _documents(ids: list[str]) -> Iterator[str]:
    """A historical id reads `TEXT,page.number`. A tree without one belongs with the tree before it."""
    document = next((id.partition(",")[0] for id in ids if "," in id), "")
    start = document + ","
    for id in ids:
        if not id.startswith(start) and "," in id:
            document = id.partition(",")[0]
            start = document + ","
        yield document


FORMAT = Format("brackets", "bracketed trees", recognises, read)
