"""Weighted sums of the rows of a strip: a table so narrow that a sum stays in the processor's registers.

    strip = np.ones((3, STRIP), np.float32)
    sum_rows(total, strip, rows=[2, 0], weights=[0.5, 1], start=0, stop=2)   # total is now all 1.5

It returns the greatest size of any of the sums. The loop is spelt out for LLVM. Numba's own keeps the sum in
memory, and needs rows so long that ten thousand documents no longer fit the cache.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from tkcore.common.jit import Floats, Ints

STRIP = 32
_WITHOUT_SIGN = 0x7FFFFFFF


def _sum_rows_in_python(
    total: Floats, strip: Floats, rows: Ints, weights: Floats, start: int, stop: int
) -> np.float32:
    total[:] = (weights[start:stop, None] * strip[rows[start:stop]]).sum(axis=0, dtype=np.float32)
    return np.abs(total).max()


def _sum_rows_in_llvm(
    typing: Any, total: Any, strip: Any, rows: Any, weights: Any, start: Any, stop: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, strip, rows, weights = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:4], arguments[:4], strict=True)
        )
        start, stop = arguments[4:]
        vector = ir.VectorType(ir.FloatType(), STRIP)
        total, strip = (builder.bitcast(each, vector.as_pointer()) for each in (total, strip))
        running = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, stop, start) as loop:
            row, weight = (builder.load(builder.gep(each, [loop.index])) for each in (rows, weights))
            first_lane = builder.insert_element(vector(None), weight, ir.IntType(32)(0))
            factors = builder.shuffle_vector(
                first_lane, first_lane, ir.VectorType(ir.IntType(32), STRIP)(None)
            )
            scaled = builder.fmul(factors, builder.load(builder.gep(strip, [row]), align=4))
            builder.store(builder.fadd(builder.load(running), scaled), running)
        builder.store(builder.load(running), total, align=4)
        return _greatest_size(builder, builder.load(running))

    assert total.dtype == strip.dtype == weights.dtype == numba.float32
    assert all(each.layout == "C" for each in (total, strip, rows, weights))
    return numba.float32(total, strip, rows, weights, numba.intp, numba.intp), generate


def _greatest_size(builder: Any, floats: Any) -> Any:
    """Without their signs, floats are ordered as their bits are."""
    word = ir.IntType(32)
    words = ir.VectorType(word, STRIP)
    sizes = builder.and_(builder.bitcast(floats, words), words([_WITHOUT_SIGN] * STRIP))
    name = f"llvm.vector.reduce.umax.v{STRIP}i32"
    greatest = cgutils.get_or_insert_function(builder.module, ir.FunctionType(word, [words]), name)
    return builder.bitcast(builder.call(greatest, [sizes]), ir.FloatType())


sum_rows: Any = _sum_rows_in_python if numba.config.DISABLE_JIT else intrinsic(_sum_rows_in_llvm)  # type: ignore[attr-defined]
