import pytest

from tests.tasks.particles import particle_study


@pytest.fixture
def study():
    return particle_study()
