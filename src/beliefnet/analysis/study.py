"""A target and its candidate drivers, with the joint distributions that measure them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beliefnet.analysis.effects import Scale, held_effects, scale_of
from beliefnet.analysis.measures import joint_with, ratio
from beliefnet.errors import BeliefnetError
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Network
from beliefnet.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Study:
    """A target and the positions of its `candidates`, which are held against each other if `named`."""

    prior: Posterior
    target: str
    scales: list[Scale]
    candidates: Ints
    named: bool

    @property
    def network(self) -> Network:
        return self.prior.network

    @property
    def scale(self) -> Scale:
        return self.scale_for(self.target)

    def scale_for(self, name: str) -> Scale:
        return self.scales[self.network.index(name)]

    def spread(self, name: str) -> float:
        """The standard deviation of a node's state values."""
        p, values = self.prior[name].probabilities, self.scale_for(name).values
        return float(np.sqrt(p @ (values - p @ values) ** 2))

    @cached_property
    def values(self) -> Floats:
        return np.concatenate([scale.values for scale in self.scales])

    @cached_property
    def joint(self) -> Floats:
        return joint_with(self.prior, self.target)

    @cached_property
    def target_means(self) -> Floats:
        """The target's mean given each state of each node."""
        return ratio(self.scale.values @ self.joint, self.joint.sum(axis=0))

    @cached_property
    def ranked(self) -> Ints:
        """Which candidates get a rank. A hidden factor is no lever, so it does only if it was named."""
        return np.flatnonzero([self.named or not self.network.nodes[i].hidden for i in self.candidates])

    @cached_property
    def with_target(self) -> Ints:
        return np.append(self.candidates, self.network.index(self.target))

    def held(self, joint: Floats) -> Floats:
        """The held effects in the square `joint` of the nodes `with_target`."""
        return held_effects(joint, [self.scales[node].values for node in self.with_target])


def study_of(
    net: Network,
    target: str,
    nodes: Iterable[str] | None,
    exclude: Iterable[str] | None,
    state: str | float | None,
) -> Study:
    prior = Posterior(net)

    def positions(names: Iterable[str]) -> Iterable[int]:
        return map(
            net.index, names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
        )

    aim = net.index(target)
    left_out = {aim, *positions(() if exclude is None else exclude)}
    considered = range(len(net)) if nodes is None else dict.fromkeys(positions(nodes))
    candidates = [position for position in considered if position not in left_out]
    if not candidates:
        raise BeliefnetError(f"Drivers of {target!r} need at least one other node.")
    scales = [scale_of(node, prior.flat[span]) for node, span in zip(net, prior.layout.spans, strict=True)]
    if state is not None:
        scales[aim] = scale_of(net[target], prior[target].probabilities, net[target].index(state))
    return Study(prior, target, scales, np.array(candidates), nodes is not None)
