"""Tell the files that Fragment Explorer itself writes, which users often save beside their corpus."""

import io
import json
import re
import zipfile

from tkcore.formats.files.archives import DAMAGE
from tkcore.formats.files.sources import Upload

_MANIFEST = "manifest.json"
_STUDY_FORMAT = "tkcore-study"
_LARGEST_MANIFEST = 10_000_000
_REPORT = re.compile(rb"\s*<!DOCTYPE html>.{0,500}<title>[^<]*: Fragment Explorer report</title>", re.DOTALL)
_LOCK = re.compile(r"(?:.*/)?\.[^/]+\.study\.lock")


def own_kind(file: Upload) -> str | None:
    """What the file is, in words for a message, or None if it is not one of ours."""
    if _is_study(file.data):
        return "a saved study"
    if is_report(file.data):
        return "a study's report"
    if _LOCK.fullmatch(file.name):
        return "a study's lock file"
    return None


def is_report(start: bytes) -> bool:
    return _REPORT.match(start) is not None


def _is_study(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return False
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(_MANIFEST) as stream:
            manifest = json.loads(stream.read(_LARGEST_MANIFEST))
    except (KeyError, *DAMAGE):
        return False
    return isinstance(manifest, dict) and manifest.get("format") == _STUDY_FORMAT
