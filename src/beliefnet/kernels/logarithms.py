"""Run steps on natural logarithms: slower, but no evidence is too improbable for it."""

import math

from beliefnet.kernels import steps as st
from beliefnet.kernels.jit import kernel
from beliefnet.kernels.types import Array

SUM, MAXIMUM, MOMENTS = range(3)


@kernel
def run_in_logs(
    memory: Array, steps: Array, terms: Array, first: int, end: int, mode: int, moments: Array
) -> None:
    """Run steps `first` to `end`, adding terms up or keeping the largest.

    With MOMENTS, the two rows of `moments` follow the mean and variance of a sum over each cell's terms.
    """
    for step in range(first, end):
        kind, target, a, b = (
            steps[step, st.KIND],
            steps[step, st.TARGET],
            steps[step, st.A],
            steps[step, st.B],
        )
        if kind == st.COLLECT:
            memory[st.EXPONENT] += memory[target]
            if mode == MOMENTS:
                moments[0, st.EXPONENT] += moments[0, target]
                moments[1, st.EXPONENT] += moments[1, target]
        elif kind == st.SEED:
            memory[b] = -memory[target]
        if kind > st.SUMMED:
            continue
        for cell in range(target, target + steps[step, st.SIZE]):
            memory[cell] = -math.inf
        to_t, to_a, to_b = steps[step, st.TARGET_ROLE], steps[step, st.A_ROLE], steps[step, st.B_ROLE]
        for lead in range(steps[step, st.OUTER], steps[step, st.END]):
            for term in range(steps[step, st.INNER], steps[step, st.OUTER]):
                for k in range(steps[step, st.RUN]):
                    t = target + terms[to_t, lead] + terms[to_t, term] + k * (kind != st.SUMMED)
                    x = a + terms[to_a, lead] + terms[to_a, term] + k
                    y = b + terms[to_b, lead] + terms[to_b, term] + k * (kind != st.SCALED)
                    added = memory[x] + memory[y]
                    larger, smaller = max(added, memory[t]), min(added, memory[t])
                    if mode != MAXIMUM and smaller > larger - 40:
                        larger += math.log1p(math.exp(smaller - larger))
                    if mode == MOMENTS and added > -math.inf:
                        share, kept = math.exp(added - larger), math.exp(memory[t] - larger)
                        gap = moments[0, x] + moments[0, y] - moments[0, t]
                        moments[0, t] += share * gap
                        within = share * (moments[1, x] + moments[1, y])
                        moments[1, t] = kept * (moments[1, t] + share * gap * gap) + within
                    memory[t] = larger
