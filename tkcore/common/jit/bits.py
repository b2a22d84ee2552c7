"""Sets of positions as the bits of 64-bit words, for compiled code.

    words = no_bits(100)
    set_bit(words, 70)            # words is now [0, 0b1000000]
    lowest_bit(words[1])          # 6

Numba turns a sum of a signed and an unsigned number into a float, so the constants here are unsigned.
"""

from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from tkcore.common.jit import compiled_step

Words = NDArray[np.uint64]
ZERO, ONE, TOP = np.uint64(0), np.uint64(1), np.uint64(63)


def no_bits(count: int) -> Words:
    return np.zeros(count // 64 + 1, np.uint64)


@compiled_step
def set_bit(words: Words, position: int) -> None:
    words[position >> 6] |= ONE << np.uint64(position & 63)


def _lowest_bit_in_python(word: np.uint64) -> int:
    return (int(word) & -int(word)).bit_length() - 1


def _lowest_bit_in_llvm(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return numba.int64(numba.uint64), generate


lowest_bit: Any = _lowest_bit_in_python if numba.config.DISABLE_JIT else intrinsic(_lowest_bit_in_llvm)  # type: ignore[attr-defined]
