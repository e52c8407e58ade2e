"""A force-directed drawing: arcs pull, nodes push, and names are kept from overlapping."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from beliefnet.kernels.jit import THREADS, in_parallel
from beliefnet.kernels.repulsion import overlaps, repel
from beliefnet.model.arrays import Floats, Ints

_SPACING = 64.0  # the side of the square that each node gets, on average
_BOX_HEIGHT = 22.0
_CHARGE = 170.0
_ASPECT = 1.5
_STEPS = 240
_MOST_PAIRS = 2.5e9  # over all steps; a huge graph gets fewer of them
_PARALLEL_FROM = 1500
_AIRY_BELOW = 150  # a small graph is seen whole, with room for arrows between its names


def sprung(widths: Floats, arcs: Sequence[tuple[int, int]], widest: float) -> Floats:
    """A row of x and y for each node. A small graph is kept about as narrow as `widest`."""
    ends = np.array(arcs, dtype=np.int64).reshape(-1, 2).T
    points = _settled(_radial(len(widths), arcs), ends)
    points[0] *= max(1.0, widths.mean() / _SPACING)
    gap = 8
    if len(widths) < _AIRY_BELOW:
        points, gap = points * 1.35, 22
        stretch = min(1.3, (0.9 * widest - widths.max()) / (np.ptp(points[0]) + 1))
        points *= [[stretch], [max(1, stretch**-0.5)]]
    return _apart(points, widths + gap, _BOX_HEIGHT + gap).T


def _radial(size: int, arcs: Sequence[tuple[int, int]]) -> Floats:
    """A start without crossings for any forest: each branch of a spanning tree gets a wedge of a disc."""
    neighbours: list[list[int]] = [[] for _ in range(size)]
    for parent, child in arcs:
        neighbours[parent].append(child)
        neighbours[child].append(parent)

    def spanning(roots: Sequence[int]) -> tuple[dict[int, int], list[int]]:
        """Each node's parent, breadth first, and the size of its branch. Roots have the parent `size`."""
        parents: dict[int, int] = {}
        for root in roots:
            if root not in parents:
                parents[root], queue = size, [root]
                for node in queue:
                    fresh = [other for other in neighbours[node] if other not in parents]
                    parents.update(dict.fromkeys(fresh, node))
                    queue += fresh
        branch = [1] * (size + 1)
        for node in reversed(parents):
            branch[parents[node]] += branch[node]
        return parents, branch

    parents, branch = spanning(sorted(range(size), key=lambda node: -len(neighbours[node])))
    whole = list(branch)
    for node, parent in parents.items():
        whole[node] = branch[node] if parent == size else whole[parent]
    # A part's centre is its smallest branch that still holds over half of it.
    central = (node for node in parents if 2 * branch[node] > whole[node])
    parents, branch = spanning(sorted(central, key=lambda node: (-whole[node], branch[node])))

    depth, first, taken = np.zeros(size + 1), np.zeros(size + 1), np.zeros(size + 1)
    for node, parent in parents.items():
        depth[node] = depth[parent] + 1 if parent < size else 0 if 2 * branch[node] > size else 2
        first[node] = first[parent] + taken[parent] + 0.5
        taken[parent] += branch[node]
    angle = 2 * np.pi * (first + np.array(branch) / 2)[:size] / size
    rng = np.random.default_rng(0)
    inside = np.argsort(np.argsort(depth[:size] + rng.random(size)))
    radius = _SPACING * np.sqrt(inside / np.pi)
    if depth.max() > np.sqrt(size):  # too deep for the disc, so wind it up
        angle += 0.5 * radius / _SPACING * depth.max() / size * 2 * np.pi
    return np.array([radius * np.cos(angle), radius * np.sin(angle)])


def _settled(points: Floats, ends: Ints) -> Floats:
    size = points.shape[1]
    degrees = np.bincount(ends.ravel(), minlength=size)
    stiffness = 1 / degrees[ends].min(axis=0)
    shares = degrees[ends[::-1]] / degrees[ends].sum(axis=0)  # the better connected end moves less
    # Against a push of 1/distance, a pull towards the middle spreads nodes evenly at this density.
    gravity = np.pi * _CHARGE / _SPACING**2 * np.array([[2], [2 * _ASPECT]]) / (1 + _ASPECT)
    bounds = np.linspace(0, size, 1 + (THREADS if size >= _PARALLEL_FROM else 1)).astype(int).tolist()
    velocity, push = np.zeros_like(points), np.zeros(points.shape, np.float32)
    for heat in np.geomspace(1, 0.02, _steps(size)):
        x, y = points.astype(np.float32)
        in_parallel(partial(repel, x, y, push), pairwise(bounds))
        ahead = points + velocity
        stretch = ahead[:, ends[1]] - ahead[:, ends[0]]
        pull = stretch * stiffness * (1 - 0.5 * _SPACING / (np.hypot(*stretch) + 1))
        pulls = np.hstack([pull * shares[0], -pull * shares[1]])
        force = _CHARGE * push - gravity * points + [np.bincount(ends.ravel(), axis, size) for axis in pulls]
        velocity = 0.7 * (velocity + heat * force)
        points = points + velocity
    return points


def _apart(points: Floats, widths: Floats, height: float) -> Floats:
    """Nudge nodes until no two names overlap, and spread the whole drawing if that is not enough."""
    push = np.zeros(points.shape, np.float32)
    for step in range(_steps(len(widths))):
        x, y = points.astype(np.float32)
        overlaps(x, y, widths.astype(np.float32), np.float32(height), push)
        if np.abs(push).max() < 1:
            break
        points = (points + 0.7 * push) * (1.005 if step > 20 else 1)
    return points


def _steps(size: int) -> int:
    return min(_STEPS, int(_MOST_PAIRS / size**2))
