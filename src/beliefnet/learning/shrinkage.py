"""Tables that stay accurate with many lines and few rows.

Each table is drawn towards a simple one, in which the parents' effects add up on the log scale and change
smoothly along ordered states. Its own counts decide how strongly.
"""

from collections import defaultdict
from contextlib import AbstractContextManager
from functools import cache
from math import prod
from typing import cast

import numpy as np
from scipy.special import gammaln
from threadpoolctl import ThreadpoolController

from beliefnet.kernels.jit import in_parallel
from beliefnet.learning.cases import Structure, Tables
from beliefnet.model.arrays import Flags, Floats

_EFFECT = 2.0  # the prior standard deviation of a straight-line effect, in log-odds
_DECAY = 0.3  # each further bend in an effect is expected to be this much smaller
_UNORDERED = 1.0
_STRENGTHS = 4.0 ** np.arange(-1, 7)
_MAX_TERMS = 250
_MAX_WORK = 1 << 22  # numbers held at once

Kind = tuple[tuple[int, bool], ...]  # for each axis of a table, its length and whether it is ordered


_libraries = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[object]:
    """Linear algebra rounds differently on different numbers of threads, and results must not."""
    return cast(AbstractContextManager[object], _libraries().limit(limits=1, user_api="blas"))


class Shrinkage:
    """An estimator that remembers each table's effects, so that a round of EM needs only a step or two."""

    def __init__(self, ordered: Flags) -> None:
        self._ordered = ordered.tolist()
        self._effects: dict[tuple[tuple[int, ...], Kind], Floats] = {}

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
            stack = np.array([counts[node] for node in nodes]).reshape(len(nodes), -1, kind[-1][0])
            simple = self._simple_tables(kind, [(*parents[node], node) for node in nodes], stack)
            for node, table in zip(nodes, _blend(stack, simple), strict=True):
                tables[node] = table.reshape(counts[node].shape)

        with one_blas_thread():
            in_parallel(estimate, batches)
        return tables

    def _simple_tables(self, kind: Kind, families: list[tuple[int, ...]], counts: Floats) -> Floats:
        own = counts.sum(axis=1, keepdims=True) + 1 / counts.shape[2]
        usual = own / own.sum(axis=2, keepdims=True)
        terms = (1 + sum(len(_contrasts(*axis)[1][: 5 if axis[1] else None]) for axis in kind[:-1])) * (
            kind[-1][0] - 1
        )
        if len(kind) == 1 or not 0 < terms <= _MAX_TERMS or counts.shape[1] * terms > _MAX_WORK:
            return np.broadcast_to(usual, counts.shape)
        features, contrasts, precisions = _design(kind)
        keys = [(family, kind) for family in families]
        effects = np.array([self._effects.get(key, np.zeros(precisions.shape)) for key in keys])
        seen = counts.any(axis=(0, 2))
        effects = _fit_effects(counts[:, seen], np.log(usual), features[seen], contrasts, precisions, effects)
        self._effects.update(zip(keys, effects, strict=True))
        return np.maximum(np.exp(_log_softmax(np.log(usual) + features @ effects @ contrasts.T)), 1e-12)


@cache
def _contrasts(states: int, ordered: bool) -> tuple[Floats, Floats]:
    """Orthogonal polynomials over the states, and the size that an effect along each is expected to have."""
    powers = np.polynomial.legendre.legvander(np.linspace(-1, 1, states), states - 1)
    sizes = _DECAY ** np.arange(states - 1.0).clip(max=6)
    if not ordered:
        sizes = np.full(states - 1, _UNORDERED / np.sqrt(max(states - 1, 1)))
    return np.linalg.qr(powers)[0][:, 1:] * np.sqrt(states), sizes


def _design(kind: Kind) -> tuple[Floats, Floats, Floats]:
    """Features for each line of a table, contrasts of its states, and the prior precision of each pair."""
    shape = [states for states, _ in kind[:-1]]
    features, sizes = [np.ones((prod(shape), 1))], [np.ones(1)]
    for axis, states in zip(kind[:-1], np.indices(shape).reshape(len(shape), -1), strict=True):
        kept = slice(5 if axis[1] else None)
        features.append(_contrasts(*axis)[0][states, kept])
        sizes.append(_contrasts(*axis)[1][kept])
    contrasts, own_sizes = _contrasts(*kind[-1])
    spreads = _EFFECT * np.outer(np.concatenate(sizes), own_sizes)
    spreads[0] = 5
    return np.hstack(features), contrasts, spreads**-2


def _fit_effects(
    counts: Floats, offsets: Floats, features: Floats, contrasts: Floats, precisions: Floats, effects: Floats
) -> Floats:
    """Penalised multinomial regression by Newton's method, for a stack of tables at once."""
    (tables, lines, _), (width, depth) = counts.shape, precisions.shape
    totals = counts.sum(axis=2, keepdims=True)
    feature_pairs = (features[:, :, None] * features[:, None]).reshape(lines, width * width).T

    def evaluate(effects: Floats) -> tuple[Floats, Floats]:
        logs = _log_softmax(offsets + features @ effects @ contrasts.T)
        return logs, (counts * logs).sum(axis=(1, 2)) - (precisions * effects**2).sum(axis=(1, 2)) / 2

    logs, merit = evaluate(effects)
    for _ in range(25):
        p = np.exp(logs)
        slope = features.T @ (counts - totals * p) @ contrasts - precisions * effects
        centred = contrasts - (p @ contrasts)[:, :, None]
        spread = (centred * (totals * p)[..., None]).swapaxes(2, 3) @ centred
        curvature = feature_pairs @ spread.reshape(tables, lines, depth * depth)
        curvature = curvature.reshape(tables, width, width, depth, depth).swapaxes(2, 3)
        curvature = curvature.reshape(tables, width * depth, -1) + np.diag(precisions.ravel())
        step = np.linalg.solve(curvature, slope.reshape(tables, -1, 1)).reshape(slope.shape)
        before = merit
        for _ in range(12):
            logs, merit = evaluate(effects + step)
            if not (overshot := merit < before - 1e-6).any():
                break
            step[overshot] /= 3
        effects = effects + step
        if (merit - before).max() < 3:  # so near the top, a step leaves next to nothing to gain
            break
    return effects


def _log_softmax(logits: Floats) -> Floats:
    logits = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=-1, keepdims=True)))


def _blend(counts: Floats, simple: Floats) -> Floats:
    """Add to each line as many rows of the simple table as make the counts most probable."""
    totals = counts.sum(axis=2, keepdims=True)
    table, _, _ = seen = np.nonzero(counts > 0.01)
    some, prior = counts[seen], simple[seen]
    table_of_line, _, _ = seen_lines = np.nonzero(totals > 0.01)
    evidence = [
        np.bincount(table, gammaln(some + rows * prior) - gammaln(rows * prior), len(counts))
        - np.bincount(table_of_line, gammaln(totals[seen_lines] + rows) - gammaln(rows), len(counts))
        for rows in _STRENGTHS
    ]
    strengths = _STRENGTHS[np.argmax(evidence, axis=0), None, None]
    blended = counts + strengths * simple
    return np.asarray(blended / blended.sum(axis=2, keepdims=True))
