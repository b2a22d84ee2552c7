import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Looking for cycles among the libraries' objects and the corpora's trees would take much of the run.
gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """Parses are kept in the home folder, which must not be the developer's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TKCORE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora, which are not part of the project."""
    folder = os.environ.get("TKCORE_CORPORA")
    if not folder:
        pytest.skip("set TKCORE_CORPORA to the folder of real corpora")
    return Path(folder)
