"""The Evidence Analysis Report: whether the findings agree, which do not, and what would explain them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from beliefnet.analysis.measures import NOISE
from beliefnet.display import Displayable
from beliefnet.inference.posterior import Posterior, posterior
from beliefnet.model import Evidence, Network
from beliefnet.model.arrays import Floats

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Displayable):
    """What a scenario's findings say about each other. Each part is worked out when first asked for."""

    posterior: Posterior
    target: str | None = None
    seed: int = 0

    @property
    def network(self) -> Network:
        return self.posterior.network

    @property
    def information_gain(self) -> float:
        """Global Conflict in bits: negative means conflict, positive means consistent."""
        return self.posterior.information_gain

    @property
    def log_loss(self) -> float:
        return self.posterior.log_loss

    @property
    def in_conflict(self) -> bool:
        return self.information_gain < -NOISE

    @cached_property
    def support(self) -> dict[str, float]:
        """For each finding, the Information Gain with it less the Information Gain without it."""
        return self.posterior.support()

    @cached_property
    def expected(self) -> dict[str, Floats]:
        """The distribution that each finding's node would show given all the other findings."""
        return self.posterior.given_others()

    @cached_property
    def hypotheses(self) -> pl.DataFrame:
        """node, state, prior, posterior, bayes_factor and local_consistency for each unobserved state."""
        import polars as pl

        post = self.posterior
        frame = pl.DataFrame(
            {
                "node": [node.name for node in self.network for _ in node.states],
                "state": [state for node in self.network for state in node.states],
                "prior": post.flat_prior,
                "posterior": post.flat,
                "bayes_factor": post.flat_bayes_factors,
                "local_consistency": post.flat_bayes_factors + self.information_gain,
            },
            nan_to_null=True,
        )
        return frame.filter(
            np.repeat([n not in post.evidence for n in self.network.names], post.layout.cards)
        )

    @cached_property
    def findings(self) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(list(self.support.items()), {"node": str, "support": float}, orient="row")


def explain(
    net: Network, evidence: Evidence | None, *, target: str | None = None, seed: int = 0
) -> Explanation:
    """Whether the findings agree, and why."""
    return Explanation(posterior(net, evidence), target, seed)
