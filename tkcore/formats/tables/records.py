"""From rows with named cells, as tables and JSON give them, to sentences."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.brackets.annotation import refuse_annotated_words
from tkcore.formats.brackets.historical import is_unlabelled, without_bookkeeping
from tkcore.formats.brackets.one_tree import mended, read_tree, starts_like_tree, without_empty_words
from tkcore.formats.brackets.segmenting import whole_trees
from tkcore.formats.reader import InputFile, quoted, some_of
from tkcore.formats.tables.blank_documents import filled_down, set_apart
from tkcore.formats.tables.rows import Record
from tkcore.formats.text.cells import add_texts
from tkcore.formats.text.prose import looks_like_prose, no_trees_error
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree import Tree

_ID_NAMES = ("sentid", "sentenceid", "id", "treeid")
DOCUMENT_NAMES = ("docid", "documentid", "document", "doc")
TREE_NAMES = ("tree", "constituency", "parse")
_TEXT_NAMES = ("text", "sentence")
_SAMPLE_ROWS = 1000

_Placed = tuple[Sentence, str]


class TreelessTableError(InputError):
    """A table that has neither trees nor text to parse. It may hold the labels of other files."""


def plain_name(name: str) -> str:
    """A column's name without case or punctuation."""
    return "".join(filter(str.isalnum, composed(name).lower()))


def find_column(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    plain = {plain_name(name): name for name in reversed(names)}
    return next((plain[name] for name in wanted if name in plain), None)


def column_names(records: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record.cells))


def described(file: InputFile, records: Sequence[Record]) -> list[Sentence]:
    """A sentence for each record, as yet without trees, with its id, document and metadata."""
    names = column_names(records)
    id, document = find_column(names, _ID_NAMES) or "", find_column(names, DOCUMENT_NAMES) or ""
    sentences = [
        Sentence(
            file.name,
            line,
            cells.get(id) or None,
            cells.get(document) or None,
            {name: cell for name, cell in cells.items() if cell},
        )
        for line, cells, _ in records
    ]
    set_apart(file, sentences)
    return sentences


def with_documents_filled(file: InputFile, records: list[Record]) -> list[Record]:
    """For the rows of one sheet, in the order in which a person sees them."""
    column = find_column(column_names(records[:1]), DOCUMENT_NAMES)
    return filled_down(file, records, column) if column else records


def tree_columns(records: Sequence[Record]) -> list[str]:
    """Columns in which trees are the rule. A text column's odd remark in brackets does not make one."""
    filled: Counter[str] = Counter()
    nested: Counter[str] = Counter()
    bracketed: Counter[str] = Counter()
    for record in records[:: max(1, len(records) // _SAMPLE_ROWS)]:
        for name, cell in record.cells.items():
            filled[name] += bool(cell)
            nested[name] += starts_like_tree(cell)
            bracketed[name] += cell.startswith("(") and cell.endswith(")") and " " in cell
    columns = [name for name in filled if nested[name] > filled[name] / 4]
    columns = columns or [name for name in filled if bracketed[name] + nested[name] > filled[name] / 2][:1]
    default = find_column(columns, TREE_NAMES)
    return sorted(columns, key=lambda name: name != default)


def read_records(file: InputFile, records: Sequence[Record]) -> Iterator[Sentence]:
    if not any(record.cells for record in records):
        return
    columns = tree_columns(records)
    sentences = described(file, records)
    if not columns or (file.text_options and file.text_options.column):
        _take_column(file, records, sentences)
        return
    rows = [(sentence, record.place) for sentence, record in zip(sentences, records, strict=True)]
    if len(columns) == 1:
        rows = _one_for_each_tree(file, rows, columns[0])
    sound = []
    for sentence, place in file.progress.track(rows):
        written = {name: sentence.metadata.get(name, "") for name in columns}
        sentence.metadata = {name: cell for name, cell in sentence.metadata.items() if name not in written}
        with file.skipping(sentence.line, place):
            add_trees(file, sentence, written)
            sound.append(sentence)
    refuse_annotated_words(sound)
    yield from sound


def _one_for_each_tree(file: InputFile, rows: list[_Placed], column: str) -> list[_Placed]:
    """Where a cell holds several trees, as a parsed review does, rows are documents that no split parts."""
    cells = [whole_trees(row.metadata.get(column, "")) for row, _ in rows]
    if all(len(trees) == 1 for trees in cells):
        return rows
    file.warn("some rows hold several trees. Each tree is a sentence, and each row a document.")
    return [
        (
            replace(
                row,
                id=f"{row.id}.{number}" if row.id and len(trees) > 1 else row.id,
                document=row.document or f"{file.name}, row {row.id or position}",
                metadata={**row.metadata, column: tree},
            ),
            place,
        )
        for position, ((row, place), trees) in enumerate(zip(rows, cells, strict=True), 1)
        for number, tree in enumerate(trees, 1)
    ]


def add_trees(file: InputFile, sentence: Sentence, written: Mapping[str, str]) -> None:
    """A broken first tree raises `InputError`. Any other is left out with a warning."""
    trees: dict[str, Tree] = {}
    for position, (name, text) in enumerate(written.items()):
        if position and not text:
            continue
        try:
            trees[name] = _cell_tree(sentence, without_empty_words(file, sentence.line, text))
        except InputError as error:
            if position == 0:
                raise InputError(f"{error.reason} (in {quoted(name)})") from None
            file.warn(f"{quoted(name)} is left out where it is broken: {error.reason}.", sentence.line)
    sentence.trees = trees


def _cell_tree(sentence: Sentence, text: str) -> Tree:
    if not text:
        raise InputError("the tree is missing")
    tree, metadata = without_bookkeeping(read_tree(mended(text)), unlabelled=is_unlabelled(text))
    if tree is None:
        raise InputError("the tree holds only metadata")
    if metadata:
        sentence.id = sentence.id or metadata.get("ID")
        sentence.metadata = {**metadata, **sentence.metadata}
    return tree


def _take_column(file: InputFile, records: Sequence[Record], sentences: list[Sentence]) -> None:
    names = column_names(records)
    wanted = file.text_options.column if file.text_options else None
    column = find_column(names, [plain_name(wanted)] if wanted else _TEXT_NAMES)
    if wanted and column is None:
        raise TreelessTableError(
            f"there is no column {quoted(wanted)}; the table has {some_of(names)}", setting="text_column"
        )
    marked = (name for row in records[:_SAMPLE_ROWS] for name, cell in row.cells.items() if "</e1>" in cell)
    column = column if wanted else next(marked, column)
    may_parse = file.text_options is not None and column is not None
    column = column or max(names, key=lambda name: sum(len(row.cells.get(name, "")) for row in records))
    if file.text_options and not wanted and len(names) > 1:
        file.warn(
            f"the column {quoted(column)} was taken for the text; if that is wrong, name the text column."
        )
    texts = []
    for sentence, record in zip(sentences, records, strict=True):
        sentence.metadata = {name: cell for name, cell in sentence.metadata.items() if name != column}
        texts.append((sentence, record.cells.get(column, ""), record.place))
    sample = "\n".join(text for _, text, _ in texts[:_SAMPLE_ROWS])
    if not (may_parse or "</e1>" in sample or (file.text_options and looks_like_prose(sample))):
        finding = f"none of the columns ({some_of(names)}) holds bracketed trees"
        raise no_trees_error(finding, sample, TreelessTableError)
    add_texts(file, texts)
