"""Information and correlation in small joint distributions, and the sub-networks they need."""

from collections.abc import Iterable

import numpy as np

from beliefnet.model import Network
from beliefnet.model.arrays import Floats

# Bits below this are rounding error.
NOISE = 1e-9


def information_terms(joint: Floats, first: Floats, second: Floats) -> Floats:
    """Each cell's p log p/(first * second), which is 0 where p is."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(joint > 0, joint * (np.log2(joint) - np.log2(first) - np.log2(second)), 0.0)


def entropy(p: Floats) -> float:
    possible = p[p > 0]
    return max(0.0, float(-possible @ np.log2(possible)))


def ancestors_of(net: Network, names: Iterable[str]) -> Network:
    """The named nodes and their ancestors: all that their joint distribution depends on."""
    kept = set(names)
    for position in reversed(net.order):
        if (node := net.nodes[position]).name in kept:
            kept.update(node.parents)
    return net if len(kept) == len(net) else Network(node for node in net if node.name in kept)
