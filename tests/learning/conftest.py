import pytest

import tkcore
from tkcore.learning.experiments.running import run_experiment
from tkcore.learning.settings import Settings


@pytest.fixture(scope="session")
def questions():
    return tkcore.read(tkcore.SAMPLE, label="class", tree="constituency")


@pytest.fixture(scope="session")
def experiment(questions):
    return run_experiment(questions, Settings())
