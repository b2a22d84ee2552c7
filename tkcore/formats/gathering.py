"""Gather what each file gives into one corpus, with its failures and notes."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import NamedTuple

from tkcore.common.errors import BudgetError, InputError, Skipped
from tkcore.common.resources import available_memory, collector_paused
from tkcore.common.runner import Runner
from tkcore.common.units import GIGABYTE
from tkcore.formats.corpus_data import CorpusData, settle_documents
from tkcore.formats.files.own_files import own_kind
from tkcore.formats.files.sources import Listed, Upload
from tkcore.formats.files.unpacking import Unpacked, unpacked
from tkcore.formats.reader import Format, InputFile, TextOptions, some_of
from tkcore.formats.registry import named_format
from tkcore.formats.spreading import FileOptions, ReadFile, gathered, read_files, round_bytes
from tkcore.formats.tables.label_table import join_found_table, read_label_table
from tkcore.formats.tables.records import TreelessTableError
from tkcore.formats.text.parser.cache import ParseCache
from tkcore.formats.text.parsing import SavedParses, parse_files
from tkcore.trees.columns import Lists
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import BATCH, Sentences

# The parts and the whole are both in memory when they are joined.
_COPIES_AT_THE_PEAK = 2


class _Waiting(NamedTuple):
    """A file with texts to parse."""

    listed: Listed
    file: InputFile
    format: Format


@dataclass
class Gathering:
    """A corpus while its files are taken in, in their order, wherever they were read."""

    options: FileOptions
    cache: ParseCache | None
    corpus: CorpusData = field(default_factory=CorpusData)
    packed: list[Sentences] = field(default_factory=list)
    latest: list[Sentence] = field(default_factory=list)
    housekeeping: list[str] = field(default_factory=list)
    own_files: list[str] = field(default_factory=list)
    failures: list[InputError] = field(default_factory=list)
    tables: list[tuple[Listed, InputError]] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    contents: dict[str, tuple[int, int]] = field(default_factory=dict)
    waiting: list[_Waiting] = field(default_factory=list)
    refusals: list[InputError] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    has_parsed_unasked: bool = False
    memory: int = 0

    @classmethod
    @collector_paused()
    def of(
        cls, files: Sequence[Listed], options: FileOptions, cache: ParseCache | None, runner: Runner
    ) -> "Gathering":
        reading, done = cls(options, cache or ParseCache.usual()), 0.0
        runner.progress.update(0.0)
        sized = ((each, each.size) for each in unpacked(files, reading.digests))
        for some in gathered(sized, round_bytes(runner)):
            reading.add(some, runner.part(done, done := some[-1].done))
            some.clear()
        reading.pack()
        runner.progress.update(1.0)
        reading.find_tables_of_labels()
        return reading

    def add(self, files: Sequence[Unpacked], runner: Runner) -> None:
        uploads = [self._to_read(each) for each in files]
        wanted = [each for each in uploads if isinstance(each, Upload)]
        results, earlier = iter(read_files(wanted, self.options, runner)), len(self.packed)
        for (listed, *_), upload in zip(files, uploads, strict=True):
            result = next(results) if isinstance(upload, Upload) else upload
            try:
                if isinstance(result, InputError):
                    raise result
                if result:
                    self._take_in(listed, result, runner.part(1, 1))
            except TreelessTableError as error:
                self.tables.append((listed, error))
            except InputError as error:
                self._fail(listed, error)
            # Until there are trees, these may be plain texts, of which an unfit one must not stop the rest.
            if self.refusals and self.corpus.files and not self.options.text:
                raise self.refusals[0]
        # Each file has its own copy of the words that they share.
        if (done := files[-1].done) < 1 and self.packed[earlier:]:
            self.packed[earlier:] = [Sentences.joined(self.packed[earlier:])]
            self.memory += self.packed[-1].memory()
            _refuse_if_too_large(self.memory, done)

    def _to_read(self, file: Unpacked) -> Upload | InputError | None:
        """Its bytes under a name of their own, or why it cannot be read, or None if it is passed over."""
        listed = file.listed
        if file.error:
            return file.error
        if listed.housekeeping:
            self.housekeeping.append(listed.name)
            return None
        try:
            upload = listed.load()
        except InputError as error:
            return error
        if kind := own_kind(upload):
            return self._pass_over(listed, kind)
        if name := self._unused_name(upload):
            return Upload(name, upload.data)
        self.notes.setdefault("given twice, and read once.", []).append(upload.name)
        return None

    def _fail(self, listed: Listed, error: InputError) -> None:
        located = type(error)(error.reason, error.file or listed.name, error.line, setting=error.setting)
        (self.refusals if listed.named else self.failures).append(located)

    def find_tables_of_labels(self) -> None:
        """A table whose rows name the other texts describes them, however much prose its titles hold."""
        texts = [text.sentence for each in self.waiting for text in each.file.texts if text.is_whole_file]
        for each in [each for each in self.waiting if texts and not each.file.texts[0].is_whole_file]:
            with suppress(InputError):
                read_label_table(each.listed.load(), self.options.encoding).check_join(texts)
                self.waiting.remove(each)
                self.tables.append((each.listed, InputError("it holds only labels")))

    def parse_waiting(self, runner: Runner) -> None:
        saved, waiting, self.waiting = SavedParses(self.corpus.sentences), self.waiting, []
        for each in [each for each in waiting if saved.hold(each.file)]:
            self.notes.setdefault("its saved parse is among the files, and stands for it.", []).append(
                each.file.name
            )
            waiting.remove(each)
        parsed = parse_files(
            [each.file for each in waiting], self.options.text or TextOptions(), self.cache, runner
        )
        for (listed, file, format), sentences in zip(waiting, parsed, strict=True):
            try:
                self._keep(file, format, sentences)
            except InputError as error:
                self._fail(listed, error)
        self.pack()

    def pack(self) -> None:
        if tables := [table for table in (*self.packed, Sentences.of(self.latest)) if table]:
            self.corpus.sentences = _joined(tables)
        self.packed, self.latest = [self.corpus.sentences], []

    def join_tables(self, but: str) -> None:
        """A table without trees gives labels, if its ids are those of the sentences, documents or files."""
        for listed, error in self.tables:
            if not self.corpus.sentences:
                self._fail(listed, error)
            elif (name := PurePath(listed.name).name) != but:
                try:
                    table = read_label_table(listed.load(), self.options.encoding)
                    described = list(self.corpus.sentences.only("metadata"))
                    join_found_table(table, described)
                except InputError as cause:
                    reason = f"it holds no trees, and cannot serve as a table of labels: {cause.reason}"
                    self._fail(listed, InputError(reason, line=cause.line, setting=error.setting))
                    continue
                self.corpus.sentences = self.corpus.sentences.with_metadata(s.metadata for s in described)
                self.corpus.table_columns |= dict.fromkeys(table.columns, name)
                self.corpus.warnings += table.warnings
                note = f"taken for a table of labels, with the keys {some_of(list(table.columns))}."
                self.notes.setdefault(note, []).append(listed.name)

    def _pass_over(self, listed: Listed, kind: str) -> InputError | None:
        if listed.named:
            return InputError(f"this is {kind}, not a corpus; give the files that hold the trees")
        self.own_files.append(listed.name)
        self.notes.setdefault(f"{kind}, so not read as part of the corpus.", []).append(listed.name)
        return None

    def _take_in(self, listed: Listed, read: ReadFile, runner: Runner) -> None:
        file, sentences = read.file, read.sentences
        # With the same words for every file, one warning about an encoding serves them all.
        for encoding, words in file.encodings.items():
            first = self.corpus.encodings[encoding] = self.corpus.encodings.get(encoding) or words
            file.notes = {note.replace(f"“{words}”", f"“{first}”"): at for note, at in file.notes.items()}
        if read.error:
            raise read.error
        format = named_format(read.format)
        if file.texts and self.options.text:
            self.waiting.append(_Waiting(listed, file, format))
            return
        if file.texts:  # Text with entity marks is parsed unasked.
            self.has_parsed_unasked = True
            [sentences] = parse_files([file], TextOptions(), self.cache, runner)
        self._keep(file, format, sentences)

    def _keep(self, file: InputFile, format: Format, sentences: Sequence[Sentence]) -> None:
        _refuse_if_mostly_broken(file, format, len(sentences))
        self.corpus.files[file.name] = format.name
        is_table = isinstance(sentences, Sentences)
        self.latest += () if is_table else sentences
        if len(self.latest) >= (1 if is_table else BATCH):
            self.packed.append(Sentences.of(self.latest))
            self.latest = []
        self.packed += [Sentences.of(sentences)] if is_table else []
        self.corpus.markup += file.markup
        self.corpus.skipped += sorted(file.broken + file.set_aside, key=lambda skipped: skipped.line)
        for message, lines in file.notes.items():
            where = f" (line{'s' * (len(lines) > 1)} {some_of(lines)})" if lines else ""
            self.notes.setdefault(message, []).append(file.name + where)

    def _unused_name(self, upload: Upload) -> str | None:
        """Uploads from different folders can share a name. None if this very file has been read."""
        folder, slash, base = upload.name.rpartition("/")
        stem, dot, ending = base.partition(".")
        name, copy, contents = upload.name, 1, (len(upload.data), zlib.crc32(upload.data))
        while name in self.contents:
            if self.contents[name] == contents:
                return None
            copy += 1
            name = f"{folder}{slash}{stem} ({copy}){dot}{ending}"
        self.contents[name] = contents
        return name

    def finish(self) -> CorpusData:
        corpus = self.corpus
        if self.refusals and corpus.sentences and not self.options.text:
            raise self.refusals[0]
        self.failures = self.refusals + self.failures
        corpus.unparsed = [each.file or "" for each in self.failures if each.setting == "parse"]
        if not corpus.sentences:
            if self.failures:
                raise max(self.failures, key=lambda each: each.setting == "parse")
            raise InputError(
                f"there are no trees to read, only {some_of(self.own_files + self.housekeeping)}"
            )
        corpus.warnings += [f"{some_of(files)}: {message}" for message, files in self.notes.items()]
        corpus.warnings += settle_documents(corpus)
        if self.failures:
            names = [failure.file for failure in self.failures]
            corpus.warnings.append(f"{some_of(names)}: could not be read; the list of skips says why.")
        for failure in self.failures:
            reason = f"the whole file was left out: {failure.reason}"
            corpus.skipped.append(Skipped(failure.file or "", failure.line or 1, reason))
        if self.housekeeping:
            corpus.warnings.append(f"{some_of(self.housekeeping)}: not part of the corpus, so not read.")
        return corpus


def _joined(tables: Sequence[Sentences]) -> Sentences:
    if tables[1:] or tables[0].nodes.size.any():
        return Sentences.joined(tables)
    # Without brackets, only the words that a reader gives can have a text twice.
    return replace(tables[0], words=Lists.joined([tables[0].words]))


def _refuse_if_too_large(memory: int, done: float) -> None:
    """Judged by what a first share of the files has taken."""
    needed, room = _COPIES_AT_THE_PEAK * memory / done, available_memory() + memory
    if needed > room:
        raise BudgetError(
            f"these files would need about {needed / GIGABYTE:,.1f} GB of memory, and "
            f"{room / GIGABYTE:,.1f} GB is free. Give at most {int(100 * room / needed)}% of them at a time"
        )


def _refuse_if_mostly_broken(file: InputFile, format: Format, sound: int) -> None:
    broken = len(file.broken)
    if sound and sound >= broken:
        return
    if not broken:
        cause = f": {file.set_aside[0].reason}" if file.set_aside else ""
        cause = cause or ", only markup such as CODE" * bool(file.markup)
        raise InputError(f"read as {format.title}, the file holds no sentences{cause}")
    first = min(file.broken, key=lambda skipped: skipped.line)
    if broken == 1:
        raise InputError(first.reason, file.name, first.line)
    raise InputError(
        f"{first.reason}. Most of the file is broken ({broken:,} of {broken + sound:,} entries), so it is "
        f"probably not {format.title}; if it is in another format, name that",
        file.name,
        first.line,
        setting="format",
    )
