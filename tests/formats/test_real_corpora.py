import csv
import gzip
import re

import pytest

from tests.formats.samples import words
from tkcore.formats.corpus import read_corpus
from tkcore.formats.files.catalogue import CATALOGUE


@pytest.mark.parametrize(
    ("pattern", "count", "markup"),
    [
        ("qc/qc_*.tsv", 5952, 0),
        ("qc/kelp", 5952, 0),
        ("gum/dep", 13263, 0),
        ("craft", 30830, 0),
        ("semeval2010/*.json.gz", 10717, 0),
    ],
)
def test_tree_counts(corpora, pattern, count, markup):
    """The corpora that are also searched are counted in `queries/test_reference_counts.py`, and read once."""
    corpus = read_corpus(sorted(corpora.glob(pattern)))
    assert (len(corpus.sentences), corpus.markup, corpus.skipped) == (count, markup, [])


@pytest.mark.parametrize(("part", "count"), [("train", 52875), ("test", 6145)])
def test_core_argument_counts(corpora, part, count):
    sentences = read_corpus(corpora / "srl" / f"ewt-{part}.gold_conll.gz").sentences
    labels = [span.label for sentence in sentences for frame in sentence.frames for span in frame.arguments]
    assert sum(bool(re.fullmatch("ARG[0-5]", label)) for label in labels) == count


# Each finds a file's words without the readers.
WORD_PATTERNS = {
    "conll[ux]_*": r"(?m)^\d+\t([^\t]+)",
    "conll2008*": r"(?m)^\d+(?:\t[^\t]+){4}\t([^\t]+)",
    "conll2009*": r"(?m)^\d+\t([^\t]+)",
    "conll2012*": r"(?m)^\S+ +\d+ +\d+ +(\S+)",
    "negra*": r"(?m)^([^#%\s]+)\t.*\t.*\t",
    "tiger*": r'<t [^>]*word="([^"]+)"',
    "*.mrg": r"([^\s()]+)\)",
    "sst*": r"([^ ()]+)\)",
    "svmlighttk*": r"([^\s()]+)\)",
    "psd*": r"\((?!ID |CODE )[^\s()]+\s+([^\s()]+)\)",
}


@pytest.mark.parametrize("pattern", WORD_PATTERNS)
def test_dialects_give_their_words_in_order(corpora, pattern):
    paths = sorted((corpora / "formats").glob(pattern))
    assert paths
    for path in paths:
        data = path.read_bytes()
        text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode().replace("\r", "")
        text = re.sub(r"(?s)/~\*.*?\*~/|(?m:^/\*).*?\n\*/", "", text)
        text = re.sub(r"\|BT\| \(BOW.*", "", text)
        corpus = read_corpus(path)
        found = [word for sentence in corpus.sentences for word in words(sentence)]
        expected = re.findall(WORD_PATTERNS[pattern], text)
        if corpus.sentences[0].trees:
            expected = [word.replace("(", "-LRB-").replace(")", "-RRB-") for word in expected]
        assert (found, corpus.skipped) == (expected, [])


def test_the_catalogue_pins_the_files_that_were_measured(corpora):
    with (corpora / "MANIFEST.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    hashes = {"{repo}/{commit}/{upstream_path}".format(**row): row["upstream_sha256"] for row in rows}
    for entry in CATALOGUE.values():
        assert all(hashes[file.address.split("/", 3)[3]] == file.sha256 for file in entry.files)
