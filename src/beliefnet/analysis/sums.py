"""Weighted sums of nodes, such as a portfolio or a composite score."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from beliefnet.errors import BeliefnetError
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Network, Node
from beliefnet.model.arrays import Floats

# A sum is "all" or a list of nodes to average, or a weight for each node, or points for each of its states.
Weights = str | Iterable[str] | Mapping[str, float | Mapping[Any, float]]
Sums = Weights | Mapping[str, Weights]

LEVELS = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
_CELLS_SAMPLED = 6_000_000


class Term(NamedTuple):
    """A node adds its state's amount, and `weight` times its distance from the mean of its bin."""

    node: Node
    amounts: Floats
    weight: float


class Sum:
    """A sum under the evidence. `mean` and `std` are exact; quantiles come from `samples`."""

    def __init__(self, post: Posterior, terms: list[Term], seed: int) -> None:
        self.terms, self._posterior, self._seed = terms, post, seed
        self.mean, variance = post.sum_moments({term.node.name: term.amounts for term in terms})
        for node, _, weight in terms:
            if node.variances:
                variance += weight**2 * float(post[node.name].probabilities @ node.variances)
        self.std = math.sqrt(max(variance, 0))

    @cached_property
    def prior(self) -> "Sum":
        """The same sum with no findings."""
        post = self._posterior
        if not post.evidence:
            return self
        return Sum(Posterior(post.network, nodes=[t.node.name for t in self.terms]), self.terms, self._seed)

    @property
    def change(self) -> float:
        return self.mean - self.prior.mean

    @cached_property
    def samples(self) -> Floats:
        net = self._posterior.network
        cases = min(max(_CELLS_SAMPLED // len(net), 2_000), 100_000)
        codes, totals = self._posterior.sample_codes(cases, self._seed), np.zeros(cases)
        random = np.random.default_rng([self._seed, 1])
        for node, amounts, weight in self.terms:
            states = codes[net.index(node.name)]
            totals += amounts[states]
            for state in np.flatnonzero(np.multiply(node.variances or 0, weight)).tolist():
                inside = np.flatnonzero(states == state)
                totals[inside] += weight * _scatter(node, state, len(inside), random)
        return totals

    @property
    def quantiles(self) -> dict[float, float]:
        return dict(
            zip(LEVELS, np.quantile(self.samples, LEVELS, method="inverted_cdf").tolist(), strict=True)
        )

    def quantile(self, level: float) -> float:
        """The value that the sum is at or below with probability `level`."""
        if not 0 <= _number(level, "A quantile's level") <= 1:
            raise BeliefnetError(f"A quantile's level is from 0 to 1, not {level!r}.")
        return float(np.quantile(self.samples, level, method="inverted_cdf"))

    def probability_below(self, value: float) -> float:
        return float(np.mean(self.samples < _number(value, "The value")))

    def __repr__(self) -> str:
        return f"<Sum of {len(self.terms)} nodes: mean {self.mean:.4g}, std {self.std:.4g}>"


def terms_of(net: Network, sums: Sums) -> dict[str, list[Term]]:
    """The terms of each named sum. One given without a name is called 'sum' or 'average'."""
    if not hasattr(sums, "items"):
        return {"average": _terms(net, "average", sums)}
    given: dict[Any, Any] = dict(sums.items())
    if not given or any(_is_term(net, *item) for item in given.items()):
        return {"sum": _terms(net, "sum", given)}
    return {str(name): _terms(net, name, weights) for name, weights in given.items()}


def _is_term(net: Network, key: Any, weight: Any) -> bool:
    """Whether this is a node with its weight or its states' points, and not a named sum."""
    if isinstance(weight, Mapping):
        return key in net and not any(state in net for state in weight)
    return isinstance(weight, Real)


def _terms(net: Network, name: str, weights: Any) -> list[Term]:
    if isinstance(weights, str):
        valued = [node.name for node in net if node.values is not None and not node.hidden]
        if weights == "all" and not valued:
            raise BeliefnetError("There is nothing to average: no node of this network has state values.")
        weights = valued if weights == "all" else [weights]
    if not isinstance(weights, Iterable):
        raise BeliefnetError(
            f"The sum {name!r} needs 'all', a list of nodes or their weights, not {weights!r}."
        )
    if not hasattr(weights, "items"):
        members = dict.fromkeys(net[member].name for member in weights)
        weights = {member: 1 / len(members) for member in members}
    if not (terms := [_term(net[member], weight) for member, weight in weights.items()]):
        raise BeliefnetError(f"The sum {name!r} has no nodes.")
    return terms


def _term(node: Node, weight: Any) -> Term:
    if isinstance(weight, Mapping):
        amounts = np.zeros(len(node.states))
        for state, points in weight.items():
            amounts[node.index(state)] = _number(points, f"What {node.name!r} adds in state {state!r}")
        return Term(node, amounts, 0.0)
    weight = _number(weight, f"The weight of {node.name!r}")
    if node.values is None:
        raise BeliefnetError(
            f"Node {node.name!r} has no state values to weigh. Give points to its states instead: "
            f"{{{node.name!r}: {{{node.states[0]!r}: 1}}}}, or in the shell "
            f"--sum score={node.name}={node.states[0]}:1"
        )
    return Term(node, weight * np.array(node.values), weight)


def _number(given: Any, what: str) -> float:
    if not isinstance(given, Real) or not math.isfinite(given):
        raise BeliefnetError(f"{what} must be a finite number, not {given!r}.")
    return float(given)


def _scatter(node: Node, state: int, size: int, random: np.random.Generator) -> Floats:
    """Distances from a bin's mean, with its variance: even in a closed bin, tailing off in an open one."""
    assert node.values and node.variances
    variance = node.variances[state]
    if node.cuts and state in (0, len(node.cuts)):
        reach = node.values[state] - node.cuts[-1 if state else 0]
        if reach:
            return random.standard_gamma(reach**2 / variance, size) * (variance / reach) - reach
    return random.uniform(-1, 1, size) * math.sqrt(3 * variance)
