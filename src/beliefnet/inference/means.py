"""From a target mean to a distribution over a node's states."""

import math

import numpy as np
from numpy.typing import ArrayLike

from beliefnet.errors import EvidenceError
from beliefnet.inference.beliefs import safe_log
from beliefnet.model.arrays import Floats
from beliefnet.model.findings import Method

_SAME = 1e-12  # two means this close, as a share of the values' size, are one


def reachable(p: ArrayLike, values: ArrayLike) -> tuple[float, float]:
    """The lowest and highest mean that a finding can give a node that shows `p`."""
    possible = np.asarray(values, np.float64)[np.asarray(p) > 0]
    return float(possible.min()), float(possible.max())


def distribution_with_mean(p: ArrayLike, values: ArrayLike, m: float, method: Method = "minxent") -> Floats:
    """The distribution with mean `m` that `method` makes of `p`."""
    log_p = safe_log(np.asarray(p, np.float64))
    return np.exp(log_distribution_with_mean(log_p, np.asarray(values, np.float64), m, method, "this node"))


def snapped(values: Floats, m: float, node: str) -> float:
    """`m`, or the value that it only misses by rounding. Refuses a mean outside these values."""
    listed: list[float] = values.tolist()
    low, high, nearest = min(listed), max(listed), min(listed, key=lambda value: abs(value - m))
    if abs(nearest - m) <= _SAME * max(high, -low):
        return nearest
    if not low < m < high:
        digits = 6 if f"{m:.6g}" != f"{nearest:.6g}" else 17
        raise EvidenceError(
            f"The mean of {node} cannot be {m:.{digits}g}: "
            f"it can reach from {low:.{digits}g} to {high:.{digits}g}."
        )
    return m


def log_distribution_with_mean(log_p: Floats, values: Floats, m: float, method: Method, node: str) -> Floats:
    """Works on logarithms, and only among the states that are still possible."""
    possible = log_p > -np.inf
    log_q = np.full(len(log_p), -np.inf)
    log_p, values = log_p[possible], values[possible]
    m = snapped(values, m, node)
    if method == "minxent" and values.min() < m < values.max():
        log_q[possible] = _tilted(log_p, (values - m) / (values.max() - values.min()))
        return log_q
    levels, level_of = np.unique(values, return_inverse=True)
    log_levels = np.full(len(levels), -np.inf)
    np.logaddexp.at(log_levels, level_of, log_p)
    if method == "shift" and levels[0] < m < levels[-1]:
        masses = np.exp(log_levels)
        shares = _split(levels, levels + _shift_to(levels, masses, m), masses)
    else:
        shares = _split(levels, np.array([m]), np.ones(1))
    # States of equal value share their level's mass as they did before.
    log_q[possible] = (safe_log(shares) - log_levels)[level_of] + log_p
    return log_q


def _split(levels: Floats, points: Floats, masses: Floats) -> Floats:
    """Share each point's mass between the two levels around it, so that its mean stays."""
    places = np.interp(points, levels, np.arange(len(levels)))
    below = places.astype(np.int64)
    above = masses * (places - below)
    size = len(levels) + 1
    shares = np.bincount(below, masses - above, size) + np.bincount(below + 1, above, size)
    return np.asarray(shares[:-1], np.float64)


def _shift_to(levels: Floats, masses: Floats, m: float) -> float:
    """The mean is linear in the shift between the shifts at which some level reaches an end."""
    if abs(masses @ levels - m) <= _SAME * np.abs(levels).max():
        return 0.0
    corners = np.unique(np.concatenate((levels[0] - levels, levels[-1] - levels)))
    means = np.clip(levels + corners[:, None], levels[0], levels[-1]) @ masses
    return float(np.interp(m, means, corners))


def _tilted(log_p: Floats, gaps: Floats) -> Floats:
    """log p + θ gaps, normalised, where the mean gap is 0: Newton's method, kept inside a bracket."""
    pairs = list(zip(log_p.tolist(), gaps.tolist(), strict=True))
    theta, low, high = 0.0, -math.inf, math.inf
    for _ in range(300):
        top = max(log + theta * gap for log, gap in pairs)
        total = first = second = 0.0
        for log, gap in pairs:
            weight = math.exp(log + theta * gap - top)
            total, first, second = total + weight, first + weight * gap, second + weight * gap * gap
        mean, variance = first / total, second / total - (first / total) ** 2
        if mean * mean <= 1e-29 * variance:
            break
        low, high = (low, theta) if mean > 0 else (theta, high)
        stride = 8 + abs(theta)
        step = theta - (mean / variance if abs(mean) < stride * variance else math.copysign(stride, mean))
        step = step if low < step < high else (low + high) / 2
        if not low < step < high:
            break
        theta = step
    logs = log_p + theta * gaps
    return logs - float(np.logaddexp.reduce(logs))
