"""Where the dashboard's files and the user's own files live."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries app.py, pages/, assets/ and data/ inside the package; a checkout has them beside it.
RESOURCES = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
SAMPLE = RESOURCES / "data" / "questions.tsv"
SHARED_VARIABLE = "TKCORE_SHARED"


def home() -> Path:
    """The folder for studies and downloaded corpora. It may not exist yet."""
    return Path(os.environ.get("TKCORE_HOME") or user_data_path("fragment-explorer", appauthor=False))


def is_shared() -> bool:
    """Anything but a clear "no" means shared, so that a typing slip does not expose the server's files."""
    return os.environ.get(SHARED_VARIABLE, "").strip().lower() not in ("", "0", "false", "no")
