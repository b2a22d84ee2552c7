"""Imports run one way, from the bottom of this list to the top."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    *("common", "trees", "views", "formats", "labels", "queries", "tasks", "reading", "kernels", "fragments"),
    *("learning", "evidence", "drawing", "studies", "server", "cli"),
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
