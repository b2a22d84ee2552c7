import bz2
import contextlib
import gzip
import lzma
import random
import subprocess
import sys

import pytest

from tests.formats.samples import FILES, LABELLED, ROWS, TREES, WORDS, read, trees, words, workbook, zipped
from tkcore.common.errors import InputError
from tkcore.common.progress import Cancelled, Progress
from tkcore.formats.registry import FORMATS
from tkcore.trees.tree import Tree

SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "spaces at line ends": lambda text: text.replace("\n", " \n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


def test_every_format_of_trees_has_a_sample():
    assert set(FORMATS) - set(FILES) == {"excel", "marked", "text", "text-table", "transcript", "docx", "pdf"}


@pytest.mark.parametrize("name", FILES)
def test_format_is_told_from_content_and_read_right(name):
    corpus = read(FILES[name])
    assert (corpus.files, corpus.skipped, corpus.warnings) == ({"corpus": name}, [], [])
    assert [words(sentence) for sentence in corpus.sentences] == WORDS
    if corpus.sentences[0].trees:
        assert trees(corpus) == TREES
        return
    for sentence, rows in zip(corpus.sentences, ROWS, strict=True):
        parse = sentence.dependencies
        assert list(zip(parse.xpos, parse.heads, parse.relations, strict=True)) == [row[2:] for row in rows]


@pytest.mark.parametrize("save", SAVED_AS)
def test_untidy_files_read_as_clean_ones(save):
    for text in FILES.values():
        corpus = read(SAVED_AS[save](text))
        assert (corpus.sentences, corpus.skipped) == (read(text).sentences, [])


def mangled(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 0, 1, 1, 3, 20, 10_000])
        copied = data[chance.randrange(len(data) + 1) :][:30]
        data[start:end] = chance.choice(
            [b"", copied, *(bytes([byte]) for byte in b'()\t\n "\\0-9#*|<{\xff\0')]
        )
    return bytes(data)


@pytest.mark.parametrize("name", [*FILES, "excel", "zip"])
def test_mangled_files_give_sound_trees_or_input_errors(name):
    chance, sound = random.Random(name), 0
    packed = {"excel": lambda: workbook(a=LABELLED), "zip": lambda: zipped(FILES)}
    data = packed[name]() if name in packed else FILES[name].encode()
    for attempt in range(30 if name in packed else 250):
        forced = chance.choice(list(FILES)) if attempt % 5 == 0 else None
        with contextlib.suppress(InputError):
            corpus = read(mangled(data, chance), format=forced)
            assert all(skipped.line >= 1 and skipped.reason for skipped in corpus.skipped)
            for sentence in corpus.sentences:
                assert all(Tree(str(tree)) == tree for tree in sentence.trees.values())
                assert sentence.trees or 0 in sentence.dependencies.heads
                sound += 1
    assert sound or name in packed


def test_reading_reports_progress_and_can_be_cancelled():
    shares = []
    read(zipped(FILES), progress=Progress(lambda stage, share: shares.append(round(share, 9))))
    assert shares == sorted(shares)
    assert shares[-1] == 1
    cancelled = Progress()
    cancelled.cancel()
    with pytest.raises(Cancelled):
        read(FILES["brackets"], progress=cancelled)


def test_readers_import_nothing_heavy():
    code = "import sys, tkcore.formats.corpus, tkcore.formats.files.catalogue; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"numba", "spacy", "pandas", "openpyxl", "requests"}.isdisjoint(modules.split())
