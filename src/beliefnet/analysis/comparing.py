"""Whether the network's answer for a node is what the rows say, given how few they may be."""

import math
from statistics import NormalDist
from typing import NamedTuple

from beliefnet.inference.marginal import Marginal
from beliefnet.model.arrays import Floats

ENOUGH_ROWS = 30
Z_95 = 1.96
_SLIGHT = 0.05  # standard deviations; with enough rows, even a difference that no one minds is significant


class Seen(NamedTuple):
    """A node in the weighted rows. `margin` is half the width of a 95% interval for its mean."""

    probabilities: Floats
    mean: float | None
    std: float | None
    margin: float | None
    effective_rows: float

    @property
    def too_few(self) -> bool:
        return self.effective_rows < ENOUGH_ROWS


class Comparison(NamedTuple):
    """A node's mean or, without values, the probability of the `state` on which the two differ most.

    `departure` is the difference in margins. It `differs` if that is neither slight nor to be expected by
    chance among all the nodes compared; with too few rows that is left empty.
    """

    node: str
    state: str | None
    prior: float
    network: float
    rows: float
    margin: float
    departure: float
    differs: bool | None
    effective_rows: float


def compare(marginal: Marginal, seen: Seen, figures: int) -> Comparison:
    """`figures` is how many are being compared in all."""
    if marginal.node.values is None:
        at = int(abs(marginal.probabilities - seen.probabilities).round(12).argmax())
        state = marginal.states[at]
        prior, network, rows = (
            float(p[at]) for p in (marginal.prior, marginal.probabilities, seen.probabilities)
        )
        spread = math.sqrt(max(network * (1 - network), rows * (1 - rows), 0))
    else:
        state, spread = None, marginal.std or 0
        prior, network, rows = marginal.prior_mean or 0, marginal.mean or 0, seen.mean or 0
    margin = max(
        seen.margin or 0, Z_95 * spread / math.sqrt(seen.effective_rows), 1e-12 * (abs(network) or 1)
    )
    gap = abs(network - rows)
    differs = gap > _SLIGHT * spread and Z_95 * gap / margin > -NormalDist().inv_cdf(0.01 / figures)
    judged = None if seen.too_few else differs
    return Comparison(
        marginal.name, state, prior, network, rows, margin, gap / margin, judged, seen.effective_rows
    )
