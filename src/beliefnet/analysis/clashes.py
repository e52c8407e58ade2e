"""The costly questions about a conflict: which two findings clash, and how often cases conflict as much."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from beliefnet import progress
from beliefnet.analysis.measures import NOISE
from beliefnet.inference.engine import engine_for
from beliefnet.inference.posterior import Posterior
from beliefnet.inference.rows import Rows
from beliefnet.model import Likelihood, Network
from beliefnet.model.arrays import GAP

# The multiplications to spend on each question. A count, not a time, so that answers repeat.
_WORK = 4e8


class Pair(NamedTuple):
    """Two findings, and their Information Gain with no others."""

    first: str
    second: str
    information_gain: float


class Clashes(NamedTuple):
    """The pairs in conflict, worst first.

    Only pairs that hold one of the `searched` findings were tried. That is all of them if `complete`.
    """

    pairs: list[Pair]
    searched: int
    complete: bool


class Rarity(NamedTuple):
    """Of `cases` drawn from the network, `as_conflicting` have an Information Gain this low or lower."""

    cases: int
    as_conflicting: int

    @property
    def share(self) -> float:
        return self.as_conflicting / self.cases


def clashes(post: Posterior, suspects: Sequence[str]) -> Clashes:
    """One propagation pairs a finding with all the others, so `suspects` come least supported first."""
    if len(suspects) < 2:
        return Clashes([], 0, True)
    net = _ancestors(post.network, suspects)
    layout = engine_for(net).layout
    positions = np.array([net.index(name) for name in suspects])
    weights = np.zeros(layout.starts[-1])
    for name in suspects:
        weights[layout.spans[net.index(name)]] = post.likelihoods[name]
    alone = layout.totals(engine_for(net).prior().marginals * weights)[positions]

    searched = min(len(suspects) - 1, _affordable(net, least=3, most=500))
    pairs = []
    for rank, first in enumerate(suspects[:searched]):
        progress.report("Trying pairs of findings", rank, searched)
        given = Posterior(net, {first: Likelihood(post.likelihoods[first])}).flat
        with np.errstate(divide="ignore", invalid="ignore"):
            gains = np.log2(layout.totals(given * weights)[positions] / alone)
        gains[: rank + 1] = 0
        pairs += [
            Pair(first, suspects[other], float(gains[other]))
            for other in np.flatnonzero(gains < -NOISE).tolist()
        ]
    return Clashes(
        sorted(pairs, key=lambda pair: pair.information_gain), searched, searched == len(suspects) - 1
    )


def rarity(post: Posterior, seed: int) -> Rarity | None:
    """Sample cases and observe the same nodes in each. None unless there are several findings, all hard."""
    if len(post.evidence) < 2 or any(np.count_nonzero(weights) > 1 for weights in post.likelihoods.values()):
        return None
    progress.report("Sampling cases")
    net = _ancestors(post.network, post.evidence)
    engine = engine_for(net)
    observed = np.array([net.index(name) for name in post.evidence])
    cases = _affordable(net, least=200, most=10_000)
    patterns, counts = np.unique(
        Posterior(net, nodes=()).sample_codes(cases, seed)[observed], axis=1, return_counts=True
    )
    codes = np.full((len(net), len(counts)), GAP, np.int16)
    codes[observed] = patterns
    straw = -np.log2(engine.prior().marginals[engine.layout.starts[observed, None] + patterns]).sum(axis=0)
    gains = straw - Rows(engine.layout, codes).log_loss(engine.tables)
    return Rarity(cases, int(counts[gains <= post.information_gain + NOISE].sum()))


def _ancestors(net: Network, names: Iterable[str]) -> Network:
    """The named nodes and their ancestors: all that their joint distribution depends on."""
    layout = engine_for(net).layout
    kept = layout.with_ancestors(layout.flags([net.index(name) for name in names]))
    return net if kept.all() else Network(compress(net, kept))


def _affordable(net: Network, least: int, most: int) -> int:
    """How many propagations to spend."""
    return int(np.clip(_WORK / max(engine_for(net).whole.cost.terms, 1), least, most))
