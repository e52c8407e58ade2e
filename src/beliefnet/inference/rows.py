"""Inference on many rows at once, each with its own gaps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beliefnet.inference.budget import memory_budget
from beliefnet.inference.code import Code
from beliefnet.inference.engine import Engine
from beliefnet.inference.layout import Layout, running_starts
from beliefnet.inference.plan import Plan
from beliefnet.inference.program import Likelihoods
from beliefnet.kernels import jit
from beliefnet.kernels import steps as st
from beliefnet.kernels.propagation import COUNTS, GIVEN_REST, LOG_LOSS, POSTERIORS, propagate_rows
from beliefnet.model.arrays import Codes, Flags, Floats, Ints

_CACHED_CELLS = 1 << 17  # rows go side by side in blocks of about this many cells
_TERMS_PER_CALL = 200_000_000
_SHARED_TERMS = 1_000_000
_CALLS_AT_ONCE = 4  # fixed, so that sums come out the same with any number of threads
_ROW_PLANNING_TERMS = 4_000_000  # side by side, this many terms take as long as planning for one row


class _Job(NamedTuple):
    """A question and where its answers go: `first_answer` gives each node's first row in `answers`, or -1."""

    question: int
    tables: Floats
    floored: bool  # some entries are too small to multiply
    first_answer: Ints
    weights: Floats
    log_loss: Floats
    answers: Floats
    counts: Floats


class Rows:
    """The rows in `codes`, planned once and answered for any flat `tables` of this layout.

    Log-loss is in bits, and infinite for an impossible row, whose posteriors and counts are all zero.
    Answers have a row for each state and a column for each of the table's rows.
    """

    def __init__(self, layout: Layout, codes: Codes) -> None:
        self.layout, self.codes = layout, np.require(codes, np.int16, ["C", "W"])
        self._seen = self.codes.max(axis=1, initial=-1) >= 0
        has_gaps = self.codes.min(axis=1, initial=0) < 0
        incomplete = np.zeros(codes.shape[1], np.bool_)
        for node in np.flatnonzero(has_gaps & self._seen):
            incomplete |= self.codes[node] < 0
        # Each group: its rows, and the nodes that some of them leave open. The others are cut out.
        groups = ((np.flatnonzero(~incomplete), ~self._seen), (np.flatnonzero(incomplete), has_gaps))
        self._groups = [group for group in groups if len(group[0])]
        self._blocks: dict[tuple[int, bool, bytes, bytes], _Blocks] = {}

    def log_loss(self, tables: Floats) -> Floats:
        return self._answer(self._job(LOG_LOSS, tables)).log_loss

    def posteriors(self, tables: Floats, nodes: Sequence[int] | Ints | None = None) -> tuple[Floats, Floats]:
        """Each row's log-loss, and the distributions of `nodes` (by default all) given the whole row."""
        job = self._answer(self._job(POSTERIORS, tables, range(len(self.layout)) if nodes is None else nodes))
        for node in np.flatnonzero((job.first_answer >= 0) & self._seen):
            rows = np.flatnonzero(self.codes[node] >= 0)
            job.answers[job.first_answer[node] + self.codes[node, rows], rows] = 1
        job.answers[:, np.isinf(job.log_loss)] = 0
        return job.log_loss, job.answers

    def given_rest(self, tables: Floats) -> tuple[Floats, Floats]:
        """Each row's log-loss, and each node's distribution given the row's other cells."""
        job = self._job(GIVEN_REST, tables, range(len(self.layout)))
        everything = job.first_answer >= 0
        together = self._blocks_for(job, everything)
        for rows, open_nodes in self._groups:
            apart = self._blocks_for(self._job(LOG_LOSS, tables), open_nodes)
            if not apart.pays or (together.pays and together.terms < apart.terms * len(self.layout)):
                self._answer_group(job, rows, together)
                continue
            for node in range(len(self.layout)):  # a dense network, with one more node open at a time
                only = self.layout.flags([node])
                part = job._replace(first_answer=np.where(only, job.first_answer, -1))
                self._answer_group(part, rows, _Blocks(self.layout, part, open_nodes | only, self._seen))
        return job.log_loss, job.answers

    def expected_counts(self, tables: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """Each row's log-loss, and the expected weight of the rows in each cell of `tables`."""
        unit = 1.0 if weights is None else float(np.max(weights, initial=0)) or 1.0
        scaled = np.ones(self.codes.shape[1]) if weights is None else np.asarray(weights, np.float64) / unit
        job = self._answer(self._job(COUNTS, tables)._replace(weights=scaled, counts=np.zeros(len(tables))))
        return job.log_loss, job.counts * unit

    def _job(self, question: int, tables: Floats, nodes: Sequence[int] | Ints = ()) -> _Job:
        asked, rows = np.array(nodes, np.int64), self.codes.shape[1]
        starts, first_answer = running_starts(self.layout.cards[asked]), np.full(len(self.layout), -1)
        first_answer[asked] = starts[:-1]
        tables, answers = np.require(tables, np.float64, ["C", "W"]), np.zeros((starts[-1], rows))
        floored = bool(((tables > 0) & (tables < st.FLOOR)).any())
        return _Job(
            question, tables, floored, first_answer, np.empty(0), np.empty(rows), answers, np.empty(0)
        )

    def _blocks_for(self, job: _Job, open_nodes: Flags) -> "_Blocks":
        key = (job.question, job.floored, job.first_answer.tobytes(), open_nodes.tobytes())
        if key not in self._blocks:
            self._blocks[key] = _Blocks(self.layout, job, open_nodes, self._seen)
        return self._blocks[key]

    def _answer(self, job: _Job) -> _Job:
        for rows, open_nodes in self._groups:
            self._answer_group(job, rows, self._blocks_for(job, open_nodes))
        return job

    def _answer_group(self, job: _Job, rows: Ints, blocks: "_Blocks") -> None:
        if blocks.pays:
            blocks.answer(job, self.codes, rows)
            rows = rows[np.isnan(job.log_loss[rows])]
        if len(rows):
            engine = Engine(self.layout, job.tables)
            for row in rows.tolist():
                self._answer_alone(job, engine, row)

    def _answer_alone(self, job: _Job, engine: Engine, row: int) -> None:
        """For a row that needs logarithms, or a plan of its own."""
        layout, asked = self.layout, job.first_answer >= 0
        codes = self.codes[:, row][layout.owners]
        places = np.arange(len(codes)) - layout.starts[layout.owners]
        likelihoods = Likelihoods(((codes < 0) | (codes == places)).astype(np.float64))
        beliefs = engine.prepare(likelihoods, asked).beliefs(likelihoods)
        job.log_loss[row] = 0.0 - beliefs.log_probability
        if beliefs.log_probability == -np.inf:
            return
        if job.question == COUNTS:
            job.counts[:] += job.weights[row] * engine.families(likelihoods, engine.everything)
        answers = beliefs.marginals
        if job.question == GIVEN_REST:
            observed = asked & (self.codes[:, row] >= 0)
            answers = np.where(codes < 0, answers, np.exp(engine.given_others(likelihoods, observed)))
        states = asked[layout.owners]
        job.answers[(job.first_answer[layout.owners] + places)[states], row] = answers[states]


class _Blocks:
    """One question's steps for rows side by side, with every node but the open ones cut out."""

    def __init__(self, layout: Layout, job: _Job, open_nodes: Flags, seen: Flags) -> None:
        asked = job.first_answer >= 0
        relevant = layout.with_ancestors(seen | asked | (job.question == COUNTS))
        alive = open_nodes[layout.owners]
        alive[layout.starts[:-1]] = True  # a cut node's cells are found from those of its first state
        plan = Plan(layout, alive, relevant, by_row=True)
        self.terms, self._single = plan.cost.terms, np.flatnonzero(asked & (layout.cards == 1))
        self.pays = (
            plan.cost.memory * 16 * jit.THREADS <= memory_budget() and self.terms < _ROW_PLANNING_TERMS
        )
        if not self.pays:
            return
        self._lanes = int(
            np.clip(_CACHED_CELLS // plan.cells.sum() // 8 * 8, 8 if self.terms > 1e6 else 32, 128)
        )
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

    def answer(self, job: _Job, codes: Codes, rows: Ints) -> None:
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
            return counts

        share = len(rows) / _CALLS_AT_ONCE if len(rows) * self.terms > _SHARED_TERMS else len(rows)
        size = lanes * int(min(share, _TERMS_PER_CALL / max(self.terms, len(self._leaves), 1)) // lanes + 1)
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
