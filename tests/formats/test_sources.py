import gzip
import io
import tarfile

import pytest

from tests.formats.samples import TREES, read, trees, zipped
from tkcore.common.errors import InputError
from tkcore.common.units import MEGABYTE
from tkcore.formats import limits
from tkcore.formats.corpus import read_corpus
from tkcore.formats.files.sources import Upload

A, B = (tree.encode() for tree in TREES)
FOLDER = {
    "news/part10.mrg": B,
    "news/part2.mrg.gz": gzip.compress(A),
    "README.md": b"For example:\n" + A,
    ".DS_Store": b"\0\0\0\1Bud1",
    "__MACOSX/news/._part10.mrg": b"\0\5\26\7",
    ".git/HEAD": A,
    "stats.png": b"\x89PNG",
}


@pytest.fixture(params=["folder", "zip", "tar", "uploads"])
def source(request, tmp_path):
    for name, data in FOLDER.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(tmp_path, ".")
    return {
        "folder": tmp_path,
        "zip": Upload("c.zip", zipped(FOLDER)),
        "tar": Upload("c.tgz", packed.getvalue()),
        "uploads": [Upload(f"c/{name}", FOLDER[name]) for name in sorted(FOLDER, reverse=True)],
    }[request.param]


def test_stray_files_are_listed_and_the_rest_read(source):
    corpus = read_corpus(source)
    assert trees(corpus) == TREES
    assert corpus.sentences[0].file.endswith("/news/part2.mrg.gz")
    [skipped] = corpus.skipped
    assert skipped.file.endswith("/stats.png")
    assert all(name in corpus.warnings[-1] for name in ("README.md", ".DS_Store", "__MACOSX", ".git"))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b" \n", "empty"),
        (bytes(range(256)), "binary"),
        (b"Owls nap by day.\nLarks do not.", "parse it as raw text"),
        (gzip.compress(A)[:-9], "damaged or cut short"),
        (zipped({"a": A})[:-9], "damaged or cut short"),
        (zipped({}), "no files"),
        (b"SVM-light Version V5\n1 |BT| (S (N a)) |ET|", "model"),
    ],
    ids=range(8),
)
def test_a_named_file_that_cannot_be_read_is_refused(data, reason):
    with pytest.raises(InputError, match=f"^bad: .*{reason}"):
        read_corpus([Upload("good", A), Upload("bad", data)])


def test_missing_paths_and_unknown_options(tmp_path):
    for source, reason in ((tmp_path / "x", "no such file"), (tmp_path, "no files"), ([], "no file")):
        with pytest.raises(InputError, match=reason):
            read_corpus(source)
    for options in ({"encoding": "runes"}, {"encoding": "hex"}, {"format": "runes"}):
        with pytest.raises(InputError, match="not a known"):
            read(A, **options)


def test_uploads_that_share_a_name():
    corpus = read_corpus([Upload("a.mrg", A), Upload("a.mrg", B), Upload("a.mrg", A)])
    assert (list(corpus.files), corpus.warnings) == (
        ["a.mrg", "a (2).mrg"],
        ["a.mrg: given twice, and read once."],
    )


def test_archive_paths_stay_in_memory(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    assert list(read(zipped({"../up.mrg": A}), "c.zip").files) == ["c.zip/up.mrg"]
    assert list(tmp_path.rglob("*")) == [tmp_path / "inner"]


def test_size_limits(monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", MEGABYTE)
    swollen = b" " * 3 * MEGABYTE
    for data in (gzip.compress(swollen), zipped({"a": swollen})):
        with pytest.raises(InputError, match="unpacked, it is above the limit of 1 MB"):
            read(data)
    nested = A
    for _ in range(limits.MAX_ARCHIVE_NESTING + 1):
        nested = zipped({"a": nested})
    with pytest.raises(InputError, match="deep in one another"):
        read(nested)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", MEGABYTE)
    with pytest.raises(InputError, match="the file is above the limit of 1 MB"):
        read(swollen)


def test_a_wildcard_that_the_shell_left_is_expanded(tmp_path):
    for name, data in (("10.mrg", B), ("2.mrg", A), ("3.txt", A)):
        (tmp_path / name).write_bytes(data)
    assert trees(read_corpus(tmp_path / "*.mrg")) == list(TREES)
    with pytest.raises(InputError, match="no such file"):
        read_corpus(tmp_path / "*.psd")
