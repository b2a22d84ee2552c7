import pytest

import tkcore
from tkcore.server.limits import ServerMode
from tkcore.server.workspace import Workspaces
from tkcore.studies.storage.study_file import save_work

PERSONAL = ServerMode(False, running_jobs=2, visitor_jobs=None, upload_megabytes=100, storage_megabytes=None)


def save_annotation(path, subject, **changes):
    save_work(path, lambda work: work.with_remark(subject, **changes))


@pytest.fixture(scope="session")
def bank():
    return tkcore.read(tkcore.SAMPLE).take(range(120))


@pytest.fixture(scope="session")
def study(bank):
    made = tkcore.train(bank, name="Questions", L=5).with_sweep([2, 5])
    made.findings()  # So that its file has them.
    return made.with_note("HUM", "(WP Who)", "asks for a person", starred=True)


@pytest.fixture
def saved(study, tmp_path):
    path = tmp_path / "questions.study"
    tkcore.save_study(study, path)
    return path


@pytest.fixture
def workspace(tmp_path):
    return Workspaces(tmp_path / "home", PERSONAL).of()
