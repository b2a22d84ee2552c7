"""Check trees read from a study before compiled code, which trusts its input, sees them."""

from collections.abc import Sequence

import numpy as np

from tkcore.common.errors import InputError
from tkcore.trees.tree import Tree

_LABEL, _OPEN, _CLOSE, _SPACE, _END, _FORBIDDEN = range(6)
_KIND_OF_BYTE = bytearray([_LABEL]) * 256
for _characters, _kind in {
    b"(": _OPEN,
    b")": _CLOSE,
    b" ": _SPACE,
    b"\n": _END,
    b"\t\r\f\v": _FORBIDDEN,
}.items():
    for _byte in _characters:
        _KIND_OF_BYTE[_byte] = _kind
_MAY_FOLLOW = {
    _LABEL: (_LABEL, _SPACE, _CLOSE),
    _OPEN: (_LABEL,),
    _CLOSE: (_CLOSE, _SPACE, _END),
    _SPACE: (_LABEL, _OPEN, _CLOSE),
    _END: (_OPEN,),
}
_ALLOWED_PAIRS = bytes(first << 3 | second for first, seconds in _MAY_FOLLOW.items() for second in seconds)
_TREES_AT_ONCE = 10_000


def checked_trees(lines: Sequence[str]) -> list[Tree]:
    """Trees from lines that are as `str(tree)` writes them.

    Whole blocks are checked as arrays, since parsing each line would be most of the time to reopen.
    """
    for start in range(0, len(lines), _TREES_AT_ONCE):
        if not _well_formed(lines[start : start + _TREES_AT_ONCE]):
            raise InputError("one of its trees is not well formed")
    return [Tree.trusted(line) for line in lines]


def _well_formed(lines: Sequence[str]) -> bool:
    text = "\n".join(["", *lines, ""]).encode(errors="surrogatepass")
    kinds = np.frombuffer(text.translate(_KIND_OF_BYTE), np.uint8)
    pairs = kinds[:-1] << 3 | kinds[1:]
    if pairs.tobytes().translate(None, _ALLOWED_PAIRS):
        return False
    marks = np.frombuffer(kinds.tobytes().translate(None, bytes([_LABEL, _SPACE])), np.uint8)
    depths = np.cumsum((marks == _OPEN).astype(np.int8) - (marks == _CLOSE), dtype=np.int32)
    ends = marks == _END
    # The depth is zero at each line's last bracket and at its end, and nowhere else.
    outside = ends | np.append(ends[1:], False)
    return int(ends.sum()) == len(lines) + 1 and np.array_equal(depths == 0, outside)
