"""Turn the parses of spaCy's models into Universal Dependencies."""

from collections.abc import Callable, Collection
from functools import partial

from tkcore.formats.text.parser.universal import english, german
from tkcore.formats.text.parser.universal.words import Word, rename

Conversion = Callable[[list[Word]], None]

# The labels in which the Chinese and Macedonian models differ, where a new name is all that it takes.
_OLDER_NAMES = {
    "auxpass": "aux:pass",
    "dobj": "obj",
    "name": "flat",
    "neg": "advmod",
    "nsubjpass": "nsubj:pass",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
}


def conversion_for(language: str, labels: Collection[str]) -> Conversion:
    """It goes by the labels too, since a user's own model of English may be universal already."""
    if language == "en" and "pobj" in labels:
        return english.convert
    if language == "de" and "nk" in labels:
        return german.convert
    return partial(rename, names=_OLDER_NAMES)
