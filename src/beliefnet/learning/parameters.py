"""Tables of probabilities for a given structure, by counting, or by EM where cells are unseen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beliefnet import progress
from beliefnet.inference.layout import Layout
from beliefnet.inference.plan import cost
from beliefnet.inference.rows import Rows
from beliefnet.learning.cases import Cases, Structure, Tables
from beliefnet.model.arrays import GAP, Floats

LIGHT = 1.0  # the default smoothing, in rows
_TRACE = 1e-200  # keeps a node with no counts at all from dividing by zero
_FINAL_TERMS = 5e9
_MERGED_CELLS = 20_000_000

Estimator = Callable[[Structure, Tables], Tables]  # from counts to probabilities


@dataclass(frozen=True, eq=False)
class Model:
    """A network without names, and the `counts` that its `tables` were estimated from."""

    parents: Structure
    counts: Tables
    tables: Tables

    @classmethod
    def estimated(cls, parents: Structure, counts: Tables, estimate: Estimator) -> "Model":
        return cls(parents, counts, estimate(parents, counts))

    @classmethod
    def counted(cls, cases: Cases, parents: Structure, estimate: Estimator) -> "Model":
        """Each table from the rows that show its whole family."""
        counts = [cases.count((*family, node)) for node, family in enumerate(parents)]
        return cls.estimated(parents, counts, estimate)

    @cached_property
    def layout(self) -> Layout:
        return Layout([table.shape[-1] for table in self.tables], self.parents)

    @cached_property
    def flat(self) -> Floats:
        return np.concatenate([table.ravel() for table in self.tables])

    def widen(self, cases: Cases) -> Cases:
        """The cases with a line of gaps for each hidden node. Those come last."""
        hidden = self.layout.cards[cases.nodes :]
        return cases.joined(np.full((len(hidden), cases.rows), GAP), hidden) if len(hidden) else cases

    def log_loss(self, cases: Cases) -> Floats:
        return Rows(self.layout, self.widen(cases).codes).log_loss(self.flat)


def smoothed(counts: Floats, smoothing: float) -> Floats:
    """Each line of the table gains `smoothing` rows, spread like the node's own frequencies."""
    own = counts.reshape(-1, counts.shape[-1]).sum(axis=0) + (smoothing or _TRACE) / counts.shape[-1]
    strength = smoothing or ~counts.any(axis=-1, keepdims=True)
    table = counts + own * (strength / own.sum())
    return np.asarray(table / table.sum(axis=-1, keepdims=True))


def estimator(cases: Cases, smoothing: float | None) -> Estimator:
    """With `smoothing` of None, each table chooses its own."""
    if smoothing is None:
        from beliefnet.learning.shrinkage import Shrinkage  # SciPy is slow to import

        return Shrinkage(cases.ordered)
    return lambda parents, counts: [smoothed(table, smoothing) for table in counts]


def converge(cases: Cases, model: Model, estimate: Estimator) -> Model:
    """The final tables for a model of these cases. On a large problem, EM stops at a fixed amount of work."""
    if not cases.has_gaps.any():
        return Model.estimated(model.parents, model.counts, estimate)
    rounds = int(np.clip(_FINAL_TERMS / ((cases.rows + 1000) * cost(model.layout).terms), 10, 1000))
    # With a hidden node EM crawls along ridges where no answer changes.
    return maximise(cases, model, estimate, rounds, 1e-6 if cases.codes.max(axis=1).min() < 0 else 1e-11)


def maximise(cases: Cases, model: Model, estimate: Estimator, rounds: int, tolerance: float = 0) -> Model:
    """EM from `model`, until a round changes the log-loss by less than the share `tolerance` of it."""
    if len(model.parents) == cases.nodes and not cases.has_gaps.any():
        return Model.counted(cases, model.parents, estimate)
    cases = model.widen(cases.merged if cases.codes.size <= _MERGED_CELLS else cases)
    rows, starts = Rows(model.layout, cases.codes), model.layout.table_starts
    before = np.inf
    for _ in range(rounds):
        progress.report("Fitting the tables")
        losses, flat = rows.expected_counts(model.flat, cases.weights)
        counts = [flat[starts[i] : starts[i + 1]].reshape(old.shape) for i, old in enumerate(model.tables)]
        model = Model.estimated(model.parents, counts, estimate)
        loss = float((losses * cases.weights).sum())
        if abs(before - loss) <= tolerance * loss:
            break
        before = loss
    return model
