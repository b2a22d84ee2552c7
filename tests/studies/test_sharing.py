"""What several visitors, or one visitor's tabs, may do to one another's work."""

from dataclasses import replace

import pytest

import tkcore
from tests.studies.conftest import PERSONAL
from tkcore.common.units import MEGABYTE
from tkcore.formats.files.sources import Upload
from tkcore.server.limits import ServerMode
from tkcore.server.recipes import Reading
from tkcore.server.shelf import Shelf, StaleNote
from tkcore.server.workspace import Workspaces


@pytest.fixture(scope="module")
def small():
    rows = b"a\t(S (N owls))\nb\t(S (V nap))\n" * 4
    return tkcore.Study(tkcore.read(Upload("small.tsv", rows)))


def test_a_new_cookie_gets_no_room_on_a_full_server(tmp_path, small):
    workspaces = Workspaces(tmp_path, replace(PERSONAL, shared=True, storage_megabytes=5, total_megabytes=1))
    ada, ben = workspaces.of("a" * 32), workspaces.of("b" * 32)
    exported = ada.studies.export(ada.studies.add(small))
    large = ada.studies.folder / "large.study"
    large.write_bytes(bytes(MEGABYTE))
    for attempt in (
        lambda: ben.studies.add(small),
        lambda: ben.studies.import_file("small.study", exported),
        lambda: ben.analyse("Small", small.bank),
        lambda: ben.read("Reading", Reading((Upload("a", b"x"),))),
    ):
        with pytest.raises(tkcore.InputError, match="1 MB for all its visitors"):
            attempt()
    large.unlink()
    assert ben.studies.open(ben.studies.add(small)).classes == ["a", "b"]


@pytest.mark.parametrize(("switch", "needed"), [("", True), ("0", True), ("1", False)])
def test_only_the_switch_takes_the_token_away(monkeypatch, switch, needed):
    monkeypatch.setenv("TKCORE_SHARED", "1")
    monkeypatch.setenv("TKCORE_NO_TOKEN", switch)
    assert ServerMode.from_environment().needs_token is needed


def test_a_stale_note_does_not_replace_a_newer_one(tmp_path, small):
    shelf = Shelf(tmp_path)
    id, subject = shelf.add(small), ("a", small.pattern("(N owls)"))
    shelf.annotate(id, subject, note="from the first tab", was="")
    with pytest.raises(StaleNote):
        shelf.annotate(id, subject, note="from the second tab", was="")
    assert shelf.open(id).work.remark(subject).note == "from the first tab"
    shelf.annotate(id, subject, note="from the first tab", was="")
    shelf.annotate(id, subject, note="both", was="from the first tab")
    assert shelf.open(id).work.remark(subject).note == "both"
