"""Archives of earlier formats, shown as if they had today's. Everything else reads only today's.

A migration works on plain JSON and arrays, and names every key and default itself, so that it keeps its
meaning whatever becomes of the classes. A member is rewritten only when it is read.
"""

from tkcore.studies.storage.archive import Archive, Members
from tkcore.studies.storage.migrations.from_1 import from_version_1
from tkcore.studies.storage.migrations.from_2 import from_version_2

_STEPS = (from_version_1, from_version_2)


def upgraded(archive: Archive) -> Members:
    """A study, or a job's inputs, of any format."""
    members: Members = archive
    for step in _STEPS[archive.version - 1 :]:
        members = step(members)
    return members
