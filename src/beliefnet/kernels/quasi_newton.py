"""The search direction of limited-memory BFGS."""

from beliefnet.kernels.jit import helper, kernel
from beliefnet.kernels.types import Array


@helper
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for index in range(len(a)):
        total += a[index] * b[index]
    return total


@kernel
def bend(
    direction: Array, curvature: Array, moves: Array, changes: Array, taken: int, scratch: Array
) -> None:
    """Turn the downhill gradient in `direction` into a step, from a diagonal `curvature` and past steps.

    Step s made the move, and changed the gradient by the amount, in row `s % len(moves)` of those arrays.
    """
    oldest = max(0, taken - len(moves))
    for step in range(taken - 1, oldest - 1, -1):
        slot = step % len(moves)
        scratch[0, slot] = _dot(moves[slot], changes[slot])
        scratch[1, slot] = share = _dot(moves[slot], direction) / scratch[0, slot]
        for index in range(len(direction)):
            direction[index] -= share * changes[slot, index]
    for index in range(len(direction)):
        direction[index] /= curvature[index]
    for step in range(oldest, taken):
        slot = step % len(moves)
        share = scratch[1, slot] - _dot(changes[slot], direction) / scratch[0, slot]
        for index in range(len(direction)):
            direction[index] += share * moves[slot, index]
