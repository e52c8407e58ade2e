"""Exact k-means on a line, by dynamic programming over sorted points."""

import numpy as np

from beliefnet.kernels.jit import kernel
from beliefnet.kernels.types import Array


def cluster_starts(mass: Array, moment: Array, clusters: int) -> list[int]:
    """Where each cluster but the first begins, in the split with the least sum of squares.

    `mass` and `moment` are running sums, from zero, of the sorted points' weights and weighted positions.
    """
    end = len(mass) - 1
    starts = np.zeros((clusters, end + 1), np.int32)
    _fill(mass, moment, starts, np.zeros((2, end + 1)))
    found = []
    for layer in range(clusters - 1, 0, -1):
        end = int(starts[layer, end])
        found.append(end)
    return found[::-1]


@kernel
def _fill(mass: Array, moment: Array, starts: Array, gains: Array) -> None:
    """starts[k, n] is where the last of k + 1 clusters begins, in the best split of the first n points.

    The least sum of squares is the greatest sum of moment² / mass. The best start never falls as n rises,
    so each n is searched only between the answers for two neighbours, at ever smaller strides.
    """
    layers, points = starts.shape[0], len(mass) - 1
    for end in range(1, points + 1):
        gains[0, end] = moment[end] * moment[end] / mass[end]
    for layer in range(1, layers):
        before, now = gains[(layer - 1) % 2], gains[layer % 2]
        stride = 1
        while 2 * stride <= points - layer + 1:
            stride *= 2
        while stride:
            for end in range(layer + stride, points + 1, 2 * stride):
                first = starts[layer, end - stride] if end - stride > layer else layer
                last = min(starts[layer, end + stride], end - 1) if end + stride <= points else end - 1
                best, best_start = -1.0, first
                for start in range(first, last + 1):
                    total = moment[end] - moment[start]
                    gain = before[start] + total * total / (mass[end] - mass[start])
                    if gain > best:
                        best, best_start = gain, start
                now[end], starts[layer, end] = best, best_start
            stride //= 2
