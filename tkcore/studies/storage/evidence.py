"""The lists that a study has worked out, as one member. They are used only by the code that made them."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy

from tkcore import __version__
from tkcore.analysis.known import Known
from tkcore.common.errors import InputError
from tkcore.learning.experiments.experiment import Experiment
from tkcore.patterns.pattern import QueryFeature, terms_of
from tkcore.studies.storage.typed_json import dump, loader

_PACKAGE = Path(__file__).parents[2]


def _stamp_of_code() -> str:
    """Taken from the source, since a number that is raised by hand when a method changes can be forgotten."""
    versions = __version__, np.__version__, scipy.__version__, pd.__version__
    stamp = hashlib.sha256(repr(versions).encode())
    for path in sorted(_PACKAGE.rglob("*.py"), key=Path.as_posix):
        stamp.update(path.read_bytes())
    return stamp.hexdigest()


# Read at once, because an upgrade may replace the files under a running server.
CODE = _stamp_of_code()


def dump_known(known: Known) -> dict[str, Any] | None:
    """None if there is nothing to keep. A query is searched afresh, within the limits of whoever opens it."""
    cards = {key: card for key, card in known.cards.copy().items() if not isinstance(key[2], QueryFeature)}
    known = replace(known, cards=cards)
    return None if known == Known() else {"code": CODE, "known": dump(known)}


def load_known(data: Mapping[str, Any], experiment: Experiment) -> Known:
    """Nothing, if other code worked it out, which may have had another method and another layout."""
    if data["code"] != CODE:
        return Known()
    known: Known = loader(Known, terms_of(experiment.settings.kernel))(data["known"])
    for quote in filter(None, (card.example for card in known.cards.values())):
        if not 0 <= quote.position < len(experiment.bank) or len(quote.words) != len(quote.marked):
            raise InputError("an example in its lists is not one of its sentences")
    return known
