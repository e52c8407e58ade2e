"""What a scenario does to one node of interest, and what to look at next."""

from typing import NamedTuple

import numpy as np

from beliefnet import progress
from beliefnet.analysis.measures import NOISE, as_likelihoods, entropy, joint_with, mutual_information
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Likelihood
from beliefnet.model.arrays import Floats


class Effect(NamedTuple):
    """What one finding does to the target, given the others.

    `shift` is the probability that changes state, and `change` is that of the target's `state`.
    """

    node: str
    shift: float
    state: str
    without: float
    change: float
    mean_change: float | None


class Lead(NamedTuple):
    """Observing `node` would tell `mutual_information` bits about the target, on average.

    That is `share` of the uncertainty that remains.
    """

    node: str
    mutual_information: float
    share: float


def effects(post: Posterior, target: str) -> list[Effect]:
    """What each finding does to the target, the strongest first."""
    marginal, found = post[target], []
    values, state = marginal.node.values, int((marginal.probabilities - marginal.prior).round(12).argmax())
    for name, without in _without_each(post, target).items():
        change = marginal.probabilities - without
        shift = float(np.abs(change).sum()) / 2
        mean = None if values is None else float(change @ np.subtract(values, values[0]))
        found.append(
            Effect(name, shift, marginal.states[state], float(without[state]), float(change[state]), mean)
        )
    reach = float(np.ptp(values or 0)) or 1  # so that rounding breaks no ties, at any scale
    return sorted(found, key=lambda e: (-round(abs(e.mean_change or 0) / reach, 9), -round(e.shift, 9)))


def _without_each(post: Posterior, target: str) -> dict[str, Floats]:
    """The target's distribution with each finding left out in turn, and the other λ unchanged."""
    net, evidence, now = post.network, as_likelihoods(post), post[target].probabilities
    if len(evidence) <= len(now):
        rests = {name: {n: f for n, f in evidence.items() if n != name} for name in evidence}
        return {name: Posterior(net, rest, [target])[target].probabilities for name, rest in rests.items()}

    # Doubling the weight of state t multiplies the probability of any evidence E by 1 + P(t | E), so one
    # pass gives P(t | all but one) for every finding. Observing t would fail where the findings rule it out.
    def supports(answer: Posterior) -> Floats:
        return np.array(list(map(answer.support().__getitem__, evidence)))

    plain, without = supports(post), np.empty((len(evidence), len(now)))
    for state, doubled in enumerate(np.eye(len(now)) + 1):
        progress.report("Weighing the findings", state, len(now))
        tilted = supports(Posterior(net, evidence | {target: Likelihood(doubled)}, [target]))
        without[:, state] = (1 + now[state]) * np.exp2(plain - tilted) - 1
    without[without < 1e-13] = 0
    return dict(zip(evidence, without / without.sum(axis=1, keepdims=True), strict=True))


def leads(post: Posterior, target: str) -> list[Lead]:
    """The nodes that could still be observed, the most informative about the target first."""
    bits = mutual_information(joint_with(post, target), post.layout).tolist()
    left = entropy(post[target].probabilities)
    found = [
        Lead(node.name, told, min(told / left, 1.0) if left > NOISE else 0.0)
        for node, told in zip(post.network, bits, strict=True)
        if not (node.hidden or node.name == target or node.name in post.evidence)
    ]
    return sorted(found, key=lambda lead: -round(lead.mutual_information, 12))
