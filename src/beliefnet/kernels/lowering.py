"""Lower a tree of products to steps, and find where each leaf's numbers come from."""

from beliefnet.kernels import steps as st
from beliefnet.kernels.jit import helper, kernel
from beliefnet.kernels.types import Array, plain

_SHORTEST_RUN = 4
_INNER_TERMS = 128
_INNER_CELLS = 2048


@helper
def _find_strides(scope: Array, union: Array, sizes: Array, strides: Array) -> None:
    own, stride = scope[0], 1
    for axis in range(union[0], 0, -1):
        if own and scope[own] == union[axis]:
            strides[axis] = stride
            stride *= sizes[union[axis]]
            own -= 1
        else:
            strides[axis] = 0


@helper
def _repeat(terms: Array, first: int, count: int, size: int, strides: Array, axis: int) -> int:
    """Extend the `count` terms from `first` along one more axis; return their new number."""
    if terms.shape[1]:
        for role in range(3):
            for index in range(first, first + count * (size - 1)):
                terms[role, index + count] = terms[role, index] + strides[role, axis]
    return count * size


@helper
def _write_product(step: Array, strides: Array, last: int, target: int, a: int, b: int) -> None:
    """Choose the kind of product from which operands move along the last axis."""
    if not strides[a, last]:
        a, b = b, a
    step[st.TARGET_ROLE], step[st.A_ROLE], step[st.B_ROLE] = target, a, b
    if step[st.RUN] == 1:
        step[st.KIND] = st.SINGLE
    elif not strides[target, last]:
        step[st.KIND] = st.SUMMED
    else:
        step[st.KIND] = st.ALIGNED if strides[b, last] else st.SCALED


@kernel
def lower(
    scopes: Array,
    unions: Array,
    links: Array,
    leaves: int,
    sizes: Array,
    places: Array,
    wanted: Array,
    steps: Array,
    terms: Array,
    strides: Array,
) -> tuple[int, int, int]:
    """Write the forward steps from the start of `steps`, and the backward ones back from its end.

    `places` has a row each for a tensor's cells, its address, its derivative's and its scale's. Derivatives
    are taken of `wanted` tensors and on the way to them. Returns the numbers of forward steps, backward
    steps and terms. With room for one step and no terms, it only counts them.
    """
    cells, address, derivative, scale = places[0], places[1], places[2], places[3]
    forward, backward, used, final = 0, 0, plain(0), len(steps) - 1
    for z in range(len(scopes)):
        if z >= leaves:
            tensors = (z, links[0, z], links[1, z])
            wanted[z] |= wanted[tensors[1]] or wanted[tensors[2]]
            union, last = unions[z], unions[z, 0]
            for role in range(3):
                _find_strides(scopes[tensors[role]], union, sizes, strides[role])
            axis, run, alike = last, 1, True
            while axis:
                for role in range(3):
                    alike &= strides[role, axis] == strides[role, last] * run
                if not alike:
                    break
                run *= sizes[union[axis]]
                axis -= 1
            if run < _SHORTEST_RUN:
                axis, run = last, 1
            inner = outer = plain(1)
            while axis:
                longer = inner * sizes[union[axis]]
                if inner * run > 1 and (longer > _INNER_TERMS or longer * run > _INNER_CELLS):
                    break
                inner = _repeat(terms, used, inner, sizes[union[axis]], strides, axis)
                axis -= 1
            for kept in range(2):  # summed axes turn fastest, so that a block of z stays in the cache
                for other in range(axis, 0, -1):
                    if (strides[0, other] > 0) == kept:
                        outer = _repeat(terms, used + inner, outer, sizes[union[other]], strides, other)
            for role in range(3):
                target = tensors[role]
                if role and not wanted[target]:
                    continue
                backward += role > 0
                step = steps[max(final + 1 - backward, 0) if role else min(forward, final)]
                step[st.RUN], step[st.INNER], step[st.OUTER] = run, used, used + inner
                step[st.END], step[st.SIZE], step[st.BLOCK] = (
                    used + inner + outer,
                    cells[target],
                    cells[target],
                )
                for other in range(1, axis + 1):
                    if strides[role, other]:
                        step[st.BLOCK] = strides[role, other]
                _write_product(step, strides, last, role, (role + 1) % 3, (role + 2) % 3)
                step[st.TARGET] = derivative[target] if role else address[z]
                for column, source in ((st.A, step[st.A_ROLE]), (st.B, step[st.B_ROLE])):
                    step[column] = address[tensors[source]] if source else derivative[z]
            forward += 1
            used += inner + outer
        for pair in range(2):
            if z >= leaves if pair == 0 else links[2, z] < 0:
                for way in range(1 + wanted[z]):
                    backward += way
                    step = steps[max(final + 1 - backward, 0) if way else min(forward, final)]
                    step[st.KIND], step[st.SIZE] = st.RESCALE + 2 * pair + way, cells[z]
                    step[st.TARGET], step[st.A], step[st.B] = address[z], scale[z], derivative[z]
                forward += 1
    return forward, backward, used


@kernel
def locate_leaves(
    scopes: Array,
    leaves: Array,
    likelihoods: int,
    starts: Array,
    family_starts: Array,
    families: Array,
    table_starts: Array,
    alive: Array,
    strides: Array,
    sources: Array,
) -> None:
    """Fill `sources` with the place of each leaf cell among all states, or for a table among all tables."""
    filled = 0
    for leaf in range(len(leaves)):
        node = leaves[leaf]
        end = family_starts[node + 1]
        corner, stride = (starts[node] if leaf < likelihoods else table_starts[node]), 1
        for member in range(end - 1, end - 2 if leaf < likelihoods else family_starts[node] - 1, -1):
            variable = families[member]
            strides[variable] = stride
            state = starts[variable]
            while not alive[state]:
                state += 1
                corner += stride
            stride *= starts[variable + 1] - starts[variable]
        sources[filled] = corner
        count = 1
        for axis in range(scopes[leaf, 0], 0, -1):
            variable = scopes[leaf, axis]
            if variable == len(starts) - 1:  # the row
                continue
            copies, lowest = 0, 0
            for state in range(starts[variable], starts[variable + 1]):
                if alive[state]:
                    if copies:
                        shift = (state - lowest) * strides[variable]
                        for index in range(filled, filled + count):
                            sources[index + copies * count] = sources[index] + shift
                    else:
                        lowest = state
                    copies += 1
            count *= copies
        filled += count
