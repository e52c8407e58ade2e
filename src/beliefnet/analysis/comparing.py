"""Whether the network's answer for a node is what the rows say, given how few they may be."""

import math
from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from beliefnet.inference.marginal import Marginal
from beliefnet.model.arrays import Floats

ENOUGH_ROWS = 30
Z_95 = 1.96
_FALSE_ALARMS = 0.025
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


def compare(pairs: Sequence[tuple[Marginal, Seen]]) -> list[Comparison]:
    """The largest departure first. Chance is ruled out by Benjamini and Hochberg's false discovery rate."""
    lines = sorted(
        starmap(_line, pairs), key=lambda item: (item[0].differs is None, item[1], -item[0].departure)
    )
    chances = [chance for line, chance in lines if line.differs is not None]
    passing = (
        chance for rank, chance in enumerate(chances, 1) if chance <= _FALSE_ALARMS * rank / len(chances)
    )
    limit = max(passing, default=-1.0)
    return [line._replace(differs=line.differs and chance <= limit) for line, chance in lines]


def _line(marginal: Marginal, seen: Seen) -> tuple[Comparison, float]:
    """A comparison that `differs` unless it is slight, and the chance of such a departure if none is real."""
    if marginal.node.values is None:
        at = int(abs(marginal.probabilities - seen.probabilities).round(12).argmax())
        state, tries = marginal.states[at], max(len(marginal.states) - 1, 1)
        prior, network, rows = (
            float(p[at]) for p in (marginal.prior, marginal.probabilities, seen.probabilities)
        )
        spread = math.sqrt(max(network * (1 - network), rows * (1 - rows), 0))
    else:
        state, tries, spread = None, 1, marginal.std or 0
        prior, network, rows = marginal.prior_mean or 0, marginal.mean or 0, seen.mean or 0
    margin = max(
        seen.margin or 0, Z_95 * spread / math.sqrt(seen.effective_rows), 1e-12 * (abs(network) or 1)
    )
    gap = abs(network - rows)
    differs = None if seen.too_few else gap > _SLIGHT * spread
    line = Comparison(
        marginal.name, state, prior, network, rows, margin, gap / margin, differs, seen.effective_rows
    )
    return line, tries * math.erfc(Z_95 * line.departure / math.sqrt(2))
