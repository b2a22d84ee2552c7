"""Imports run one way, from the bottom of this list to the top."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

import tkcore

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


FRONT_ENDS = [ROOT / "app.py", *ROOT.glob("pages/**/*.py"), *ROOT.glob("tkcore/cli/**/*.py")]
UNDER_THE_STUDY = ("tkcore.kernels", "tkcore.fragments", "tkcore.learning", "tkcore.analysis")
# Besides the public functions: compiling ahead, the kernel lab's table, and ways to spell or sift a result.
ALLOWED = {
    "warm_up",
    "is_compiled",
    "answering",
    "delta_table",
    "feature_of",
    "published",
    "running_text",
    "tree_in_context",
}


def test_pages_and_commands_leave_the_work_to_a_study():
    """From the packages under `Study` they take types and tables, and no function that does its work."""
    for file in FRONT_ENDS:
        names = [name.rpartition(".")[2] for name in imports(file) if name.startswith(UNDER_THE_STUDY)]
        assert {name for name in names if name.islower()} <= {*ALLOWED, *tkcore.__all__}, file


def test_only_a_study_gathers_evidence():
    sources = [*FRONT_ENDS, *ROOT.glob("tkcore/**/*.py")]
    assert {file.name for file in sources if re.search(r"\bEvidence\(", file.read_text("utf-8"))} == {
        "study.py"
    }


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
