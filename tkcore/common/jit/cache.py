"""A disk cache for compiled code that is keyed on every definition the code depends on.

Numba's own key covers only the function's file, and sits inside an index that must be unpickled to
read it, which fails once a type has moved. This key is in the file's name, so no stale file is opened.
"""

import hashlib
import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumMeta
from functools import cached_property
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args, get_type_hints

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from numba.extending import is_jitted

_PYTHON = f"py{sys.version_info.major}{sys.version_info.minor}{getattr(sys, 'abiflags', '')}"
# Numba's own names fit too, with a line number for the key.
_FILE_NAME = re.compile(rf"(\w+)\.(\w+)-(\w+)\.{_PYTHON}\.(?:nbi|\d+\.nbc)")


class KeyedCache(FunctionCache):
    """A cache that lies where Numba's would, and raises its `RuntimeError` if no folder can be written to."""

    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher.py_func)
        self._dispatcher = dispatcher
        self._source = Path(inspect.getfile(dispatcher.py_func))
        del self._cache_file  # The key must wait for the first call: a callee may be defined further down.

    @cached_property
    def key(self) -> str:
        """Taken from the loaded definitions, since the files may have changed under a running program."""
        facts = [numba.__version__, *_facts(self._dispatcher, set())]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    @cached_property
    def _cache_file(self) -> IndexDataCacheFile:  # type: ignore[override]
        return IndexDataCacheFile(self.cache_path, self._file_stem, self.key)

    @property
    def _file_stem(self) -> str:
        return f"{self._source.stem}.{self._dispatcher.__name__}-{self.key}.{_PYTHON}"

    def is_filled(self) -> bool:
        return Path(self.cache_path, f"{self._file_stem}.nbi").exists()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own first imports all that it can compile, which takes longer than any loading.

        Compiled code needs only the runtime, and the compiler does those imports itself when it is called.
        """
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        super().save_overload(sig, data)
        for file in Path(self.cache_path).glob("*.nb[ic]"):
            if (parts := _FILE_NAME.fullmatch(file.name)) and self._is_obsolete(*parts.groups()):
                with suppress(OSError):  # Another process removed it first, or has it open.
                    file.unlink()

    def _is_obsolete(self, module: str, function: str, key: str) -> bool:
        if module != self._source.stem:
            return not self._source.with_stem(module).exists()
        if function != self._dispatcher.__name__:
            return function not in self._dispatcher.py_func.__globals__
        return key != self.key


def _facts(value: Any, seen: set[object]) -> Iterator[object]:
    """All that Numba can learn from a value, with nothing that differs from one process to the next."""
    if is_jitted(value):
        yield sorted(value.targetoptions.items())
        yield from _function_facts(value.py_func, seen)
    elif hasattr(value, "_defn"):  # An intrinsic: a function that writes LLVM's instructions.
        yield from _function_facts(value._defn, seen)
    elif isinstance(value, FunctionType) and value.__module__.startswith("tkcore."):  # A helper of one.
        yield from _function_facts(value, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_exceptiontable
        yield from _facts(value.co_consts, seen)
    elif isinstance(value, tuple):
        yield from _type_facts(type(value), seen)
        yield len(value)
        for item in value:
            yield from _facts(item, seen)
    elif isinstance(value, frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, type):
        yield from _type_facts(value, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, Number | str | bytes | np.generic | np.dtype | None):
        yield repr(value)
    else:  # A library or one of its functions, which Numba implements itself.
        yield getattr(value, "__name__", None)


def _function_facts(function: Any, seen: set[object]) -> Iterator[object]:
    yield function.__module__, function.__qualname__
    if function in seen:
        return
    seen.add(function)
    names = sorted(_names(function.__code__))
    used = tuple(_look_up(names, function.__globals__, function.__module__.partition(".")[0]))
    yield from _facts((function.__code__, function.__defaults__, used), seen)
    for hint in get_type_hints(function).values():
        yield from _type_facts(hint, seen)


def _type_facts(hint: Any, seen: set[object]) -> Iterator[object]:
    """Compiled code holds the positions of a named tuple's fields and the values of an enumeration."""
    for argument in get_args(hint):
        yield from _type_facts(argument, seen)
    if not isinstance(hint, type) or hint in seen:
        return
    seen.add(hint)
    yield hint.__module__, hint.__qualname__
    if isinstance(hint, EnumMeta):
        yield repr(hint.__members__)
    elif hasattr(hint, "_fields"):
        yield hint._fields
        yield from _facts(tuple(hint._field_defaults.items()), seen)  # type: ignore[attr-defined]
        for field in get_type_hints(hint).values():
            yield from _type_facts(field, seen)


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _look_up(names: list[str], namespace: dict[str, Any], package: str) -> Iterator[object]:
    """The values of these names, including those that are reached as `module.name` within the package."""
    for name in names:
        if name in namespace:
            yield (value := namespace[name])
            if isinstance(value, ModuleType) and value.__name__.partition(".")[0] == package:
                yield from _look_up([other for other in names if other != name], vars(value), package)
