"""Tables whose rows hold a number for each of 16 classes, and are added in one vector instruction.

    table = lane_table(3)
    table[2] = 1                          # sixteen ones
    add_scaled(table, 0, table, 2, 0.5)   # row 0 is now sixteen halves

The instruction is spelt out for LLVM, since Numba's loop over so few numbers takes four times as long.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from tkcore.common.jit import Floats

LANES = 16


def lane_table(rows: int) -> Floats:
    """Zeros, placed so that each row fills one line of the processor's cache."""
    room = np.zeros((rows + 1) * LANES, np.float32)
    start = -room.ctypes.data // room.itemsize % LANES
    return room[start : start + rows * LANES].reshape(rows, LANES)


def _add_scaled_in_python(target: Floats, to: int, source: Floats, row: int, factor: float) -> None:
    target[to] += np.float32(factor) * source[row]


def _add_scaled_in_llvm(typing: Any, target: Any, to: Any, source: Any, row: Any, factor: Any) -> Any:
    table = numba.float32[:, ::1]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def address(array: Any, row: Any) -> Any:
            data = context.make_array(table)(context, builder, array).data
            return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])

        target, to, source, row, factor = arguments
        factors = vector(None)
        for lane in range(LANES):
            factors = builder.insert_element(factors, factor, ir.IntType(32)(lane))
        scaled = builder.fmul(factors, builder.load(address(source, row), align=4))
        total = builder.fadd(builder.load(address(target, to), align=4), scaled)
        builder.store(total, address(target, to), align=4)

    return numba.void(table, numba.intp, table, numba.intp, numba.float32), generate


add_scaled: Any = _add_scaled_in_python if numba.config.DISABLE_JIT else intrinsic(_add_scaled_in_llvm)  # type: ignore[attr-defined]
