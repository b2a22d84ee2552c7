import pytest

from tests.labels.letters import letter_files
from tests.views.conftest import write

__all__ = ["write"]


@pytest.fixture
def letters(write):
    return write(letter_files())
