"""Compiled code on disk follows its sources, shown on a small package that the tests edit."""

import importlib
import os
import sys
import tempfile

import numba
import pytest

from tkcore.common import jit
from tkcore.studies.warmup import is_compiled, warm_up

SOURCES = {
    "__init__": "",
    "constants": "STEP = 1\nUNUSED = 5\n",
    "kinds": """
from enum import IntEnum
from typing import NamedTuple
class Shape(IntEnum):
    WIDE = 10
class Inner(NamedTuple):
    first: int
    second: int
class Outer(NamedTuple):
    inner: Inner
""",
    "callee": """
from tkcore.common.jit import compiled
from toy.constants import STEP
@compiled
def step(value: int) -> int:
    return value + STEP
""",
    "caller": """
from tkcore.common.jit import compiled
from toy import callee, unrelated
from toy.kinds import Inner, Outer, Shape
@compiled
def total(outer: Outer) -> int:
    return _later(outer.inner.second) + Shape.WIDE.value
@compiled
def _later(value: int) -> int:
    return callee.step(value)
ARGUMENT = Outer(Inner(first=100, second=200))
""",
    "unrelated": "NAME = 'a'\n",
}


class Toy:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        for name, source in SOURCES.items():
            (folder / f"{name}.py").write_text(source)

    def edit(self, name, old, new):
        file = self.folder / f"{name}.py"
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def move_kinds(self):
        (self.folder / "kinds.py").rename(self.folder / "moved.py")
        self.edit("caller", "toy.kinds", "toy.moved")

    def forget(self):
        for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
            del sys.modules[name]
        importlib.invalidate_caches()

    def load(self):
        self.forget()
        return importlib.import_module("toy.caller")

    def run(self):
        """The result, and whether it came from the cache."""
        caller = self.load()
        was_ready = jit.is_ready(caller.total)
        result = caller.total(caller.ARGUMENT)
        assert was_ready == bool(caller.total.stats.cache_hits)
        return result, was_ready

    def indexes(self):
        return sorted(file.name.partition("-")[0] for file in self.folder.parent.rglob("*.nbi"))


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # Python misses an edit within the second.
    monkeypatch.setattr(jit, "COMPILED", [])
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    toy = Toy(tmp_path / "toy")
    yield toy
    toy.forget()


@pytest.mark.parametrize(
    ("edit", "result"),
    [
        (("callee", "value + STEP", "value - STEP"), 209),
        (("constants", "STEP = 1", "STEP = 2"), 212),
        (("kinds", "WIDE = 10", "WIDE = 20"), 221),
        (("kinds", "first: int\n    second: int", "second: int\n    first: int"), 211),
    ],
    ids=["callee", "constant", "enumeration", "fields"],
)
def test_an_edit_in_another_file_compiles_again_and_replaces_the_old_code(toy, edit, result):
    assert toy.run() == (211, False)
    before = toy.indexes()
    toy.edit(*edit)
    assert toy.run() == (result, False)
    assert toy.indexes() == before
    assert len(list(toy.folder.rglob("*.nbc"))) == len(before)


def test_unrelated_edits_keep_the_compiled_code(toy):
    toy.run()
    toy.edit("unrelated", "'a'", "'b'")
    toy.edit("constants", "UNUSED = 5", "UNUSED = 6")
    toy.edit("caller", "@compiled", "# A comment.\n@compiled")
    assert toy.run() == (211, True)


def test_an_update_under_a_running_program_does_not_poison_the_cache(toy):
    old = toy.load()
    toy.edit("constants", "STEP = 1", "STEP = 2")
    assert old.total(old.ARGUMENT) == 211
    assert toy.run() == (212, False)


@pytest.mark.parametrize("earlier", [jit.compiled, numba.njit(cache=True)], ids=["keyed", "released"])
def test_a_cache_that_names_a_module_since_moved_is_not_opened(toy, earlier, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jit, "compiled", earlier)
        old = toy.load()
        old.total(old.ARGUMENT)
    before = toy.indexes()
    toy.move_kinds()
    assert toy.run() == (211, False)
    assert toy.indexes() == before


def test_the_code_of_renamed_functions_and_files_is_removed(toy):
    toy.run()
    (toy.folder / "callee.py").rename(toy.folder / "helper.py")
    toy.edit("caller", "callee", "helper")
    toy.edit("caller", "_later", "_after")
    toy.run()
    assert toy.indexes() == ["caller._after", "caller.total", "helper.step"]


def test_the_cache_lies_in_the_folder_that_the_user_names(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", os.fspath(tmp_path / "named"))
    assert [toy.run(), toy.run()] == [(211, False), (211, True)]
    assert not list(toy.folder.rglob("*.nbi"))


def test_code_runs_where_nothing_can_be_written(toy, monkeypatch):
    def refuse(**_):
        raise PermissionError

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # Numba tries each folder with one.
    assert [toy.run(), toy.run()] == [(211, False), (211, False)]


def test_one_stale_function_means_that_the_program_is_not_compiled(toy, monkeypatch):
    monkeypatch.setattr("tkcore.studies.warmup.COMPILED", jit.COMPILED)
    toy.run()
    assert is_compiled()
    jit.COMPILED.clear()
    toy.edit("kinds", "WIDE = 10", "WIDE = 20")
    toy.load()
    assert not is_compiled()


def test_warming_up_compiles_every_function():
    warm_up()
    assert [function.__name__ for function in jit.COMPILED if not jit.is_ready(function)] == []
