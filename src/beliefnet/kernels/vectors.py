"""Multiply-and-add on a few neighbouring cells as single instructions.

The compiler cannot prove that three parts of one array do not overlap, and its checks cost more than a
short run does. These say so directly, and also skip the handling of negative indices.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_FUSE = ("contract", "reassoc")


def _multiply_add(width: int, spread_b: bool, sum_up: bool) -> Any:
    """`memory[target:] += memory[a:] * memory[b:]` for `width` cells; b, or the target, may be one cell."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cells = context.make_array(signature.args[0])(context, builder, arguments[0]).data

        def place(index: Any, count: int) -> Any:
            vector = ir.VectorType(ir.DoubleType(), count)
            return builder.bitcast(builder.gep(cells, [index]), vector.as_pointer())

        def pick(vector: Any, lanes: Any) -> Any:
            chosen = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes))
            return builder.shuffle_vector(vector, vector, chosen)

        b = builder.load(place(arguments[3], 1 if spread_b else width), align=8)
        a = builder.load(place(arguments[2], width), align=8)
        product = builder.fmul(a, pick(b, [0] * width) if spread_b else b, flags=_FUSE)
        count = width
        while sum_up and count > 1:
            count //= 2
            halves = pick(product, range(count)), pick(product, range(count, 2 * count))
            product = builder.fadd(*halves, flags=_FUSE)
        target = place(arguments[1], count)
        builder.store(builder.fadd(builder.load(target, align=8), product, flags=_FUSE), target, align=8)
        return context.get_dummy_value()

    def typed(_context: Any, memory: Any, target: Any, a: Any, b: Any) -> Any:
        return types.void(memory, types.int64, types.int64, types.int64), generate

    return intrinsic(typed)


single = _multiply_add(1, False, False)
aligned_4, aligned_8 = (_multiply_add(width, False, False) for width in (4, 8))
scaled_4, scaled_8 = (_multiply_add(width, True, False) for width in (4, 8))
summed_4, summed_8, summed_32 = (_multiply_add(width, False, True) for width in (4, 8, 32))
