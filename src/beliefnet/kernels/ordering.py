"""Elimination orders. A factor is a list of variables: `members[member_starts[f]:member_starts[f + 1]]`."""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from beliefnet.kernels.jit import helper, kernel
from beliefnet.kernels.types import Array, plain

_ONE = np.uint64(1)


@kernel
def peel(
    member_starts: Array, members: Array, sizes: Array, order: Array, in_core: Array, scratch: Array
) -> tuple[int, float]:
    """Eliminate each variable that only one factor links to others, which uses up a tree in linear time.

    Variables of size 1 take no part. `scratch` is two rows of zeros. Fills the start of `order`, clears
    those variables from `in_core`, and returns their number and the cells of their cliques.
    """
    links, linking = scratch[0], scratch[1]  # with one link left, the XOR of the factors names it
    for factor in range(len(member_starts) - 1):
        free = 0
        for member in range(member_starts[factor], member_starts[factor + 1]):
            free += in_core[members[member]]
        if free > 1:
            for member in range(member_starts[factor], member_starts[factor + 1]):
                links[members[member]] += 1
                linking[members[member]] ^= factor
    queued = 0
    for variable in range(len(in_core)):
        if in_core[variable] and links[variable] <= 1:
            order[queued] = variable
            queued += 1
    done, cells = 0, 0.0
    while done < queued:
        variable = order[done]
        done += 1
        in_core[variable] = False
        clique = float(sizes[variable])
        if links[variable]:
            factor, free, other = linking[variable], 0, 0
            for member in range(member_starts[factor], member_starts[factor + 1]):
                if in_core[members[member]]:
                    other = members[member]
                    free += 1
                    clique *= sizes[other]
            if free == 1:
                links[other] -= 1
                linking[other] ^= factor
                if links[other] == 1:
                    order[queued] = other
                    queued += 1
        cells += clique
    return done, cells


@kernel
def link(member_starts: Array, members: Array, numbers: Array, graph: Array) -> None:
    """Join, in the bit matrix `graph`, the variables that share a factor. A number below 0 leaves one out."""
    for factor in range(len(member_starts) - 1):
        for first in range(member_starts[factor], member_starts[factor + 1]):
            for second in range(member_starts[factor], member_starts[factor + 1]):
                a, b = numbers[members[first]], numbers[members[second]]
                if a >= 0 and b >= 0 and a != b:
                    graph[a, b >> 6] |= _ONE << np.uint64(b & 63)


@helper
def _weight_apart(graph: Array, weights: Array, a: int, b: int) -> float:
    """The weight of a's neighbours that are not b's, where b itself counts if it is a's neighbour."""
    total = 0.0
    for word in range(graph.shape[1]):
        bits = graph[a, word] & ~graph[b, word]
        while bits:
            total += weights[word * 64 + np.int64(trailing_zeros(bits))]
            bits &= bits - _ONE
    return total


@helper
def _list_shared(graph: Array, a: int, b: int, listed: Array) -> int:
    count = 0
    for word in range(graph.shape[1]):
        bits = graph[a, word] & graph[b, word]
        while bits:
            listed[count] = word * 64 + np.int64(trailing_zeros(bits))
            count += 1
            bits &= bits - _ONE
    return count


@kernel
def eliminate_greedily(
    graph: Array,
    sizes: Array,
    weights: Array,
    handicaps: Array,
    size_share: float,
    limit: float,
    order: Array,
    numbers: Array,
    lists: Array,
) -> float:
    """Use up `graph`, always taking the variable that adds the least weight of links; return the cells.

    A variable's score is its missing links' weight, times its clique's size to the power `size_share`,
    times its handicap. Scores are kept up to date link by link. Gives up once the cells pass `limit`.
    `numbers` is three rows of scratch floats and `lists` two of integers.
    """
    count = len(order)
    fill, bulk, score = numbers[0], numbers[1], numbers[2]
    around, shared = lists[0], lists[1]
    for variable in range(count):
        fill[variable] = 0.0
        bulk[variable] = 1.0
    for variable in range(count):
        growth = float(sizes[variable]) ** size_share
        bulk[variable] *= growth
        for index in range(_list_shared(graph, variable, variable, around)):
            other = around[index]
            bulk[other] = min(bulk[other] * growth, 1e200)
            apart = _weight_apart(graph, weights, variable, other) - weights[other]
            fill[variable] += weights[other] * apart / 2
    cells = 0.0
    for step in range(count):
        best, best_score = plain(0), math.inf
        for variable in range(count):
            score[variable] = (fill[variable] + 0.01) * bulk[variable] * handicaps[variable]
        for variable in range(count):
            if score[variable] < best_score:
                best, best_score = variable, score[variable]
        order[step] = best
        degree = _list_shared(graph, best, best, around)
        clique = float(sizes[best])
        for index in range(degree):
            clique *= sizes[around[index]]
        cells += clique
        if cells > limit:
            return cells
        for first in range(degree):
            a = around[first]
            for second in range(first):
                b = around[second]
                if graph[a, b >> 6] >> np.uint64(b & 63) & _ONE:
                    continue
                for index in range(_list_shared(graph, a, b, shared)):
                    fill[shared[index]] -= weights[a] * weights[b]
                fill[a] += weights[b] * _weight_apart(graph, weights, a, b)
                fill[b] += weights[a] * _weight_apart(graph, weights, b, a)
                bulk[a] *= float(sizes[b]) ** size_share
                bulk[b] *= float(sizes[a]) ** size_share
                graph[a, b >> 6] |= _ONE << np.uint64(b & 63)
                graph[b, a >> 6] |= _ONE << np.uint64(a & 63)
        shrink = float(sizes[best]) ** -size_share
        for index in range(degree):
            a = around[index]
            graph[a, best >> 6] &= ~(_ONE << np.uint64(best & 63))
            fill[a] -= weights[best] * _weight_apart(graph, weights, a, best)
            bulk[a] *= shrink
        fill[best] = math.inf
    return cells
