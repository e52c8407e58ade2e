"""How much a few findings tell a network about the rest of a row."""

import numpy as np

from beliefnet.inference.layout import Layout
from beliefnet.inference.rows import Rows
from beliefnet.model.arrays import GAP, Codes, Floats

_TRIALS = 2_000
_CELLS_AT_ONCE = 1 << 22


def what_if_gain(layout: Layout, tables: Floats, codes: Codes, findings: int, seed: int = 0) -> float:
    """The mean of log [P(true state | evidence) / P(true state)] over the cells that were not entered.

    Each trial takes a row and enters `findings` of its cells. The same seed draws the same trials for any
    network of the same columns. It is NaN if no row has a cell to spare. States that the network rules out
    beforehand and impossible findings are not counted.
    """
    rng = np.random.default_rng(seed)
    usable = np.flatnonzero((codes >= 0).sum(axis=0) > findings)
    if not len(usable):
        return float("nan")
    trials = codes.take(np.resize(rng.permutation(usable), _TRIALS), axis=1)
    columns = np.flatnonzero((trials >= 0).any(axis=1))
    _, prior = Rows(layout, np.full((len(codes), 1), GAP, np.int16)).posteriors(tables)

    total, counted = 0.0, 0
    step = max(_CELLS_AT_ONCE // len(prior), 64)
    for first in range(0, _TRIALS, step):
        truth = trials[:, first : first + step]
        trial = np.arange(truth.shape[1])
        lots = rng.random((len(trial), len(columns))).T + (truth[columns] < 0)
        entered = columns[np.argsort(lots, axis=0)[:findings]]
        evidence = np.full(truth.shape, GAP, np.int16)
        evidence[entered, trial] = truth[entered, trial]
        log_loss, posteriors = Rows(layout, evidence).posteriors(tables)
        states = np.asarray(layout.starts)[:-1, None] + np.maximum(truth, 0)
        before, after = prior[states, 0], posteriors[states, trial]
        asked = (truth >= 0) & (evidence < 0) & (before > 0) & np.isfinite(log_loss)
        with np.errstate(divide="ignore"):
            total += float(np.log2(after[asked] / before[asked]).sum())
        counted += int(asked.sum())
    return total / counted if counted else float("nan")
