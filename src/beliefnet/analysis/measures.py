"""Arithmetic on small joint distributions that several analyses share."""

import numpy as np

from beliefnet.inference.layout import Layout
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Finding, Likelihood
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


def ratio(above: Floats, below: Floats) -> Floats:
    """The quotient, which is NaN unless `below` is positive."""
    return above / np.where(below > 0, below, np.nan)


def as_likelihoods(post: Posterior) -> dict[str, Finding]:
    """The evidence as it was resolved, so that adding or removing a finding leaves the other λ unchanged."""
    return {name: Likelihood(weights.tolist()) for name, weights in post.likelihoods.items()}


def joint_with(post: Posterior, name: str) -> Floats:
    """The joint of an unobserved node with every node: a line for each of its states, laid out as `flat`."""
    marginal, evidence = post[name], as_likelihoods(post)
    joint = np.zeros((len(marginal.states), len(post.flat)))
    for state in np.flatnonzero(marginal.probabilities):
        given = Posterior(post.network, evidence | {name: marginal.states[state]})
        joint[state] = marginal.probabilities[state] * given.flat
    return joint


def mutual_information(joint: Floats, layout: Layout) -> Floats:
    """For each node, the information between it and the node on the first axis of a `joint_with`."""
    own = np.add.reduceat(joint, layout.starts[:-1], axis=1)[:, layout.owners]
    return np.maximum(layout.totals(information_terms(joint, own, joint.sum(axis=0)).sum(axis=0)), 0)
