"""Solve held findings together.

The distribution nearest in KL that meets them all tilts each held node by exp(θ · feature), at the θ that
minimises log Z(θ) - θ · target. That is convex, and one propagation gives its gradient.
"""

import math
from typing import NamedTuple

import numpy as np

from beliefnet.inference.beliefs import LN2, Likelihoods
from beliefnet.inference.engine import Engine
from beliefnet.inference.layout import running_starts
from beliefnet.kernels.quasi_newton import bend
from beliefnet.model.arrays import Floats

_AIM, _ACCEPT = 1e-11, 1e-9
_REMEMBERED_STEPS = 200
_PATIENCE = 60  # steps without a new smallest error


class Hold(NamedTuple):
    """A node that must show the distribution `q`, or at which the mean of `gaps` must be 0."""

    node: int
    q: Floats | None = None
    gaps: Floats | None = None


class _Point(NamedTuple):
    theta: Floats
    value: float
    gradient: Floats
    marginals: Floats
    log_shares: Floats


def meet(engine: Engine, likelihoods: Likelihoods, holds: list[Hold]) -> bool:
    """Tilt the held nodes' likelihoods, in place, until every hold is met. Returns whether that can be."""
    problem = _Problem(engine, likelihoods, holds)
    point = best = problem.at(np.zeros(len(problem.targets)))
    if point.value == -np.inf or not (problem.curvature(point) > 0).all():
        return False
    moves, changes = np.empty((2, _REMEMBERED_STEPS, len(point.theta)))
    scratch, taken, waited = np.empty((2, _REMEMBERED_STEPS)), 0, 0.0
    least = problem.error(point)
    while least > _AIM and waited < (_PATIENCE if least > _ACCEPT else 8):
        direction = -point.gradient
        bend(direction, problem.curvature(point), moves, changes, taken, scratch)
        following = _search_line(problem, point, direction)
        if following is None:
            if not taken:
                break
            taken, waited = 0, waited + 1
            continue
        if following.value < problem.lowest_value:
            return False
        slot = taken % _REMEMBERED_STEPS
        moves[slot], changes[slot] = following.theta - point.theta, following.gradient - point.gradient
        descending = point.value - following.value > 1e-9
        point, taken, waited = following, taken + 1, waited + (0.02 if descending else 1)
        if (error := problem.error(point)) < least:
            best, least, waited = point, error, 0 if error < 0.99 * least else waited
    problem.apply(best.theta)
    return bool(np.abs(best.gradient).max() <= _ACCEPT)


def _search_line(problem: "_Problem", start: _Point, direction: Floats) -> _Point | None:
    """A point where the slope has eased. Slopes stay exact after the values differ only by rounding."""
    slope = float(start.gradient @ direction)
    low, low_slope, high, high_slope, length = 0.0, slope, math.inf, 0.0, 1.0
    for _ in range(60 if slope < 0 else 0):
        point = problem.at(start.theta + length * direction)
        here = float(point.gradient @ direction)
        is_lower = point.value <= start.value + 1e-11 * (1 + abs(start.value))
        if point.value < problem.lowest_value or (is_lower and abs(here) <= -0.9 * slope):
            return point
        if here < 0:
            low, low_slope = length, here
        else:
            high, high_slope = length, here
        share = min(max(low_slope / (low_slope - high_slope), 0.1), 0.9)
        length = 4 * length if high == math.inf else low + (high - low) * share
    return None


class _Problem:
    """A mean has one parameter, and a distribution one for each state. An entry is a state of a held node."""

    def __init__(self, engine: Engine, likelihoods: Likelihoods, holds: list[Hold]) -> None:
        layout, nodes = engine.layout, np.array([hold.node for hold in holds])
        cards, is_mean = layout.cards[nodes], np.array([hold.q is None for hold in holds])
        self._starts = running_starts(cards)[:-1]
        self._hold_of = np.repeat(np.arange(len(holds)), cards)
        self._states = layout.states_of(nodes)
        given = np.concatenate([hold.gaps if hold.q is None else hold.q for hold in holds])
        of_mean = is_mean[self._hold_of]
        sizes = np.where(is_mean, np.maximum.reduceat(np.abs(given), self._starts), 1)
        self._features = np.where(of_mean, given / sizes[self._hold_of], given > 0)
        opens = ~of_mean
        opens[self._starts] = True
        self._firsts, self._parameter_of = np.flatnonzero(opens), opens.cumsum() - 1
        self.targets = np.where(of_mean, 0, given)[self._firsts]
        self._shares = np.flatnonzero(self.targets)
        self._share_states = self._states[self._firsts[self._shares]]
        # An error counts in the mean's own units too, as far as the digits of a float allow.
        self._units = np.clip(sizes, 1, 1e3)[self._hold_of[self._firsts]]

        self._likelihoods, self._base = likelihoods, likelihoods.logs[self._states]
        self._program = engine.prepare(likelihoods, layout.flags(nodes), total=False, varying=True)
        # No distribution that meets the holds can be less probable than the least probable case.
        logs = likelihoods.logs
        least = np.minimum.reduceat(np.where(logs > -np.inf, logs, 0), layout.starts[:-1]).sum()
        self.lowest_value = float(least + engine.least_log_probability) - 1

    def apply(self, theta: Floats) -> float:
        """Set the likelihoods for `theta`; return the log of what scaling them to 1 took out."""
        logs = self._base + theta[self._parameter_of] * self._features
        tops = np.maximum.reduceat(logs, self._starts)
        self._likelihoods.set_logs(self._states, logs - tops[self._hold_of])
        return float(tops.sum())

    def at(self, theta: Floats) -> _Point:
        value = self.apply(theta) - float(theta @ self.targets)
        beliefs = self._program.beliefs(self._likelihoods)
        marginals = beliefs.marginals[self._states]
        gradient = np.add.reduceat(marginals * self._features, self._firsts) - self.targets
        return _Point(
            theta,
            value + beliefs.log_probability * LN2,
            gradient,
            marginals,
            beliefs.logs_in(self._share_states),
        )

    def error(self, point: _Point) -> float:
        return float(np.abs(point.gradient * self._units).max())

    def curvature(self, point: _Point) -> Floats:
        """What each parameter alone would see; for a state's share, such that one step alone is exact.

        It is 0 for a state that must have a share but cannot occur.
        """
        variances = np.add.reduceat(point.marginals * self._features**2, self._firsts) - point.gradient**2
        curvature: Floats = np.maximum(variances, np.abs(point.gradient) / 4 + 1e-14)
        if len(shares := self._shares):
            targets = self.targets[shares]
            ratios = point.log_shares - np.log(targets)
            far = np.abs(ratios) > 1e-3
            curvature[shares] = np.where(far, point.gradient[shares] / np.where(far, ratios, 1), targets)
        return curvature
