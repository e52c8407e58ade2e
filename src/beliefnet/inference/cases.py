"""Whole cases: drawn at random from the posterior, or the single most probable."""

from numbers import Integral

import numpy as np

from beliefnet import progress
from beliefnet.errors import BeliefnetError
from beliefnet.inference.beliefs import LN2, Likelihoods
from beliefnet.inference.budget import in_units, memory_budget
from beliefnet.inference.engine import Engine
from beliefnet.inference.program import Program
from beliefnet.kernels import drawing, logarithms
from beliefnet.kernels import steps as st
from beliefnet.model.arrays import Codes, Floats

_CELLS_AT_ONCE = 1 << 20


def draw(engine: Engine, likelihoods: Likelihoods, n: int, seed: int | None) -> Codes:
    """Draws the findings' ancestors from their exact joint, then the rest from parents to children."""
    layout = engine.layout
    for what, number in (("number of rows", n), ("seed", 0 if seed is None else seed)):
        if not isinstance(number, Integral) or number < 0:
            raise BeliefnetError(f"The {what} must be a whole number from 0 up, not {number!r}.")
    if (memory := 6 * n * len(layout)) > memory_budget():
        raise BeliefnetError(
            f"{n:,} rows need about {in_units(memory)}; the memory budget is {in_units(memory_budget())}. "
            "Draw fewer at a time, each lot with its own seed, or raise the budget "
            "(set_memory_budget, --memory)."
        )
    program = Program(engine.plan(likelihoods, ~engine.everything), engine.tables)
    logs = program.run_in_logs(likelihoods, backward=False)
    barren = layout.order[~program.plan.relevant[layout.order]]
    generator, codes = np.random.default_rng(seed), np.empty((len(layout), n), np.int16)
    size = max(1, _CELLS_AT_ONCE // len(layout))
    for start in range(0, n, size):
        progress.report("Sampling", start, n)
        uniforms = generator.random((len(layout), min(size, n - start)))
        states = _descend(program, logs, uniforms, uniforms.shape[1])
        drawing.draw_children(
            barren,
            layout.cards,
            layout.family_starts,
            layout.families,
            layout.table_starts,
            engine.tables,
            uniforms,
            states,
        )
        codes[:, start : start + size] = states
    return codes


def best(engine: Engine, likelihoods: Likelihoods) -> tuple[Codes, float]:
    """The case with the largest P(case) times the likelihoods, and the log₂ of that."""
    program = engine.standing or Program(engine.plan(likelihoods, engine.everything), engine.tables)
    logs = program.run_in_logs(likelihoods, logarithms.MAXIMUM, backward=False)
    return _descend(program, logs, np.empty((0, 0)), 1)[:, 0], float(logs[st.EXPONENT]) / LN2


def _descend(program: Program, logs: Floats, uniforms: Floats, count: int) -> Codes:
    plan, layout = program.plan, program.plan.layout
    states = np.zeros((len(layout), count), np.int16)
    choices = int((plan.terms / plan.cells).max(initial=1))
    scratch = np.empty(choices), np.empty((3, choices), np.int64)
    addresses = program.code.addresses
    drawing.descend(
        logs, plan.scopes, plan.unions, plan.links, addresses, plan.sizes, uniforms, states, *scratch
    )
    # The plan numbers only the live states.
    for node in np.flatnonzero(plan.relevant & (plan.sizes[:-1] < layout.cards)):
        states[node] = np.flatnonzero(plan.alive[layout.spans[node]])[states[node]]
    return states
