"""The steps of a search over graphs. `parents[node]` lists a node's parents, and ends at the first -1."""

from numba.cpython.unsafe.numbers import trailing_zeros

from beliefnet.kernels.jit import kernel
from beliefnet.kernels.types import Array


@kernel
def find_ancestors(parents: Array, stack: Array, visited: Array, ancestors: Array) -> None:
    """Set a bit in `ancestors[node]` for each node above it. `visited` and `ancestors` start at zero."""
    for start in range(len(parents)):
        depth = 0 if visited[start] == 0 else -1
        stack[0] = start
        while depth >= 0:
            node = stack[depth]
            parent = parents[node, visited[node]]
            if parent < 0:
                depth -= 1
            elif visited[parent] == 0 and parents[parent, 0] >= 0:
                depth += 1
                stack[depth] = parent
            else:
                visited[node] += 1
                for word in range(ancestors.shape[1]):
                    ancestors[node, word] |= ancestors[parent, word]
                ancestors[node, parent >> 6] |= 1 << (parent & 63)


@kernel
def best_move(
    gains: Array, ceilings: Array, parents: Array, ancestors: Array, barred: Array, record: float
) -> tuple[float, int, int, bool]:
    """The gain, child and parent of the best arc to add or remove, and whether to add it back reversed.

    `gains[child, parent]` is for adding or removing that arc alone, and `ceilings[child]` is at least the
    largest of them. An arc that is `barred` is left as it is, unless the gain passes `record`. The child is
    -1 if there is no move.
    """
    best, best_child, best_parent, reverse = -1e300, -1, -1, False
    for child in range(len(gains)):
        for parent in parents[child]:
            if parent < 0:
                break
            gain = gains[child, parent] + gains[parent, child]
            if gain > best and (gain > record or not barred[parent, child]):
                detour = 0
                for other in parents[child]:
                    if other >= 0:
                        detour |= ancestors[other, parent >> 6] >> (parent & 63) & 1
                if not detour:
                    best, best_child, best_parent, reverse = gain, child, parent, True
    for child in range(len(gains)):
        if ceilings[child] > best:
            for parent in range(len(gains)):
                gain = gains[child, parent]
                if (
                    gain > best
                    and (gain > record or not barred[child, parent])
                    and not ancestors[parent, child >> 6] >> (child & 63) & 1
                ):
                    best, best_child, best_parent, reverse = gain, child, parent, False
    return best, best_child, best_parent, reverse


@kernel
def clique_cells(parents: Array, ranks: Array, sizes: Array, later: Array) -> float:
    """The cells in the cliques that come of summing out the nodes by rank.

    `sizes` holds the number of states at each rank, and `later` is a zeroed bit matrix.
    """
    for node in range(len(parents)):
        first = ranks[node]
        for parent in parents[node]:
            if parent < 0:
                break
            first = min(first, ranks[parent])
        later[first, ranks[node] >> 6] |= 1 << (ranks[node] & 63)
        for parent in parents[node]:
            if parent < 0:
                break
            later[first, ranks[parent] >> 6] |= 1 << (ranks[parent] & 63)
    cells = 0.0
    for rank in range(len(parents)):
        later[rank, rank >> 6] &= ~(1 << (rank & 63))
        clique, heir = float(sizes[rank]), -1
        for word in range(rank >> 6, later.shape[1]):
            bits = later[rank, word]
            while bits:
                other = 64 * word + trailing_zeros(bits)
                heir = other if heir < 0 else heir
                clique *= sizes[other]
                bits &= bits - 1
            if heir >= 0:
                later[heir, word] |= later[rank, word]
        cells += clique
    return cells
