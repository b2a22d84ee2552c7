"""Real processes that are killed, run out of disk or write at once."""

import errno
import itertools
import os
import shutil
import subprocess
import sys

import psutil
import pytest

from tests.forking import process_context
from tests.studies.conftest import PERSONAL, save_annotation
from tkcore import InputError, load_study, save_study
from tkcore.common import atomic
from tkcore.learning.training import Training, TrainingOptions
from tkcore.patterns.fragment import Fragment
from tkcore.server.workspace import Workspaces
from tkcore.studies.storage import archive

KEY = ("LOC", Fragment("(WRB Where)"))


@pytest.fixture(scope="module")
def processes():
    return process_context()


def run_all(processes, function, *argument_lists):
    children = [processes.Process(target=function, args=arguments) for arguments in argument_lists]
    for child in children:
        child.start()
    for child in children:
        child.join()
    return [child.exitcode for child in children]


def save_and_die(source, target, action, moment):
    """Be killed before the given line of the code that writes."""
    study = load_study(source).replace(name="New")
    lines = itertools.count()

    def trace(frame, event, argument):
        if frame.f_code.co_filename != atomic.__file__ and frame.f_code is not archive.write_archive.__code__:
            return None
        if event == "line" and next(lines) == moment:
            psutil.Process().kill()
        return trace

    sys.settrace(trace)
    if action == "annotate":
        save_annotation(target, KEY, note="New")
    else:
        save_study(study, target, overwrite=action == "overwrite")


@pytest.mark.parametrize("action", ["create", "overwrite", "annotate"])
def test_a_kill_during_a_save_leaves_the_old_study_or_the_new(processes, study, saved, tmp_path, action):
    outcomes = []
    for moment in itertools.count(step=7):
        target = tmp_path / str(moment) / "target.study"
        if action != "create":
            save_study(study, target)
        (status,) = run_all(processes, save_and_die, (saved, target, action, moment))
        assert status != 1
        if action == "create" and not target.exists():
            outcomes.append("old")
            save_study(study, target)
        else:
            found = load_study(target)
            assert found.fragments.equals(study.fragments)
            outcomes.append("new" if found.name == "New" or KEY in found.work.notes else "old")
        save_annotation(target, KEY, starred=True)  # The dead process holds no lock.
        if status == 0:
            break
    assert outcomes == sorted(outcomes, reverse=True)
    assert set(outcomes[:-1]) == {"old", "new"}


def race_to_create(source, target, name, barrier):
    study = load_study(source).replace(name=name)
    barrier.wait()
    try:
        save_study(study, target)
    except InputError:
        sys.exit(3)


def test_one_of_two_writers_wins_and_the_other_is_told(processes, saved, tmp_path):
    for attempt in range(3):
        target, barrier = tmp_path / f"{attempt}.study", processes.Barrier(2)
        statuses = run_all(processes, race_to_create, *[(saved, target, name, barrier) for name in "ab"])
        assert sorted(statuses) == [0, 3]
        assert load_study(target).name == "ab"[statuses.index(0)]


def write_notes(path, name, barrier):
    barrier.wait()
    for number in range(10):
        save_annotation(path, ("HUM", Fragment(f"({name} {number})")), note=name)


def test_two_writers_lose_none_of_each_others_notes(processes, saved):
    barrier = processes.Barrier(2)
    assert run_all(processes, write_notes, (saved, "a", barrier), (saved, "b", barrier)) == [0, 0]
    assert len(load_study(saved).annotations) == 21


def test_a_disk_without_links_still_refuses_to_overwrite(tmp_path, monkeypatch):
    def no_links(source, target):
        raise OSError(errno.EPERM, "no links here")

    monkeypatch.setattr(os, "link", no_links)
    with atomic.atomic_write(tmp_path / "file", overwrite=False) as file:
        file.write(b"first")
    with pytest.raises(InputError, match="exists"), atomic.atomic_write(tmp_path / "file", overwrite=False):
        pass
    assert (tmp_path / "file").read_bytes() == b"first"


def live_through_a_full_disk(disk, source):
    study = load_study(source)
    workspace = Workspaces(disk, PERSONAL).of()
    first, spare = workspace.studies.add(study), workspace.studies.add(study)
    before = workspace.studies.export(first)
    with (disk / "filler").open("wb", buffering=0) as filler, pytest.raises(OSError, match="No space"):
        while True:
            filler.write(bytes(4096))
    job = workspace.analyse("Late", study.bank, options=TrainingOptions(study.settings))
    job.wait()
    assert job.state == "interrupted"
    assert "disk is full" in job.error
    with pytest.raises(InputError, match="disk is full"):
        workspace.studies.annotate(first, KEY, starred=True)
    assert workspace.studies.export(first) == before
    assert not list(disk.rglob("*partial"))
    workspace.studies.delete(spare)
    (disk / "filler").unlink()
    again = workspace.jobs.run_again(job)
    again.wait()
    assert workspace.studies.open(again.result).fragments.equals(study.fragments)
    assert again.stage == "", "the finished model should be saved, not trained again"


def test_a_full_disk_loses_nothing(saved, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    on_small_disk = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=2m tmpfs "$0" && exec "$@"', disk]
    if (
        not shutil.which("unshare")
        or subprocess.run([*on_small_disk, "true"], capture_output=True).returncode
    ):
        pytest.skip("a small private disk needs Linux's user namespaces")
    script = (
        f"import sys, pathlib, {__name__} as t; t.live_through_a_full_disk(*map(pathlib.Path, sys.argv[1:]))"
    )
    subprocess.run([*on_small_disk, sys.executable, "-c", script, disk, saved], check=True)


def save_past_a_size_limit(path):
    import resource

    study = load_study(path).replace(name="New")
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size // 2, resource.RLIM_INFINITY))
    with pytest.raises(InputError, match="could not be saved"):
        save_study(study, path, overwrite=True)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_write_that_fails_halfway_leaves_the_old_study(processes, saved):
    assert run_all(processes, save_past_a_size_limit, (saved,)) == [0]
    assert load_study(saved).name == "Questions"
    assert not list(saved.parent.glob("*partial"))


def train_and_die(home, source):
    experiment = load_study(source).model
    bank, test = experiment.bank.take(experiment.shown.train), experiment.bank.take(experiment.shown.test)
    Training.run = lambda *arguments, **options: psutil.Process().kill()
    Workspaces(home, PERSONAL).of().analyse(
        "Cut off", bank, test, TrainingOptions(experiment.settings)
    ).wait()


def test_a_killed_job_is_found_and_can_be_run_again(processes, study, saved, tmp_path):
    assert run_all(processes, train_and_die, (tmp_path / "home", saved)) != [0]
    workspace = Workspaces(tmp_path / "home", PERSONAL).of()
    (job,) = workspace.jobs
    assert (job.title, job.key, job.state) == ("Analysing Cut off", "analyse", "interrupted")
    again = workspace.jobs.run_again(job)
    again.wait()
    assert workspace.studies.open(again.result).scores == study.scores
    assert list(workspace.jobs) == [again]
    assert not list(Workspaces(tmp_path / "home", PERSONAL).of().jobs)
