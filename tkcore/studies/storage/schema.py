"""Dataclasses and named tuples as plain JSON, and back, by their annotated types.

A field is stored under its own name. One that has a default may be missing, so adding it needs no migration.
"""

import json
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Value = TypeVar("Value")


def dump(value: Any, kind: Any) -> Any:
    """`kind` is the value's type, such as `Settings` or `list[Filter]`. A named tuple becomes a list."""
    adapter = _adapter(kind)
    # A user may give NumPy's numbers, or 1 for True. They are converted now, or `load` would refuse them.
    given = json.dumps(adapter.dump_python([value], warnings=False), default=_plain)
    return json.loads(adapter.dump_json(adapter.validate_json(given, strict=False)))[0]


def load(data: Any, kind: type[Value], *, strict: bool = True) -> Value:
    """The reverse of `dump`. A wrong type or an unknown key raises `ValueError`, a sign of damage.

    JSON has no NaN or infinity, so those are dumped as texts. Only a load that is not `strict` takes them.
    """
    return _adapter(cast(Any, kind)).validate_json(json.dumps([data]), strict=strict)[0]


def _plain(value: np.generic | datetime) -> Any:
    return value.isoformat() if isinstance(value, datetime) else value.item()


@cache
def _adapter(kind: Any) -> "TypeAdapter[list[Any]]":
    from pydantic import ConfigDict, TypeAdapter

    # Pydantic takes no configuration for a bare dataclass, but hands that of a list down to its items.
    config = ConfigDict(strict=True, extra="forbid", ser_json_inf_nan="strings")
    return TypeAdapter(list[kind], config=config)
