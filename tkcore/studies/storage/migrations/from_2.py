"""From format 2 to format 3."""

from tkcore.studies.storage.archive import Members


def from_version_2(old: Members) -> Members:
    return old
