"""What goes into a propagation and what comes out, with an entry for every state of every node."""

import math
from collections.abc import Callable

import numpy as np

from beliefnet.kernels.steps import NEGLIGIBLE
from beliefnet.model.arrays import Floats, Ints

LN2 = math.log(2)
_ALL_DIGITS_FROM = NEGLIGIBLE * 1e16


class Likelihoods:
    """λ for every state of every node. `exact_logs` is given if some are too small for ordinary numbers."""

    __slots__ = ("exact_logs", "values")

    def __init__(self, values: Floats, exact_logs: Floats | None = None) -> None:
        self.values, self.exact_logs = values, exact_logs

    @classmethod
    def neutral(cls, states: int) -> "Likelihoods":
        return cls(np.ones(states), np.zeros(states))

    def copy(self) -> "Likelihoods":
        return Likelihoods(self.values.copy(), self.logs.copy())

    def set_logs(self, states: slice | Ints, logs: Floats | float) -> None:
        """A value too small for a float stays above zero, where it sends a propagation to logarithms."""
        self.exact_logs = self.logs
        self.exact_logs[states] = logs
        self.values[states] = np.exp(np.maximum(logs, -700)) * (logs > -np.inf)

    @property
    def logs(self) -> Floats:
        return safe_log(self.values) if self.exact_logs is None else self.exact_logs


class Beliefs:
    """log₂ P(evidence), and the marginal of every state, which is 0 for nodes that were left out.

    `exact_logs` is given if the very smallest marginals are rough. It works out their logarithms.
    """

    __slots__ = ("exact_logs", "log_probability", "marginals")

    def __init__(
        self, log_probability: float, marginals: Floats, exact_logs: Callable[[], Floats] | None = None
    ) -> None:
        self.log_probability, self.marginals, self.exact_logs = log_probability, marginals, exact_logs

    @property
    def logs(self) -> Floats:
        """Natural logarithms of the marginals, finite for every state that is possible."""
        return self.logs_in(slice(None))

    def logs_in(self, states: slice | Ints) -> Floats:
        marginals = self.marginals[states]
        if self.exact_logs and marginals.min(initial=1) < _ALL_DIGITS_FROM:
            return self.exact_logs()[states]
        return safe_log(marginals)


def safe_log(numbers: Floats) -> Floats:
    """The natural logarithm, which for 0 is -inf without a warning."""
    with np.errstate(divide="ignore"):
        return np.log(numbers)
