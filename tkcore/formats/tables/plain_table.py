"""Read a table that holds no trees, such as one of labels."""

from tkcore.common.errors import InputError, located
from tkcore.formats.files.archives import Unpacker
from tkcore.formats.files.encodings import check_encoding
from tkcore.formats.files.sources import Source, list_sources
from tkcore.formats.reader import InputFile
from tkcore.formats.tables import delimited, excel, json_lines
from tkcore.formats.tables.rows import Record


def read_table(source: Source, encoding: str | None = None) -> tuple[list[Record], tuple[str, ...]]:
    """The rows of a CSV, TSV, Excel or JSON file, and warnings. A broken row raises `InputError`."""
    if encoding:
        check_encoding(encoding)
    listed, *others = list_sources(source)
    with located(listed.name):
        if others:
            raise InputError("a table must be one file, not a folder")
        unpacker = Unpacker(listed.size())
        upload = unpacker.decompress(listed.load())
        if unpacker.members(upload) is not None:
            raise InputError("a table must be one file, not an archive")
        file = InputFile(upload.name, upload.data, encoding)
        reader = next((reader for reader in (excel, json_lines) if reader.recognises(file)), delimited)
        records: list[Record] = reader.records(file)
    if file.broken:
        raise InputError(file.broken[0].reason, file.name, file.broken[0].line)
    return records, tuple(f"{file.name}: {note}" for note in file.notes)
