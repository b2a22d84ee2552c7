"""Imports run one way, from the bottom of this list to the top."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    *("common", "options", "trees", "views", "formats", "labels", "queries", "tasks", "reading", "kernels"),
    *("fragments", "patterns", "analysis", "learning", "drawing", "studies", "server", "cli"),
]


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_package_has_a_place():
    assert {file.parent.name for file in ROOT.glob("tkcore/*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_package_imports_only_from_those_before_it(layer):
    allowed = {*LAYERS[: LAYERS.index(layer) + 1], "__version__"}
    for file in (ROOT / "tkcore" / layer).rglob("*.py"):
        for name in imports(file):
            top, second = [*name.split("."), None][:2]
            assert top not in ("streamlit", "pages", "tests", "benchmarks"), f"{file} imports {name}"
            assert top != "tkcore" or second in allowed, f"{file} imports {name}"


def test_the_code_that_learns_does_not_import_the_code_that_tests():
    """The order of the layers rules out the reverse."""
    for file in (ROOT / "tkcore/learning").rglob("*.py"):
        assert not [name for name in imports(file) if name.startswith("tkcore.analysis")], file


def test_no_folder_has_grown_past_a_dozen_or_so_files():
    sizes = Counter(file.parent for top in ("tkcore", "pages") for file in (ROOT / top).rglob("[!_]*.py"))
    assert max(sizes.values()) <= 14, sizes.most_common(1)


def test_only_the_commands_name_their_flags():
    """The dashboard shows the library's messages, and its users have no command line."""
    commands = {*ROOT.glob("tkcore/cli/**/*.py"), ROOT / "tkcore/studies/reproduction.py"}
    for file in {*ROOT.glob("tkcore/**/*.py"), *ROOT.glob("pages/**/*.py")} - commands:
        nodes = ast.walk(ast.parse(file.read_text("utf-8")))
        texts = [
            node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
        assert not [text for text in texts if re.search(r"(?:^|[\s`])--[a-z][a-z-]+(?![\w:-])", text)], file
