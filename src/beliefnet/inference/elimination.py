"""Search for an order in which to sum out the nodes, for as long as a better one would repay it."""

import numpy as np

from beliefnet.kernels import ordering
from beliefnet.model.arrays import Floats, Ints

HOPELESS = 1e15  # cells; no machine holds this many, so a search gives up here

_SEARCH_SHARE = 0.15
_CELLS_PER_TRIAL, _CELLS_PER_NODE = 10_000, 700  # a trial takes as long as propagating over this many
_SIZE_SHARES = (0.01, 0.01, 0.3, 0.1, 1.0)


def find_order(
    family_starts: Ints, families: Ints, sizes: Ints, max_trials: int, uses: int = 1
) -> tuple[Ints, float]:
    """An order for the nodes of more than one state, worth `uses` uses, and the cells in its cliques."""
    in_core = sizes > 1
    order = np.empty(np.count_nonzero(in_core), np.int64)
    scratch = np.zeros((2, len(sizes)), np.int64)
    peeled, cells = ordering.peel(family_starts, families, sizes, order, in_core, scratch)
    if peeled == len(order):
        return order, cells
    core = np.flatnonzero(in_core)
    numbers = np.full(len(sizes), -1)
    numbers[core] = np.arange(len(core))
    graph = np.zeros((len(core), (len(core) + 63) // 64), np.uint64)
    ordering.link(family_starts, families, numbers, graph)
    core_order, core_cells = _best_of_trials(graph, sizes[core], max_trials, uses)
    order[peeled:] = core[core_order]
    return order, cells + core_cells


def _best_of_trials(graph: np.ndarray, sizes: Ints, max_trials: int, uses: int = 1) -> tuple[Ints, float]:
    count = len(sizes)
    weightings = (sizes.astype(np.float64), np.ones(count))
    numbers, lists = np.empty((3, count)), np.empty((2, count), np.int64)
    best, least = np.arange(count), np.inf
    trial_cost = _CELLS_PER_TRIAL + _CELLS_PER_NODE * count
    for trial in range(max_trials):
        if trial * trial_cost > _SEARCH_SHARE * uses * least or (trial > 3 and least > HOPELESS):
            break
        order = np.zeros(count, np.int64)
        cells = ordering.eliminate_greedily(
            graph.copy(),
            sizes,
            weightings[trial % 2],
            _handicaps(trial, count),
            _SIZE_SHARES[trial % len(_SIZE_SHARES)],
            min(least, HOPELESS),
            order,
            numbers,
            lists,
        )
        if cells < least:
            best, least = order, cells
    return best, least


def _handicaps(trial: int, count: int) -> Floats:
    """Irregular factors that make trials differ, and are the same in every run. The first two get none."""
    if trial < 2:
        return np.ones(count)
    scattered = np.arange(1, count + 1) ** 2 * (trial * 0.6180339887498949 % 1) % 1
    return 1 + scattered * (0.2, 0.6, 1.5)[trial % 3]
