"""Everything that a way of learning is given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beliefnet.learning.cases import Cases
from beliefnet.learning.constraints import Constraints
from beliefnet.learning.parameters import LIGHT, Estimator, estimator
from beliefnet.learning.scores import Counter, Penalty


@dataclass(frozen=True, eq=False)
class Task:
    """`budget` is in clique cells. With `smoothing` of None, each table chooses its own."""

    cases: Cases
    constraints: Constraints
    penalty: Penalty
    budget: float
    smoothing: float | None
    seed: int

    @cached_property
    def counter(self) -> Counter:
        return Counter(self.cases)

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    @cached_property
    def estimate(self) -> Estimator:
        """For the tables along the way. It leaves no zeros, which EM could never get out of."""
        return estimator(self.cases, LIGHT if self.smoothing == 0 else self.smoothing)
