"""CoreNLP's default output: for each sentence a heading, its tokens, a tree and other annotations."""

import re
from collections.abc import Iterator

from tkcore.common.errors import InputError
from tkcore.formats.brackets.one_tree import mended, read_tree
from tkcore.formats.reader import Format, InputFile
from tkcore.trees.sentence import Sentence

_HEADING = re.compile(r"^Sentence #[0-9]+ \([0-9]+ tokens?(?:, sentiment: ([^()\n]+))?\):", re.MULTILINE)
_DOCUMENT = re.compile(r"^Document: ID=(.*) \([0-9]+ sentences?,", re.MULTILINE)
# Older versions print no title above the tree.
_TREE = re.compile(r"(?:^Constituency parse:\s*+(?=\()|^(?=\(ROOT\b))(.*+(?:\n[ \t]++\S.*+)*+)", re.MULTILINE)


def recognises(file: InputFile) -> bool:
    return "Sentence #" in file.head and bool(_HEADING.search(file.head))


def read(file: InputFile) -> Iterator[Sentence]:
    text = file.text
    if not _TREE.search(text):
        raise InputError(
            "this is CoreNLP's text output without constituency trees. "
            "Run it with the parse annotator, or have it write CoNLL-U for dependencies"
        )
    if "\nroot(ROOT-0, " in text:
        file.warn("the Stanford dependencies listed between the trees were not read.")
    headings = list(_HEADING.finditer(text))
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    # CoreNLP calls each input file a document, which tells nothing unless several outputs were joined.
    names_documents = len(_DOCUMENT.findall(text)) > 1
    line, counted, document = 1, 0, None
    for heading, end in zip(file.progress.track(headings), ends, strict=False):
        if names_documents and (named := _DOCUMENT.search(text, counted, heading.start())):
            document = named[1]
        line, counted = line + text.count("\n", counted, heading.start()), heading.start()
        with file.skipping(line):
            written = _TREE.search(text, heading.end(), end)
            if written is None:
                raise InputError("the sentence has no constituency tree")
            tree = read_tree(mended(written[1]))
            metadata = {"sentiment": heading[1]} if heading[1] else {}
            yield Sentence(file.name, line, None, document, metadata, {"tree": tree})


FORMAT = Format("corenlp", "CoreNLP's text output", recognises, read)
