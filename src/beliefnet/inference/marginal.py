"""One node's distribution under the evidence."""

import math
from typing import Protocol

import numpy as np

from beliefnet.model import Node
from beliefnet.model.arrays import Floats


class _HasPriors(Protocol):
    def prior_of(self, name: str) -> Floats: ...


class Marginal:
    """`probabilities` in state order, or `marginal[state]` for one. Without values, means are None."""

    # A posterior sets these itself: calling __init__ would take longer than inferring the node.
    __slots__ = ("node", "posterior", "probabilities")
    node: Node
    posterior: _HasPriors
    probabilities: Floats

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def states(self) -> tuple[str, ...]:
        return self.node.states

    @property
    def prior(self) -> Floats:
        return self.posterior.prior_of(self.name)

    @property
    def mean(self) -> float | None:
        return mean_of(self.node, self.probabilities)

    @property
    def std(self) -> float | None:
        """The standard deviation, with the spread inside each bin."""
        return std_of(self.node, self.probabilities)

    @property
    def prior_mean(self) -> float | None:
        return mean_of(self.node, self.prior)

    @property
    def prior_std(self) -> float | None:
        return std_of(self.node, self.prior)

    @property
    def change(self) -> float | None:
        """How far the evidence moved the mean."""
        return mean_of(self.node, self.probabilities - self.prior)

    def __getitem__(self, state: str | float) -> float:
        return float(self.probabilities[self.node.index(state)])

    __iter__ = None  # otherwise Python would iterate by asking for the states 0, 1, ...

    def to_dict(self) -> dict[str, float]:
        return dict(zip(self.states, self.probabilities.tolist(), strict=True))

    def __repr__(self) -> str:
        shares = ", ".join(f"{state!r}: {p:.4g}" for state, p in self.to_dict().items())
        return f"<Marginal of {self.name!r}: {{{shares}}}>"


def mean_of(node: Node, p: Floats) -> float | None:
    return None if node.values is None else float(p @ node.values)


def std_of(node: Node, p: Floats) -> float | None:
    if node.values is None:
        return None
    values = np.array(node.values)
    return math.sqrt(p @ ((values - p @ values) ** 2 + (node.variances or 0)))
