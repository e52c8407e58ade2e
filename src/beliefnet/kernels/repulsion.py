"""How the nodes of a drawing push each other away."""

import numpy as np
from numpy.typing import NDArray

from beliefnet.kernels.jit import kernel

Singles = NDArray[np.float32]


@kernel
def repel(x: Singles, y: Singles, push: Singles, span: tuple[int, int]) -> None:
    """Set `push` to the force on each point in `span`: 1/distance from every other point."""
    for point in range(span[0], span[1]):
        across = np.float32(0)
        down = np.float32(0)
        for other in range(x.size):
            dx = x[point] - x[other]
            dy = y[point] - y[other]
            strength = np.float32(1) / (dx * dx + dy * dy + np.float32(100))
            across += dx * strength
            down += dy * strength
        push[0, point] = across
        push[1, point] = down


@kernel
def overlaps(x: Singles, y: Singles, widths: Singles, height: np.float32, push: Singles) -> None:
    """Set `push` to how far each box must move, by the shorter way, to clear the boxes that it overlaps."""
    zero = np.float32(0)
    for box in range(x.size):
        across = zero
        down = zero
        for other in range(x.size):
            dx = x[box] - x[other]
            dy = y[box] - y[other]
            wide = (widths[box] + widths[other]) * np.float32(0.5) - abs(dx)
            tall = height - abs(dy)
            hit = (wide > zero) & (tall > zero) & (other != box)
            across += (wide if dx > zero else -wide) if hit & (wide < tall) else zero
            down += (tall if dy > zero else -tall) if hit & (wide >= tall) else zero
        push[0, box] = across
        push[1, box] = down
