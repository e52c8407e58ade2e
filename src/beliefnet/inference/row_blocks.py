"""Rows side by side: the row is the innermost axis of every tensor, so each step is vectorised."""

from typing import NamedTuple

import numpy as np

from beliefnet.inference.budget import memory_budget
from beliefnet.inference.code import Code
from beliefnet.inference.layout import Layout, running_starts
from beliefnet.inference.plan import Plan
from beliefnet.kernels import jit
from beliefnet.kernels import steps as st
from beliefnet.kernels.propagation import COUNTS, propagate_rows
from beliefnet.model.arrays import Codes, Flags, Floats, Ints

_CACHED_CELLS = 1 << 19  # rows go side by side in blocks of about this many cells
_TERMS_PER_CALL = 200_000_000
_TERMS_PER_LEAF = 20
_SHARED_TERMS = 1_000_000
_CALLS_AT_ONCE = 4  # fixed, so that sums come out the same with any number of threads
_ROW_PLANNING_TERMS = 4_000_000  # side by side, this many terms take as long as planning for one row


class Job(NamedTuple):
    """A question and where its answers go: `first_answer` gives each node's first row in `answers`, or -1."""

    question: int
    tables: Floats
    floored: bool  # some entries are too small to multiply
    first_answer: Ints
    weights: Floats
    log_loss: Floats
    answers: Floats
    counts: Floats


class Blocks:
    """One question's steps for rows side by side, with every node but the open ones cut out."""

    def __init__(self, layout: Layout, job: Job, open_nodes: Flags, seen: Flags) -> None:
        asked = job.first_answer >= 0
        relevant = layout.with_ancestors(seen | asked | (job.question == COUNTS))
        alive = open_nodes[layout.owners]
        alive[layout.starts[:-1]] = True  # a cut node's cells are found from those of its first state
        plan = Plan(layout, alive, relevant, by_row=True)
        self.terms = plan.cost.terms + _TERMS_PER_LEAF * np.count_nonzero(relevant)
        self._single = np.flatnonzero(asked & (layout.cards == 1))
        self.pays = (
            plan.cost.memory * 16 * jit.THREADS <= memory_budget() and self.terms < _ROW_PLANNING_TERMS
        )
        if not self.pays:
            return
        self._lanes = int(np.clip(_CACHED_CELLS // (plan.cells.sum() + 1) // 8 * 8, 16, 128))
        self._likelihoods, nodes = plan.likelihoods, plan.leaves
        is_table = np.arange(len(nodes)) >= plan.likelihoods
        # A derivative also shows whether a cell that was raised to the floor mattered.
        wanted = np.ones(len(plan.scopes), np.bool_)
        wanted[: len(nodes)] = (~is_table & asked[nodes]) | (
            is_table & (job.question == COUNTS or job.floored)
        )
        self._code = code = Code(plan, wanted, self._lanes)
        is_cut = plan.sizes[layout.families] == 1
        self._cut_members = np.column_stack((layout.families, layout.strides))[is_cut]
        cut_starts = running_starts(is_cut)[layout.family_starts]
        self._leaves = np.column_stack(
            (
                nodes,
                code.addresses[: len(nodes)],
                code.source_starts[:-1],
                code.source_starts[1:],
                cut_starts[nodes],
                cut_starts[nodes + 1],
                np.where(is_table, -1, job.first_answer[nodes]),
            )
        )
        self._spare: list[Floats] = []

    def answer(self, job: Job, codes: Codes, rows: Ints) -> None:
        """Fill in the job for these rows, but leave a log-loss of NaN for those that need logarithms."""
        code, lanes = self._code, self._lanes
        tables = np.maximum(job.tables, st.FLOOR * (job.tables > 0)) if job.floored else job.tables

        def run(chunk: Ints) -> Floats:
            memory, counts = self._take_memory(), np.zeros_like(job.counts)
            propagate_rows(
                memory,
                code.steps,
                code.terms,
                code.forward,
                code.plane,
                lanes,
                self._leaves,
                self._likelihoods,
                self._cut_members,
                code.sources,
                tables,
                job.floored,
                codes,
                chunk,
                job.weights,
                job.question,
                np.zeros((len(self._leaves) + 1, lanes), np.int64),
                job.log_loss,
                job.answers,
                counts,
            )
            self._spare.append(memory)
            if not np.isfinite(counts).all():  # a derivative overflowed
                job.log_loss[chunk], counts[:] = np.nan, 0
            return counts

        share = len(rows) / _CALLS_AT_ONCE if len(rows) * self.terms > _SHARED_TERMS else len(rows)
        size = lanes * int(min(share, _TERMS_PER_CALL / max(self.terms, 1)) // lanes + 1)
        chunks = [rows[start : start + size] for start in range(0, len(rows), size)]
        for start in range(0, len(chunks), _CALLS_AT_ONCE):
            for counts in jit.in_parallel(run, chunks[start : start + _CALLS_AT_ONCE]):
                job.counts[:] += counts
        job.answers[np.ix_(job.first_answer[self._single], rows if len(self._single) else [])] = 1

    def _take_memory(self) -> Floats:
        try:
            return self._spare.pop()
        except IndexError:
            size = self._code.size
            block = np.zeros(size + 8)
            return block[-block.ctypes.data // 8 % 8 :][:size]  # starts on a cache line
