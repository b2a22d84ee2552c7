"""From format 2 to format 3."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tkcore.studies.storage.archive import Members
from tkcore.studies.storage.migrations.from_2_options import options_3
from tkcore.studies.storage.migrations.from_2_study import with_study_3
from tkcore.studies.storage.migrations.from_2_treebank import with_treebanks_3
from tkcore.studies.storage.migrations.rewritten import Json, Makers, Rewritten


def from_version_2(old: Members) -> Members:
    makers: Makers = {
        name: partial(_examples_3, old.value, name) for name in old.names if name.endswith("examples.json.gz")
    }
    return with_treebanks_3(Rewritten(with_study_3(old), makers))


def _examples_3(read: Callable[[str], Any], name: str) -> Json:
    examples: Json = read(name)
    return examples | {"options": options_3(examples["options"])}
