"""How a target's mean follows other nodes, worked out from joint distributions.

The same arithmetic serves the network's joints and those counted in resampled rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beliefnet.analysis.measures import mutual_information, ratio
from beliefnet.inference.layout import Layout
from beliefnet.model import Node
from beliefnet.model.arrays import Floats

_AFFIRMATIVE = {"yes", "y", "true", "1", "present", "positive", "on", "high"}
_RIDGE = _ROUNDING = 1e-12
_PINNED = 1e-7  # a driver with less than this share of its variance left cannot move on its own


class Scale(NamedTuple):
    """A number for each state, or NaN throughout. With a `state`, the mean is that state's probability."""

    values: Floats
    state: str | None = None

    @property
    def exists(self) -> bool:
        return not np.isnan(self.values[0])


class Totals(NamedTuple):
    """For each node; NaN where there is no answer."""

    mutual_information: Floats
    total_effect: Floats
    standardised_effect: Floats


def scale_of(node: Node, prior: Floats, state: int | None = None) -> Scale:
    """The node's values. Without any, two states count as 0 and 1: a 'yes' is 1, or else the rarer state."""
    if state is None and node.values is not None:
        return Scale(np.array(node.values))
    if state is None and len(node.states) == 2:
        state = max(
            (1, 0), key=lambda k: (node.states[k].lower() in _AFFIRMATIVE, -round(float(prior[k]), 9))
        )
    if state is None:
        return Scale(np.full(len(node.states), np.nan))
    return Scale((np.arange(len(node.states)) == state).astype(float), node.states[state])


def totals(joint: Floats, layout: Layout, target: Floats, values: Floats) -> Totals:
    """`joint` has a line for each of the `target`'s values, and a column for each of all nodes' `values`."""
    p = joint.sum(axis=0)
    x = values - layout.totals(p * values)[layout.owners]
    own = np.add.reduceat(joint, layout.starts[:-1], axis=1)
    y = target[:, None] - target @ own
    # What rounding leaves of a constant's variance is no variance.
    x_variance = _variance(layout.totals(p * x**2), layout.totals(p * values**2))
    y_variance = _variance((own * y**2).sum(axis=0), target**2 @ own)
    covariance = layout.totals((joint * y[:, layout.owners]).sum(axis=0) * x)
    covariance[covariance**2 < _ROUNDING**2 * x_variance * y_variance] = 0
    correlation = np.clip(ratio(covariance, np.sqrt(x_variance * y_variance)), -1, 1)
    return Totals(mutual_information(joint, layout), ratio(covariance, x_variance), correlation)


def _variance(centred: Floats, about_zero: Floats) -> Floats:
    return np.where(centred > 1e-28 * about_zero, centred, 0.0)


def held_effects(joint: Floats, scales: Sequence[Floats]) -> Floats:
    """d mean(target) / d mean(driver) for each driver, while the others keep their distributions.

    `joint` is square: every pair of states of the drivers and then the target, whose values are `scales`.
    The slope is the driver's coefficient when the target is regressed on it and on the others' states.
    """
    *drivers, target = scales
    p, states = joint[-len(target) :].sum(axis=0), len(joint) - len(target)
    covariance = joint - np.outer(p, p)
    kept, contrasts, start = [], [], 0
    for values in drivers:  # each is measured from its most probable state
        own = p[start : start + len(values)]
        others = np.flatnonzero((own > 0) & (np.arange(len(own)) != own.argmax()))
        kept.append(start + others)
        contrasts.append((values[others] - values[own.argmax()]) * np.sqrt(own[others]))
        start += len(values)
    features = np.concatenate(kept)
    spread = np.sqrt(p[features])
    among = covariance[np.ix_(features, features)] / np.outer(spread, spread)
    precision = np.linalg.inv(among + _RIDGE * np.eye(len(features)))
    slopes = precision @ (covariance[features, states:] @ target / spread)

    effects, start = np.full(len(drivers), np.nan), 0
    for driver, contrast in enumerate(contrasts):
        block = slice(start, start := start + len(contrast))
        free = np.linalg.solve(precision[block, block], contrast)
        if free @ contrast > _PINNED * (contrast @ contrast):
            effect = free @ slopes[block] / (free @ contrast)
            is_noise = abs(effect) * np.linalg.norm(contrast) < 100 * _ROUNDING * np.ptp(target)
            effects[driver] = 0 if is_noise else effect
    return effects
