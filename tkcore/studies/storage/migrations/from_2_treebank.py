"""A treebank's members from format 2 to format 3."""

import re
from functools import partial

from tkcore.studies.storage.archive import Members
from tkcore.studies.storage.migrations.rewritten import Json, Makers, Rewritten

_EXAMPLES, _SENTENCES = "examples.json.gz", "sentences.json.gz"
_SAMPLE = re.compile(r"Using a random sample of [\d,]+ of the ([\d,]+) trees")


def with_treebanks_3(old: Members) -> Members:
    makers: Makers = {}
    for folder in (name.removesuffix(_EXAMPLES) for name in old.names if name.endswith(_EXAMPLES)):
        makers[folder + _EXAMPLES] = partial(_examples_3, old, folder)
        makers[folder + _SENTENCES] = partial(_sentences_3, old, folder)
    return Rewritten(old, makers)


def _examples_3(old: Members, folder: str) -> Json:
    """Format 2 told of a sample only in a warning."""
    examples: Json = old.value(folder + _EXAMPLES)
    found = next(filter(None, map(_SAMPLE.match, examples["warnings"])), None)
    return examples | {"sampled_from": found and int(found[1].replace(",", ""))}


def _sentences_3(old: Members, folder: str) -> Json:
    """Format 2 did not keep the column MISC."""
    data: Json = old.value(folder + _SENTENCES)
    return data | {"dependencies": [each and [*each, [""] * len(each[0])] for each in data["dependencies"]]}
