"""Inference on many rows at once, each with its own gaps."""

from collections.abc import Sequence

import numpy as np

from beliefnet.inference.beliefs import Likelihoods
from beliefnet.inference.engine import Engine
from beliefnet.inference.layout import Layout, running_starts
from beliefnet.inference.row_blocks import Blocks, Job
from beliefnet.kernels import steps as st
from beliefnet.kernels.propagation import COUNTS, GIVEN_REST, LOG_LOSS, POSTERIORS
from beliefnet.model.arrays import Codes, Flags, Floats, Ints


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
        self._blocks: dict[tuple[int, bool, bytes, bytes], Blocks] = {}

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
                self._answer_group(part, rows, Blocks(self.layout, part, open_nodes | only, self._seen))
        return job.log_loss, job.answers

    def expected_counts(self, tables: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """Each row's log-loss, and the expected weight of the rows in each cell of `tables`."""
        unit = 1.0 if weights is None else float(np.max(weights, initial=0)) or 1.0
        scaled = np.ones(self.codes.shape[1]) if weights is None else np.asarray(weights, np.float64) / unit
        job = self._answer(self._job(COUNTS, tables)._replace(weights=scaled, counts=np.zeros(len(tables))))
        return job.log_loss, job.counts * unit

    def _job(self, question: int, tables: Floats, nodes: Sequence[int] | Ints = ()) -> Job:
        asked, rows = np.array(nodes, np.int64), self.codes.shape[1]
        starts, first_answer = running_starts(self.layout.cards[asked]), np.full(len(self.layout), -1)
        first_answer[asked] = starts[:-1]
        tables, answers = np.require(tables, np.float64, ["C", "W"]), np.zeros((starts[-1], rows))
        floored = bool(((tables > 0) & (tables < st.FLOOR)).any())
        return Job(question, tables, floored, first_answer, np.empty(0), np.empty(rows), answers, np.empty(0))

    def _blocks_for(self, job: Job, open_nodes: Flags) -> Blocks:
        key = (job.question, job.floored, job.first_answer.tobytes(), open_nodes.tobytes())
        if key not in self._blocks:
            self._blocks[key] = Blocks(self.layout, job, open_nodes, self._seen)
        return self._blocks[key]

    def _answer(self, job: Job) -> Job:
        for rows, open_nodes in self._groups:
            self._answer_group(job, rows, self._blocks_for(job, open_nodes))
        return job

    def _answer_group(self, job: Job, rows: Ints, blocks: Blocks) -> None:
        if blocks.pays:
            blocks.answer(job, self.codes, rows)
            rows = rows[np.isnan(job.log_loss[rows])]
        if len(rows):
            engine = Engine(self.layout, job.tables)
            for row in rows.tolist():
                self._answer_alone(job, engine, row)

    def _answer_alone(self, job: Job, engine: Engine, row: int) -> None:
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
