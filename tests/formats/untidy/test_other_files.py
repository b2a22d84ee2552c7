"""Files that are no corpus, or one in a format that is not read."""

import ast
import re
from pathlib import Path

import pytest

import tkcore
from tests.formats.samples import TREES, read, trees, zipped
from tkcore.common.errors import InputError

PACKAGE = Path(tkcore.__file__).parent
OWN_FILES = {
    "first try": (PACKAGE.parent / "tests/studies/released/version-1.study").read_bytes(),
    "first.html": (PACKAGE / "studies/report/page.html").read_bytes().rpartition(b"{% endmacro %}")[2],
    ".first.study.lock": b"",
}


def test_our_own_files_are_passed_over_in_a_folder_or_archive(tmp_path):
    files = {"a.mrg": TREES[0].encode(), "b.mrg": TREES[1].encode(), **OWN_FILES}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    bank = tkcore.read(tmp_path, "file")
    assert bank.labels == ["a", "b"]
    for found in (bank, read(zipped(files))):
        assert found.skipped == []
        assert all(any(name in warning for warning in found.warnings) for name in OWN_FILES)


@pytest.mark.parametrize("name", OWN_FILES)
def test_our_own_file_is_refused_when_named(name):
    with pytest.raises(InputError, match=r"this is a .*study.*, not a corpus"):
        read(OWN_FILES[name], name)


def test_another_manifest_does_not_make_a_study():
    assert trees(read(zipped({"manifest.json": "[1]", "a.mrg": TREES[0]}))) == TREES[:1]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (
            '<?xml version="1.0"?>\n<alpino_ds version="1.3">\n<node cat="top"/></alpino_ds>',
            "Alpino.*alud",
        ),
        (
            '<treebank>\n<sentence id="1">\n<word form="noctua" postag="n" head="0" relation="PRED"/>',
            "Perseus.*CoNLL-U",
        ),
        ("ID=a.1 PARSER=GOLD\n(<T NP 0 1> (<L N NNS NNS larks N>) )\n", "CCGbank.*Penn brackets"),
        ("@UTF8\n@Begin\n*CHI:\tbig lark .\n%mor:\tadj|big n|lark .\n@End\n", "CHILDES.*CoNLL-U"),
        ("( Root (span 1 2)\n ( Nucleus (leaf 1) (rel2par span) (text _!Hush_!) )\n)", "RST discourse"),
    ],
)
def test_a_format_that_is_not_read_is_named(text, advice):
    with pytest.raises(InputError, match=advice) as caught:
        read(text)
    assert caught.value.setting is None


@pytest.mark.parametrize(
    ("text", "is_prose"),
    [
        ("Larks sing at dawn (mostly), and 2 of them sang today.", True),
        ("ひばりは朝に歌います。\n鳥が飛んでいます。\n", True),
        ("चिड़िया सुबह गाती है।\n", True),
        ('<text>\n<w pos="N">larks</w> <w pos="V">sing</w>\n</text>', False),
        ("Larks/NNS sing/VBP ./.\n", False),
        ("lark\nwren\nrook\n", False),
        ("Larks NNS B-NP\nsing VBP B-VP\n\n" * 4, False),
        ("name,year\nlark,1850\nwren,1900\n", False),
    ],
)
def test_parsing_is_offered_only_for_prose(text, is_prose):
    with pytest.raises(InputError) as caught:
        read(text)
    assert ("spaCy" in caught.value.reason, caught.value.setting == "parse") == (is_prose, is_prose)


def test_no_message_names_a_flag_of_the_command():
    for file in (PACKAGE / "formats").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                assert not re.search(r"--[a-z]", node.value), file
