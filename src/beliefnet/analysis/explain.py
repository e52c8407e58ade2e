"""The Evidence Analysis Report: whether the findings agree, which do not, and what would explain them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from beliefnet.analysis.clashes import Clashes, Pair, Rarity, clashes, rarity
from beliefnet.analysis.frames import frame_of
from beliefnet.analysis.measures import NOISE, as_likelihoods
from beliefnet.analysis.options import require_whole
from beliefnet.analysis.target import Effect, Lead, effects, leads
from beliefnet.display import Displayable
from beliefnet.errors import EvidenceError
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Evidence, Network
from beliefnet.model.arrays import Flags, Floats

if TYPE_CHECKING:
    import polars as pl


class Hypothesis(NamedTuple):
    node: str
    state: str
    prior: float
    posterior: float
    bayes_factor: float
    local_consistency: float


class Check(NamedTuple):
    """One finding against the rest.

    `probability` is the finding's on its own. The `expected_` fields describe its node given the others.
    """

    node: str
    support: float
    probability: float
    probability_given_others: float
    expected_state: str
    expected_probability: float
    expected_mean: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Displayable):
    """What a scenario's findings say about each other. Each part is worked out when first asked for.

    The frames are made from lists of named tuples, so that a verdict can be had without importing polars.
    """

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

    def without(self, name: str, nodes: Iterable[str] | None = None) -> Posterior:
        """The query with this finding retracted.

        Means and probabilities among the rest are solved afresh, whereas `support`, `expected` and `effects`
        keep their λ. They keep it here too if the rest cannot be met by themselves.
        """
        if self.network[name].name not in self.posterior.evidence:
            raise EvidenceError(f"There is no finding on {name!r} to retract.")

        def rest(evidence: Evidence) -> Posterior:
            return Posterior(self.network, {n: f for n, f in evidence.items() if n != name}, nodes)

        try:
            return rest(self.posterior.evidence)
        except EvidenceError:
            return rest(as_likelihoods(self.posterior))

    @cached_property
    def checks(self) -> list[Check]:
        """Each finding against the rest, the least supported first."""
        checks = []
        for name, weights in self.posterior.likelihoods.items():
            marginal, expected = self.posterior[name], self.expected[name]
            alone, given_others = float(marginal.prior @ weights), float(expected @ weights)
            state, chance = marginal.states[expected.argmax()], float(expected.max())
            mean = None if marginal.node.values is None else float(expected @ marginal.node.values)
            checks.append(Check(name, self.support[name], alone, given_others, state, chance, mean))
        return sorted(checks, key=lambda check: round(check.support, 9))

    @cached_property
    def resolving(self) -> list[Hypothesis]:
        """The unobserved states under which a conflict would vanish.

        The best explanation is both probable and strong, so they go by posterior times Local Consistency.
        """
        if not self.in_conflict:
            return []
        post, layout, found = self.posterior, self.posterior.layout, []
        factors = post.flat_bayes_factors
        figures = np.column_stack([post.flat_prior, post.flat, factors, factors + self.information_gain])
        for cell in np.flatnonzero(self._unobserved & (figures[:, -1] > NOISE)):
            node = self.network.nodes[owner := layout.owners[cell]]
            state = node.states[cell - layout.starts[owner]]
            found.append(Hypothesis(node.name, state, *figures[cell].tolist()))
        return sorted(found, key=lambda hypothesis: -hypothesis.posterior * hypothesis.local_consistency)

    @cached_property
    def clashes(self) -> Clashes:
        return clashes(self.posterior, [check.node for check in self.checks])

    @cached_property
    def rarity(self) -> Rarity | None:
        """How often sampled cases conflict this much. None without a conflict among hard findings."""
        return rarity(self.posterior, self.seed) if self.in_conflict else None

    @cached_property
    def effects(self) -> list[Effect]:
        """What each finding does to the target, the strongest first. Empty without a target."""
        return [] if self.target is None else effects(self.posterior, self.target)

    @cached_property
    def findings(self) -> pl.DataFrame:
        """The `checks`, in the order of the evidence."""
        by_name = {check.node: check for check in self.checks}
        return frame_of(Check, map(by_name.__getitem__, self.posterior.evidence))

    @cached_property
    def hypotheses(self) -> pl.DataFrame:
        """node, state, prior, posterior, bayes_factor and local_consistency for each unobserved state."""
        import polars as pl

        post = self.posterior
        columns = (
            [node.name for node in self.network for _ in node.states],
            [state for node in self.network for state in node.states],
            post.flat_prior,
            post.flat,
            post.flat_bayes_factors,
            post.flat_bayes_factors + self.information_gain,
        )
        frame = pl.DataFrame(dict(zip(Hypothesis._fields, columns, strict=True)), nan_to_null=True)
        return frame.filter(self._unobserved)

    @cached_property
    def resolutions(self) -> pl.DataFrame:
        """The `hypotheses` that would resolve a conflict, the best first."""
        return frame_of(Hypothesis, self.resolving)

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """first, second and information_gain of the pairs of findings that clash, worst first."""
        return frame_of(Pair, self.clashes.pairs)

    @cached_property
    def target_effects(self) -> pl.DataFrame:
        """The `effects`."""
        return frame_of(Effect, self.effects)

    @cached_property
    def leads(self) -> list[Lead]:
        """The nodes that could still be observed, the most informative about the target first."""
        return [] if self.target is None else leads(self.posterior, self.target)

    @cached_property
    def next_to_observe(self) -> pl.DataFrame:
        """node, mutual_information and share of the target's remaining uncertainty, best first."""
        return frame_of(Lead, self.leads)

    @property
    def _unobserved(self) -> Flags:
        layout = self.posterior.layout
        return ~layout.flags(list(map(self.network.index, self.posterior.evidence)))[layout.owners]

    def __repr__(self) -> str:
        gain = self.information_gain
        return f"<Explanation of {len(self.posterior.evidence)} findings: Information Gain {gain:+.3g} bits>"


def explain(net: Network, evidence: Evidence, *, target: str | None = None, seed: int = 0) -> Explanation:
    """Whether the findings agree, which do not, and what would explain them.

    With a `target` node, also how far each finding moves it and which node to observe next.
    """
    require_whole("seed", seed, 0)
    post = Posterior(net, evidence)
    if target is not None and net[target].name in post.evidence:
        raise EvidenceError(f"The target {target!r} has a finding of its own. Leave it out, or pick another.")
    return Explanation(post, target, seed)
