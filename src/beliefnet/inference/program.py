"""A plan with its tables filled in, ready to propagate one set of likelihoods after another."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from beliefnet.inference.beliefs import LN2, Beliefs, Likelihoods, safe_log
from beliefnet.inference.code import Code
from beliefnet.inference.plan import Plan
from beliefnet.kernels import jit, logarithms, propagation
from beliefnet.kernels import steps as st
from beliefnet.model.arrays import Floats

_SHARED_TERMS = 400_000  # a product this large is split between the cores
_TERMS_PER_CALL = 20_000_000  # Python sees Ctrl-C only between calls
_MILD = 1e-20
_NO_MOMENTS = np.zeros((2, 0))
_KEPT_CELLS = 32_000_000
_kept: list[Floats] = []


class Program:
    """Safe to share between threads: each call takes memory of its own."""

    def __init__(self, plan: Plan, tables: Floats, *, families: bool = False) -> None:
        plan.require_fit()
        self.plan, self.tables = plan, tables
        self.code = code = Code(plan, (np.arange(len(plan.scopes)) < plan.likelihoods) | families)
        self.state_sources, self.table_sources = np.split(
            code.sources, [code.source_starts[plan.likelihoods]]
        )
        self._states = slice(st.HEADER, st.HEADER + len(self.state_sources))
        self._tables = slice(self._states.stop, st.HEADER + len(code.sources))
        self._entries = tables[self.table_sources]
        self._in_range = not ((self._entries > 0) & (self._entries < st.FLOOR)).any()
        self._is_small = self._in_range and plan.cost.terms < _SHARED_TERMS
        self._starts = plan.layout.starts
        self._size = int(self._starts[-1])
        self._spare: list[Floats] = []

    def beliefs(self, likelihoods: Likelihoods) -> Beliefs:
        marginals, code = np.zeros(self._size), self.code
        if self._is_small:
            try:
                memory = self._spare.pop()
            except IndexError:
                memory = np.empty(code.size)
                memory[self._tables] = self._entries
            log_probability, status = propagation.propagate(
                memory,
                code.plane,
                code.steps,
                code.terms,
                self.state_sources,
                self._starts,
                likelihoods.values,
                marginals,
            )
            self._spare.append(memory)
        else:
            with _borrowed(code.size) as memory:
                log_probability, status = self._propagate(memory, likelihoods, marginals)
        if not status:
            return Beliefs(log_probability, marginals)
        if status == st.ROUGH:
            return Beliefs(log_probability, marginals, cache(lambda: self._beliefs_in_logs(likelihoods).logs))
        return self._beliefs_in_logs(likelihoods)

    def _beliefs_in_logs(self, likelihoods: Likelihoods) -> Beliefs:
        memory, logs = self.run_in_logs(likelihoods), np.full(self._size, -np.inf)
        if memory[st.EXPONENT] > -np.inf:
            logs[self.state_sources] = memory[self._states] + memory[self.code.plane :][self._states]
            logs = self._normalised(logs)
        return Beliefs(float(memory[st.EXPONENT]) / LN2, np.exp(logs), lambda: logs)

    def given_others(self, likelihoods: Likelihoods) -> Floats:
        """The log of each node's distribution given the other nodes' likelihoods, over its live states."""
        logs = np.full(self._size, -np.inf)
        logs[self.state_sources] = self._log_derivatives(likelihoods, self._states)
        return self._normalised(logs)

    def families(self, likelihoods: Likelihoods) -> Floats:
        """The posterior of every cell of every table. The program must have been made with `families`."""
        posteriors = np.zeros(len(self.tables))
        logs = self._log_derivatives(likelihoods, self._tables) + safe_log(self._entries)
        posteriors[self.table_sources] = np.exp(logs)
        return posteriors

    def sum_moments(self, likelihoods: Likelihoods, amounts: Floats) -> tuple[float, float]:
        """The mean and variance of the sum of `amounts` over the nodes' states."""
        moments = np.zeros((2, self.code.size))
        moments[0, self._states] = amounts[self.state_sources]
        self.run_in_logs(likelihoods, logarithms.MOMENTS, backward=False, moments=moments)
        return float(moments[0, st.EXPONENT]), float(moments[1, st.EXPONENT])

    def run_in_logs(
        self,
        likelihoods: Likelihoods,
        mode: int = logarithms.SUM,
        *,
        backward: bool = True,
        moments: Floats = _NO_MOMENTS,
    ) -> Floats:
        """The memory after a pass on logarithms."""
        code = self.code
        memory = np.zeros(code.size)
        memory[self._states] = likelihoods.logs[self.state_sources]
        memory[self._tables] = safe_log(self._entries)
        for first, end, _ in self._calls(len(code.steps) if backward else code.forward):
            if first >= code.forward and memory[st.EXPONENT] == -np.inf:
                memory[:] = -np.inf
                break
            logarithms.run_in_logs(memory, code.steps, code.terms, first, end, mode, moments)
        return memory

    def _propagate(self, memory: Floats, likelihoods: Likelihoods, marginals: Floats) -> tuple[float, int]:
        steps, terms = self.code.steps, self.code.terms

        def run(call: tuple[int, int, int, int]) -> int:
            return propagation.run_steps(memory, steps, terms, call[0], call[1], 1, call[2], call[3])

        status = (
            propagation.enter(memory, self.state_sources, likelihoods.values)
            if self._in_range
            else st.INEXACT
        )
        memory[self._tables] = self._entries
        for first, end, parts in self._calls(len(steps)):
            if status >= st.INEXACT:
                return math.nan, status
            for outcome in jit.in_parallel(run, [(first, end, part, parts) for part in range(parts)]):
                status |= outcome
        total, final = propagation.finish(
            memory, self.code.plane, self.state_sources, self._starts, marginals
        )
        return total, status | final

    def _log_derivatives(self, likelihoods: Likelihoods, leaves: slice) -> Floats:
        with _borrowed(self.code.size) as memory:
            status = self._propagate(memory, likelihoods, np.zeros(self._size))[1]
            derivatives = memory[self.code.plane :][leaves]
            # Without a finding, what was negligible can dominate, but only past zeros or other extremes.
            if not status or (
                status == st.ROUGH and self._entries.min() > _MILD and derivatives.max() < 1 / _MILD
            ):
                return safe_log(derivatives)
        return self.run_in_logs(likelihoods)[self.code.plane :][leaves]

    @cached_property
    def _divisions(self) -> list[tuple[int, int, int]]:
        steps = self.code.steps
        terms = np.diff(steps[:, st.INNER : st.END + 1]).prod(axis=1) * steps[:, st.RUN]
        is_shared = (terms >= _SHARED_TERMS) & (steps[:, st.BLOCK] < steps[:, st.SIZE])
        shared, full = np.flatnonzero(is_shared), np.flatnonzero(np.diff(terms.cumsum() // _TERMS_PER_CALL))
        edges = sorted(
            {0, self.code.forward, len(steps), *np.concatenate((shared, shared + 1, full + 1)).tolist()}
        )
        return [(first, end, jit.THREADS if is_shared[first] else 1) for first, end in pairwise(edges)]

    def _calls(self, end: int) -> Iterator[tuple[int, int, int]]:
        """The steps before `end` as calls: the first step, the end, and how many threads share them."""
        return (call for call in self._divisions if call[0] < end)

    def _normalised(self, logs: Floats) -> Floats:
        layout = self.plan.layout
        totals = np.logaddexp.reduceat(logs, layout.starts[:-1])
        return logs - np.where(totals > -np.inf, totals, 0)[layout.owners]


@contextmanager
def _borrowed(cells: int) -> Iterator[Floats]:
    """Touching fresh memory takes longer than a propagation over it, so one block is kept for the next."""
    try:
        memory = _kept.pop()
    except IndexError:
        memory = np.empty(0)
    if len(memory) < cells:
        del memory
        memory = np.empty(max(cells, min(4 * cells, _KEPT_CELLS)))  # what is never touched costs nothing
    yield memory
    if len(memory) <= _KEPT_CELLS:
        _kept[:] = [memory]
