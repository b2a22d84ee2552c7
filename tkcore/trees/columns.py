"""The kinds of column: texts coded by a dictionary, a list for each row, and items made when read."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, count
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Item = TypeVar("Item")

_BLOCK = 1 << 16


class Column(NamedTuple):
    """A text for each entry: entry n has `texts[codes[n]]`. After a selection, some texts may be unused."""

    texts: NDArray[np.object_]
    codes: Ints

    @classmethod
    def of(cls, values: Iterable[Any]) -> "Column":
        code_of: dict[Any, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code_of.__getitem__, values), np.int32)
        return cls(np.fromiter(code_of, object), codes.astype(np.min_scalar_type(len(code_of))))

    @classmethod
    def filled(cls, text: str, size: int) -> "Column":
        return cls(np.array([text], object), np.zeros(size, np.uint8))

    @classmethod
    def joined(cls, columns: Sequence["Column"]) -> "Column":
        """One after another, with a dictionary that holds each used text once and nothing else."""
        used = [each.used() for each in columns]
        texts = (each.texts[codes].tolist() for each, codes in zip(columns, used, strict=True))
        merged = cls.of(chain.from_iterable(texts))
        joined = np.zeros(sum(len(each.codes) for each in columns), merged.codes.dtype)
        if len(merged.texts) < 2:
            return cls(merged.texts, joined)
        done = filled = 0
        for each, codes in zip(columns, used, strict=True):
            new_code = np.zeros(len(each.texts), merged.codes.dtype)
            new_code[codes] = merged.codes[done : done + len(codes)]
            for block in _blocks(each.codes):
                new_code.take(block, out=joined[filled : filled + len(block)], mode="clip")
                filled += len(block)
            done += len(codes)
        return cls(merged.texts, joined)

    @classmethod
    def chained(cls, columns: Sequence["Column"]) -> "Column":
        """One after another, and far quicker than `joined`, since a text may have several codes."""
        texts = np.concatenate([each.texts for each in columns])
        shifts = accumulate((len(each.texts) for each in columns), initial=0)
        kind = np.min_scalar_type(len(texts))
        shifted = [each.codes.astype(kind) + shift for each, shift in zip(columns, shifts, strict=False)]
        return cls(texts, np.concatenate(shifted))

    def compact(self) -> "Column":
        """Without the unused texts. If they are distinct, it is a far quicker `joined` of this alone."""
        used = self.used()
        new_code = np.zeros(len(self.texts), np.min_scalar_type(len(used)))
        if len(used) == len(self.texts) and self.codes.dtype == new_code.dtype:
            return self
        new_code[used] = np.arange(len(used))
        return Column(self.texts[used], looked_up(new_code, self.codes))

    def in_order_met(self) -> list[Any]:
        """The text of each code that is used, from the first entry on."""
        firsts = np.full(len(self.texts), len(self.codes))
        firsts[self.codes[::-1]] = np.arange(len(self.codes))[::-1]
        used = np.flatnonzero(firsts < len(self.codes))
        return self.texts[used[np.argsort(firsts[used])]].tolist()

    def used(self) -> Ints:
        """The codes that some entry has."""
        if len(self.texts) == 1:
            return np.arange(min(1, len(self.codes)))
        is_used = np.zeros(len(self.texts), bool)
        for block in _blocks(self.codes):
            is_used[block.astype(np.intp)] = True
        return np.flatnonzero(is_used)

    def at(self, entries: Any) -> "Column":
        # `take` is twice as quick as indexing, but knows neither slices nor masks.
        is_list = isinstance(entries, np.ndarray) and entries.dtype.kind == "i"
        return Column(self.texts, self.codes.take(entries) if is_list else self.codes[entries])

    def tolist(self) -> list[Any]:
        return self.texts[self.codes].tolist()

    def derived(self, change: Callable[[Any], Any]) -> "Column":
        """With each text changed, which is done once for all the entries that have it."""
        return Column(np.fromiter(map(change, self.texts.tolist()), object, len(self.texts)), self.codes)

    def passes(self, test: Callable[[Any], Any]) -> Bools:
        verdicts = np.fromiter(map(test, self.texts.tolist()), bool, len(self.texts))
        if np.count_nonzero(verdicts) == 1:
            return self.codes == int(verdicts.argmax())
        return looked_up(verdicts, self.codes)

    def inserted(self, places: Ints, text: str) -> "Column":
        """With an entry of this text before each of the places, and no text unused. They must be distinct."""
        texts, codes = self.compact()
        if not len(places):
            return Column(texts, codes)
        if text not in texts:
            texts = np.append(texts, np.array([text], object))
        codes = codes.astype(np.min_scalar_type(len(texts)), copy=False)
        return Column(texts, np.insert(codes, places, np.flatnonzero(texts == text)[0]))

    def frequencies(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        counts = np.bincount(self.codes, minlength=len(self.texts))
        for text, times in zip(self.texts, counts.tolist(), strict=True):
            totals[text] += times
        return {text: times for text, times in totals.items() if text and times}


def distinct(*columns: Column) -> Counter[tuple[str, ...]]:
    """How often each combination of texts occurs in columns of one length."""
    totals: Counter[tuple[str, ...]] = Counter()
    codes, counts = _combinations([each.codes for each in columns])
    found = zip(*(each.texts[own].tolist() for each, own in zip(columns, codes, strict=True)), strict=True)
    for texts, times in zip(found, counts.tolist(), strict=True):
        totals[texts] = totals.get(texts, 0) + times
    return totals


def _combinations(codes: Sequence[Ints]) -> tuple[Sequence[Ints], Ints]:
    """The distinct ones in order, and their counts. NumPy sorts plain numbers quickest by far."""
    shape = [int(each.max(initial=0)) + 1 for each in codes]
    if math.prod(shape) >> 62:
        pairs, paired = np.unique(np.ravel_multi_index(codes[:2], shape[:2]), return_inverse=True)
        (first, *rest), counts = _combinations([paired, *codes[2:]])
        return [*np.unravel_index(pairs[first], shape[:2]), *rest], counts
    keys, counts = np.unique(np.ravel_multi_index(codes, shape), return_counts=True)
    return np.unravel_index(keys, shape), counts


@dataclass(frozen=True, eq=False)
class Lists:
    """A list of entries for each row, such as a sentence's words. Each field is a `Column` or numbers.

    Row r has `size[r]` entries of every field, from `start[r]` on. So some of the rows, in any order, can
    share the fields of them all.
    """

    start: Ints
    size: Ints
    fields: Mapping[str, Any]

    @classmethod
    def of(cls, sizes: Sequence[int] | Ints, **fields: Column | Ints) -> "Lists":
        """The rows' entries stand one after another. The arrays cannot be changed from now on."""
        for field in fields.values():
            (field.codes if isinstance(field, Column) else field).flags.writeable = False
        size = np.asarray(sizes, np.int32)
        return cls(np.cumsum(size) - size, size, fields)

    @classmethod
    def joined(cls, parts: Sequence["Lists"]) -> "Lists":
        """The rows of each in turn, in new arrays that hold nothing of any other row."""
        return cls._in_turn(parts, Column.joined)

    @classmethod
    def chained(cls, parts: Sequence["Lists"]) -> "Lists":
        """The rows of each in turn. See `Column.chained`."""
        return parts[0] if len(parts) == 1 else cls._in_turn(parts, Column.chained)

    @classmethod
    def _in_turn(cls, parts: Sequence["Lists"], join_texts: Callable[[list[Column]], Column]) -> "Lists":
        filled = [part for part in parts if part.size.any()] or parts[:1]
        fields, entries = {}, [part._entries() for part in filled]
        for name, first in parts[0].fields.items():
            join: Any = join_texts if isinstance(first, Column) else np.concatenate
            fields[name] = join(
                [_at(part.fields[name], own) for part, own in zip(filled, entries, strict=True)]
            )
        return cls.of(np.concatenate([part.size for part in parts]), **fields)

    def __getitem__(self, name: str) -> Any:
        """A field of these rows' entries, row by row."""
        return _at(self.fields[name], self._entries())

    def take(self, rows: Any) -> "Lists":
        return Lists(self.start[rows], self.size[rows], self.fields)

    def owners(self) -> Ints:
        """Each entry's row."""
        return np.repeat(np.arange(len(self.size), dtype=np.int32), self.size)

    def where(self, kept: Bools) -> "Lists":
        """The same rows with only some of their entries."""
        if kept.all():
            return self
        chosen: Ints = np.flatnonzero(kept)
        sizes = np.diff(np.searchsorted(chosen, np.cumsum(self.size)), prepend=0)
        entries = self._entries()
        chosen = chosen + entries.start if isinstance(entries, slice) else entries[chosen]
        return Lists.of(sizes, **{name: _at(field, chosen) for name, field in self.fields.items()})

    def split(self, items: Any) -> list[Any]:
        """Cut an item for each entry into the rows' slices."""
        ends = list(accumulate(self.size.tolist()))
        return list(map(items.__getitem__, map(slice, [0, *ends], ends)))

    def tuples(self) -> list[list[tuple[Any, ...]]]:
        """For each field, each row's values."""
        entries = self._entries()
        return [self.split(tuple(_at(field, entries).tolist())) for field in self.fields.values()]

    def _entries(self) -> slice | Ints:
        if self._span is not None:
            return self._span
        return np.repeat(self.start - (np.cumsum(self.size) - self.size), self.size) + np.arange(
            self.size.sum()
        )

    @cached_property
    def _span(self) -> slice | None:
        """Where the entries are, if they stand one after another."""
        if len(self.size) == 1:
            return slice(self.start[0], self.start[0] + self.size[0])
        ends = np.cumsum(self.size)
        shifts = (self.start - (ends - self.size))[self.size > 0]
        if not len(shifts):
            return slice(0, 0)
        return slice(shifts[0], shifts[0] + ends[-1]) if (shifts == shifts[0]).all() else None


class Lazy(Sequence[Item]):
    """A sequence whose item at a position is `make(position)`. Nothing is kept."""

    def __init__(self, length: int, make: Callable[[int], Item]) -> None:
        self._positions, self._make = range(length), make

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, place: Any) -> Any:
        chosen = self._positions[place]
        return list(map(self._make, chosen)) if isinstance(chosen, range) else self._make(chosen)


def looked_up(table: NDArray[Any], codes: Ints) -> NDArray[Any]:
    """`table[codes]`, in a third of the time."""
    found = np.empty(len(codes), table.dtype)
    for block, own in zip(_blocks(codes), _blocks(found), strict=True):
        table.take(block, out=own, mode="clip")
    return found


def _blocks(codes: Ints) -> list[Ints]:
    """NumPy widens codes to eight bytes before it looks them up, which for a whole corpus is too much."""
    return [codes[start : start + _BLOCK] for start in range(0, len(codes), _BLOCK)]


def _at(field: Column | Ints, entries: Any) -> Column | Ints:
    return field.at(entries) if isinstance(field, Column) else field[entries]
