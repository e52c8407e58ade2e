"""Run steps in ordinary numbers: for one set of findings, or for a block of rows side by side.

The forward steps give the probability of the evidence. The backward steps give its derivative by each leaf
cell, over that probability, which times the cell is the cell's posterior. No step divides by a table.
"""

import math

import numpy as np

from beliefnet.kernels import steps as st
from beliefnet.kernels import vectors
from beliefnet.kernels.jit import helper, kernel
from beliefnet.kernels.types import Array, plain

LOG_LOSS, POSTERIORS, GIVEN_REST, COUNTS = range(4)
_RESCALED = 1  # in a product's note; more if a cell was also raised to the floor
_at = np.uint64  # an unsigned index needs no check for counting from the end


@helper
def _out_of_range(memory: Array, first: int, size: int) -> bool:
    outside = False
    for cell in range(_at(first), _at(first + size)):
        outside |= (memory[cell] > 0) & (memory[cell] < st.FLOOR) | (memory[cell] > st.CEILING)
    return outside


@helper
def _rescale(memory: Array, first: int, size: int, note: int, lanes: int) -> int:
    """Scale each row's largest cell to 1, and raise to the floor what is still below it."""
    status = 0
    for lane in range(lanes):
        largest = 0.0
        for cell in range(first + lane, first + size, lanes):
            largest = max(largest, memory[cell])
        exponent = math.frexp(largest)[1]
        memory[st.EXPONENT * lanes + lane] += exponent
        memory[note + 1 + lane] = factor = math.ldexp(1.0, -exponent)
        for cell in range(first + lane, first + size, lanes):
            if memory[cell] > 0:
                memory[cell] *= factor
                if memory[cell] < st.FLOOR:
                    memory[cell] = st.FLOOR
                    status = st.ROUGH
    memory[note] = _RESCALED + status
    return status


@helper
def _floor_may_matter(memory: Array, derivative: int, size: int) -> int:
    """Raising a cell to the floor changes any probability by at most the floor times its derivative."""
    for cell in range(derivative, derivative + size):
        if not memory[cell] * st.FLOOR < st.NEGLIGIBLE:
            return st.INEXACT
    return 0


@helper
def _carry(memory: Array, lanes: int) -> None:
    """Move the total into its exponent."""
    for lane in range(lanes):
        memory[st.EXPONENT * lanes + lane] += math.log2(memory[st.MANTISSA * lanes + lane])
        memory[st.MANTISSA * lanes + lane] = 1.0


@kernel
def run_steps(
    memory: Array, steps: Array, terms: Array, first: int, end: int, lanes: int, part: int, parts: int
) -> int:
    """Run steps `first` to `end`, filling only this part of each product's target. Returns a status."""
    status = 0
    for step in range(_at(first), _at(end)):
        kind, size = steps[step, st.KIND], steps[step, st.SIZE]
        target, a, b = steps[step, st.TARGET], steps[step, st.A], steps[step, st.B]
        if kind <= st.SUMMED:
            low, high = 0, size
            if parts > 1:
                block = steps[step, st.BLOCK]
                low, high = size // block * part // parts * block, size // block * (part + 1) // parts * block
            for cell in range(_at(target + low), _at(target + high)):
                memory[cell] = 0.0
            to_t, to_a = _at(steps[step, st.TARGET_ROLE]), _at(steps[step, st.A_ROLE])
            to_b, run = _at(steps[step, st.B_ROLE]), steps[step, st.RUN]
            inner, outer = _at(steps[step, st.INNER]), _at(steps[step, st.OUTER])
            eights, fours = run & ~7, run & ~3
            for lead in range(outer, _at(steps[step, st.END])):
                if not low <= terms[to_t, lead] < high:
                    continue
                t0, a0, b0 = target + terms[to_t, lead], a + terms[to_a, lead], b + terms[to_b, lead]
                if kind == st.SINGLE:
                    for term in range(inner, outer):
                        t, x, y = t0 + terms[to_t, term], a0 + terms[to_a, term], b0 + terms[to_b, term]
                        vectors.single(memory, t, x, y)
                    continue
                for term in range(inner, outer):
                    t, x, y = t0 + terms[to_t, term], a0 + terms[to_a, term], b0 + terms[to_b, term]
                    k = 0
                    if kind == st.SCALED:
                        if memory[_at(y)] == 0:
                            continue
                        while k < eights:
                            vectors.scaled_8(memory, t + k, x + k, y)
                            k += 8
                        if k < fours:
                            vectors.scaled_4(memory, t + k, x + k, y)
                    elif kind == st.ALIGNED:
                        while k < eights:
                            vectors.aligned_8(memory, t + k, x + k, y + k)
                            k += 8
                        if k < fours:
                            vectors.aligned_4(memory, t + k, x + k, y + k)
                    else:
                        while k + 32 <= run:
                            vectors.summed_32(memory, t, x + k, y + k)
                            k += 32
                        while k < eights:
                            vectors.summed_8(memory, t, x + k, y + k)
                            k += 8
                        if k < fours:
                            vectors.summed_4(memory, t, x + k, y + k)
                    for k in range(fours, fours + (run & 3)):
                        vectors.single(
                            memory, t + k * (kind != st.SUMMED), x + k, y + k * (kind != st.SCALED)
                        )
        elif kind == st.RESCALE:
            memory[_at(a)] = 0.0
            if _out_of_range(memory, target, size):
                status |= _rescale(memory, target, size, a, lanes)
        elif kind == st.UNSCALE:
            if memory[_at(a)]:
                if memory[_at(a)] > _RESCALED:
                    status |= _floor_may_matter(memory, b, size)
                for row in range(b, b + size, lanes):
                    for lane in range(lanes):
                        memory[_at(row + lane)] *= memory[_at(a + 1 + lane)]
            if lanes == 1:
                status |= st.ROUGH * _out_of_range(memory, b, size)
        elif kind == st.COLLECT:
            for lane in range(lanes):
                memory[_at(st.MANTISSA * lanes + lane)] *= memory[_at(target + lane)]
            if _out_of_range(memory, st.MANTISSA * lanes, lanes):
                _carry(memory, lanes)
        else:
            for lane in range(lanes):
                root = memory[_at(target + lane)]
                memory[_at(b + lane)] = memory[_at(st.WEIGHT * lanes + lane)] / root if root > 0 else 1.0
    return status


@helper
def _begin(memory: Array, lanes: int) -> None:
    for lane in range(lanes):
        memory[st.EXPONENT * lanes + lane] = 0.0
        memory[st.MANTISSA * lanes + lane] = 1.0
        memory[st.WEIGHT * lanes + lane] = 1.0


@kernel
def enter(memory: Array, sources: Array, likelihoods: Array) -> int:
    """Start a propagation with these likelihoods. Returns a status."""
    _begin(memory, 1)
    for cell in range(len(sources)):
        memory[_at(st.HEADER + cell)] = likelihoods[_at(sources[cell])]
    return st.INEXACT * _out_of_range(memory, st.HEADER, len(sources))


@kernel
def finish(memory: Array, plane: int, sources: Array, starts: Array, marginals: Array) -> tuple[float, int]:
    """Write out the marginals; return log₂ P(evidence) and a status."""
    _carry(memory, 1)
    derivatives, status = st.HEADER + plane, 0
    if memory[st.EXPONENT] > -math.inf:
        status = st.ROUGH * _out_of_range(memory, derivatives, len(sources))
        for cell in range(len(sources)):
            marginals[_at(sources[cell])] = memory[_at(st.HEADER + cell)] * memory[_at(derivatives + cell)]
        for node in range(len(starts) - 1):
            total = 0.0
            for state in range(_at(starts[node]), _at(starts[node + 1])):
                total += marginals[state]
            if not total < math.inf:
                status |= st.INEXACT
            elif total > 0:
                for state in range(_at(starts[node]), _at(starts[node + 1])):
                    marginals[state] /= total
    return memory[st.EXPONENT], status


@kernel
def propagate(
    memory: Array,
    plane: int,
    steps: Array,
    terms: Array,
    sources: Array,
    starts: Array,
    likelihoods: Array,
    marginals: Array,
) -> tuple[float, int]:
    """A whole propagation in one call, which matters when it takes microseconds."""
    zero, one = plain(0), plain(1)
    status = enter(memory, sources, likelihoods)
    status |= run_steps(memory, steps, terms, zero, len(steps), one, zero, one)
    log_probability, final = finish(memory, plane, sources, starts, marginals)
    return log_probability, status | final


@kernel
def propagate_rows(
    memory: Array,
    steps: Array,
    terms: Array,
    forward: int,
    plane: int,
    lanes: int,
    leaves: Array,
    likelihoods: int,
    cut_members: Array,
    sources: Array,
    tables: Array,
    tables_floored: bool,
    codes: Array,
    rows: Array,
    weights: Array,
    question: int,
    offsets: Array,
    log_loss: Array,
    answers: Array,
    counts: Array,
) -> None:
    """Answer `question` for `rows`, `lanes` of them at a time. A row's log-loss is NaN if it needs logs.

    A row of `leaves` is a leaf's node, address, span in `sources`, span in `cut_members` (pairs of a node and
    its stride in the table) and first row in `answers`, or -1. `offsets` is scratch.
    """
    zero, one = plain(0), plain(1)
    for leaf in range(likelihoods, len(leaves)):
        if leaves[leaf, 4] == leaves[leaf, 5]:
            for cell in range(leaves[leaf, 3] - leaves[leaf, 2]):
                memory[leaves[leaf, 1] + cell] = tables[sources[leaves[leaf, 2] + cell]]
    for block in range(0, len(rows), lanes):
        count = min(lanes, len(rows) - block)
        chosen = offsets[len(leaves)]
        for lane in range(lanes):
            chosen[lane] = rows[block + min(lane, count - 1)]
        _begin(memory, lanes)
        for leaf in range(len(leaves)):
            node, address, first, end = leaves[leaf, 0], leaves[leaf, 1], leaves[leaf, 2], leaves[leaf, 3]
            shift = offsets[leaf if question == COUNTS else 0]
            if leaf < likelihoods:
                for lane in range(_at(lanes)):
                    shift[lane] = codes[node, _at(chosen[lane])]
                for state in range(end - first):
                    for lane in range(lanes):
                        memory[_at(address + state * lanes + lane)] = (shift[lane] < 0) | (
                            shift[lane] == state
                        )
            elif leaves[leaf, 4] < leaves[leaf, 5]:
                for lane in range(lanes):
                    shift[lane] = 0
                for member in range(leaves[leaf, 4], leaves[leaf, 5]):
                    column, stride = codes[cut_members[member, 0]], cut_members[member, 1]
                    for lane in range(lanes):
                        shift[lane] += max(column[_at(chosen[lane])], 0) * stride
                for cell in range(end - first):
                    source = sources[first + cell]
                    for lane in range(_at(lanes)):
                        memory[_at(address + cell * lanes) + lane] = tables[_at(source + shift[lane])]
        status = run_steps(memory, steps, terms, zero, forward, lanes, zero, one) | tables_floored
        _carry(memory, lanes)
        for lane in range(count):
            log_loss[chosen[lane]] = 0.0 - memory[st.EXPONENT * lanes + lane]
        if question == LOG_LOSS and not status:
            continue
        if question == COUNTS:
            for lane in range(lanes):
                possible = lane < count and log_loss[chosen[lane]] < math.inf
                memory[st.WEIGHT * lanes + lane] = weights[chosen[lane]] if possible else 0.0
        end = len(steps)
        if question == LOG_LOSS and not tables_floored:  # go back only as far as the raised cells
            while steps[end - 1, st.KIND] != st.UNSCALE or memory[steps[end - 1, st.A]] <= _RESCALED:
                end -= 1
        status = run_steps(memory, steps, terms, forward, end, lanes, zero, one)
        total = 0.0
        for leaf in range(len(leaves)):
            address, size = leaves[leaf, 1], leaves[leaf, 3] - leaves[leaf, 2]
            size *= lanes if leaf < likelihoods or leaves[leaf, 4] < leaves[leaf, 5] else 1
            if tables_floored:
                status |= _floor_may_matter(memory, address + plane, size)
            if leaves[leaf, 6] >= 0:
                for cell in range(_at(address + plane), _at(address + plane + size)):
                    total += memory[cell]
        if status or not total < math.inf:
            for lane in range(count):
                log_loss[chosen[lane]] = math.nan
            continue
        for leaf in range(len(leaves)):
            address, first, size = leaves[leaf, 1], leaves[leaf, 2], leaves[leaf, 3] - leaves[leaf, 2]
            if leaf < likelihoods and leaves[leaf, 6] >= 0:
                totals = st.MANTISSA * lanes
                for lane in range(lanes):
                    memory[_at(totals + lane)] = 0.0
                for state in range(size):
                    for lane in range(lanes):
                        cell = address + state * lanes + lane
                        if question == POSTERIORS:
                            memory[_at(cell + plane)] *= memory[_at(cell)]
                        memory[_at(totals + lane)] += memory[_at(cell + plane)]
                for state in range(size):
                    answer = answers[leaves[leaf, 6] + state]
                    for lane in range(count):
                        mass, total = (
                            memory[_at(address + plane + state * lanes + lane)],
                            memory[_at(totals + lane)],
                        )
                        answer[_at(chosen[lane])] = mass / total if total > 0 else 0.0
            elif leaf >= likelihoods and question == COUNTS:
                width = lanes if leaves[leaf, 4] < leaves[leaf, 5] else 1
                shift = offsets[leaf]
                for cell in range(size):
                    source, place = _at(sources[first + cell]), _at(address + cell * width)
                    for lane in range(_at(width)):
                        mass = memory[place + lane] * memory[place + lane + _at(plane)]
                        counts[source + _at(shift[lane])] += mass
