"""Tables that stay accurate with many lines and few rows.

Each table is drawn towards a simple one, in which the parents' effects add up on the log scale and change
smoothly along ordered states. Its own counts decide how strongly.
"""

from collections import defaultdict
from contextlib import AbstractContextManager
from functools import cache
from math import prod
from typing import NamedTuple, cast

import numpy as np
from scipy.special import gammaln
from threadpoolctl import ThreadpoolController

from beliefnet.kernels.jit import in_parallel
from beliefnet.learning.cases import Structure, Tables
from beliefnet.model.arrays import Flags, Floats, Ints

_EFFECT = 2.0  # the prior standard deviation of a straight-line effect, in log-odds
_DECAY = 0.3  # each further bend in an effect is expected to be this much smaller
_UNORDERED = 1.0
_DEGREE = 4
_WEAKEST, _STRONGEST = -2, 5  # powers of 4: the rows of the simple table that a line may be given
_NEAR_TOP = 5  # nats; after a step that gains less, the next would gain next to nothing
_MAX_TERMS = 250
_MAX_WORK = 1 << 22  # numbers held at once

Kind = tuple[tuple[int, bool], ...]  # for each axis of a table, its length and whether it is ordered
Key = tuple[tuple[int, ...], Kind]  # a family


_libraries = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[object]:
    """Linear algebra rounds differently on different numbers of threads, and results must not."""
    return cast(AbstractContextManager[object], _libraries().limit(limits=1, user_api="blas"))


class Shrinkage:
    """An estimator that remembers each family's last fit, so that a round of EM needs only a step from it."""

    def __init__(self, ordered: Flags) -> None:
        self._ordered = ordered.tolist()
        self._effects: dict[Key, Floats] = {}
        self._strengths: dict[Key, int] = {}

    def __call__(self, parents: Structure, counts: Tables) -> Tables:
        alike = defaultdict(list)
        for node, table in enumerate(counts):
            hidden_or_ordered = (i >= len(self._ordered) or self._ordered[i] for i in (*parents[node], node))
            alike[tuple(zip(table.shape, hidden_or_ordered, strict=True))].append(node)
        batches = []
        for kind, nodes in alike.items():
            size = max(1, min(64, _MAX_WORK // (counts[nodes[0]].size * kind[-1][0])))
            batches += [(kind, nodes[first : first + size]) for first in range(0, len(nodes), size)]
        tables = list(counts)

        def estimate(batch: tuple[Kind, list[int]]) -> None:
            kind, nodes = batch
            keys = [((*parents[node], node), kind) for node in nodes]
            # Axes are (table, state, line), because numpy is slow along a short last axis.
            stack = np.array([counts[node].reshape(-1, kind[-1][0]).T for node in nodes])
            blended = self._blend(keys, stack, self._simple_tables(keys, stack))
            for node, table in zip(nodes, blended, strict=True):
                tables[node] = table.T.reshape(counts[node].shape).copy()

        with one_blas_thread():
            in_parallel(estimate, batches)
        return tables

    def _simple_tables(self, keys: list[Key], counts: Floats) -> Floats:
        (_, states, lines), kind = counts.shape, keys[0][1]
        own = counts.sum(axis=2, keepdims=True) + 1 / states
        usual = own / own.sum(axis=1, keepdims=True)
        terms = (states - 1) * (1 + sum(_effect_count(*axis) for axis in kind[:-1]))
        if lines == 1 or not 0 < terms <= _MAX_TERMS or lines * terms > _MAX_WORK:
            return np.broadcast_to(usual, counts.shape)
        design = _design(kind)
        effects = np.array([self._effects.get(key, np.zeros(design.precisions.shape)) for key in keys])
        seen = counts.any(axis=(0, 1))
        effects = _fit(
            counts[..., seen], np.log(usual), design._replace(features=design.features[:, seen]), effects
        )
        self._effects.update(zip(keys, effects, strict=True))
        return np.maximum(np.exp(design.logs(np.log(usual), effects)), 1e-12)

    def _blend(self, keys: list[Key], counts: Floats, simple: Floats) -> Floats:
        """Add to each line as many rows of the simple table as make the counts most probable."""
        totals = counts.sum(axis=1)
        seen, seen_lines = np.nonzero(counts > 0.01), np.nonzero(totals > 0.01)
        some, prior, totals = counts[seen], simple[seen], totals[seen_lines]

        def evidence(powers: Ints) -> Floats:
            rows, line_rows = 4.0 ** powers[seen[0]] * prior, 4.0 ** powers[seen_lines[0]]
            by_cell = np.bincount(seen[0], gammaln(some + rows) - gammaln(rows), len(keys))
            by_line = np.bincount(seen_lines[0], gammaln(totals + line_rows) - gammaln(line_rows), len(keys))
            return np.asarray(by_cell - by_line, np.float64)

        powers = np.array([self._strengths.get(key, _STRONGEST - 1) for key in keys])
        best, step = evidence(powers), np.where(powers == _STRONGEST, -1, 1)
        for _ in range(2):  # uphill one way, and if there is none, the other
            moved = np.zeros(len(keys), np.bool_)
            while step.any():
                tried = np.clip(powers + step, _WEAKEST, _STRONGEST)
                better = (found := evidence(tried)) > best + 0.01
                powers, best, step = np.where(better, tried, powers), np.maximum(best, found), step * better
                moved |= better
            step = np.where(moved | (powers == _STRONGEST), 0, -1)
        self._strengths.update(zip(keys, powers.tolist(), strict=True))
        blended = counts + 4.0 ** powers[:, None, None] * simple
        return np.asarray(blended / blended.sum(axis=1, keepdims=True))


class _Design(NamedTuple):
    """Log-odds are `contrasts @ effects @ features`, and each effect has a normal prior of some precision."""

    contrasts: Floats
    features: Floats
    precisions: Floats

    def logs(self, offsets: Floats, effects: Floats) -> Floats:
        logits = self.contrasts @ effects @ self.features + offsets
        logits -= logits.max(axis=1, keepdims=True)
        return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))


def _effect_count(states: int, ordered: bool) -> int:
    return min(states - 1, _DEGREE) if ordered else states - 1


@cache
def _contrasts(states: int, ordered: bool) -> tuple[Floats, Floats]:
    """Orthogonal polynomials over the states, and the size that an effect along each is expected to have."""
    powers = np.polynomial.legendre.legvander(np.linspace(-1, 1, states), states - 1)
    sizes = _DECAY ** np.arange(states - 1.0).clip(max=_DEGREE)
    if not ordered:
        sizes = np.full(states - 1, _UNORDERED / np.sqrt(max(states - 1, 1)))
    return np.linalg.qr(powers)[0][:, 1:] * np.sqrt(states), sizes


def _design(kind: Kind) -> _Design:
    shape = [states for states, _ in kind[:-1]]
    features, sizes = [np.ones((prod(shape), 1))], [np.ones(1)]
    for axis, states in zip(kind[:-1], np.indices(shape).reshape(len(shape), -1), strict=True):
        features.append(_contrasts(*axis)[0][states, : _effect_count(*axis)])
        sizes.append(_contrasts(*axis)[1][: _effect_count(*axis)])
    contrasts, own_sizes = _contrasts(*kind[-1])
    spreads = _EFFECT * np.outer(own_sizes, np.concatenate(sizes))
    spreads[:, 0] = 5  # the node's own frequencies are all but free
    return _Design(contrasts, np.hstack(features).T, spreads**-2)


def _fit(counts: Floats, offsets: Floats, design: _Design, effects: Floats) -> Floats:
    """Penalised multinomial regression by Newton's method, for a stack of tables at once."""
    contrasts, features, precisions = design
    (tables, states, lines), (depth, width) = counts.shape, precisions.shape
    totals = counts.sum(axis=1, keepdims=True)
    feature_pairs = (features[:, None] * features).reshape(width * width, lines).T
    contrast_pairs = (contrasts[:, :, None] * contrasts[:, None]).reshape(states, -1).T

    def evaluate(effects: Floats) -> tuple[Floats, Floats]:
        logs = design.logs(offsets, effects)
        return logs, (counts * logs).sum(axis=(1, 2)) - (precisions * effects**2).sum(axis=(1, 2)) / 2

    logs, merit = evaluate(effects)
    for _ in range(25):
        p = np.exp(logs)
        slope = contrasts.T @ (counts - totals * p) @ features.T - precisions * effects
        means = contrasts.T @ p
        spread = contrast_pairs @ p - (means[:, :, None] * means[:, None]).reshape(tables, depth**2, lines)
        curvature = ((spread * totals) @ feature_pairs).reshape(tables, depth, depth, width, width)
        curvature = curvature.swapaxes(2, 3).reshape(tables, depth * width, -1) + np.diag(precisions.ravel())
        step = np.linalg.solve(curvature, slope.reshape(tables, -1, 1)).reshape(slope.shape)
        before = merit
        for _ in range(12):
            logs, merit = evaluate(effects + step)
            if not (overshot := merit < before - 1e-6).any():
                break
            step[overshot] /= 3
        effects = effects + step
        if (merit - before).max() < _NEAR_TOP:
            break
    return effects
