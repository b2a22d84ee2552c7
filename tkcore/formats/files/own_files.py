"""Tell the files that Fragment Explorer itself writes, which users often save beside their corpus."""

import io
import json
import re
import zipfile
from pathlib import Path

from tkcore.formats.files.archives import DAMAGE
from tkcore.formats.files.sources import Upload

_MANIFEST = "manifest.json"
_STUDY_FORMAT = "tkcore-study"
_LARGEST_MANIFEST = 10_000_000
_REPORT = re.compile(rb"\s*<!DOCTYPE html>.{0,500}<title>[^<]*: Fragment Explorer report</title>", re.DOTALL)
_LOCK = re.compile(r"(?:.*/)?\.[^/]+\.study\.lock")


def own_kind(file: Upload) -> str | None:
    """What the file is, in words for a message, or None if it is not one of ours."""
    if file.data.startswith(b"PK") and is_study(io.BytesIO(file.data)):
        return "a saved study"
    if is_report(file.data):
        return "a study's report"
    if _LOCK.fullmatch(file.name):
        return "a study's lock file"
    return None


def is_report(start: bytes) -> bool:
    return _REPORT.match(start) is not None


def is_study(file: Path | io.BytesIO) -> bool:
    try:
        with zipfile.ZipFile(file) as archive, archive.open(_MANIFEST) as stream:
            manifest = json.loads(stream.read(_LARGEST_MANIFEST))
    except (KeyError, OSError, *DAMAGE):
        return False
    return isinstance(manifest, dict) and manifest.get("format") == _STUDY_FORMAT
