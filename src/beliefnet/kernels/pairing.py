"""Turn an elimination order into a tree of products of two tensors.

Row t of `scopes` is tensor t's number of axes and then their variables. Every tensor lists its variables by
rising `axis_keys`, so any two agree on the order of the axes they share. The leaves come first; product p
makes tensor `leaves + p`, and sums out each variable that no other tensor still holds.
"""

import math

from beliefnet.kernels.jit import helper, kernel
from beliefnet.kernels.types import Array, plain


@kernel
def leaf_scopes(
    member_starts: Array,
    members: Array,
    leaves: Array,
    likelihoods: int,
    sizes: Array,
    axis_keys: Array,
    by_row: bool,
    scopes: Array,
) -> None:
    """The first `likelihoods` leaves hold one node each, and the rest its family, without cut variables.

    With `by_row`, a leaf whose numbers differ from row to row also gets the row, the last variable.
    """
    for leaf in range(len(leaves)):
        end = member_starts[leaves[leaf] + 1]
        first = end - 1 if leaf < likelihoods else member_starts[leaves[leaf]]
        width = 0
        for member in range(first, end):
            variable = members[member]
            if sizes[variable] > 1:
                width += 1
                axis = width
                while axis > 1 and axis_keys[scopes[leaf, axis - 1]] > axis_keys[variable]:
                    scopes[leaf, axis] = scopes[leaf, axis - 1]
                    axis -= 1
                scopes[leaf, axis] = variable
        if by_row and (leaf < likelihoods or width < end - first):
            width += 1
            scopes[leaf, width] = len(sizes) - 1
        scopes[leaf, 0] = width


@helper
def _unite(scopes: Array, axis_keys: Array, sizes: Array, x: int, y: int, united: Array) -> float:
    """Write the scope of x and y together to `united`, and return its number of cells."""
    i, j, width, cells = 1, 1, 0, 1.0
    while i <= scopes[x, 0] or j <= scopes[y, 0]:
        from_x = axis_keys[scopes[x, i]] if i <= scopes[x, 0] else math.inf
        from_y = axis_keys[scopes[y, j]] if j <= scopes[y, 0] else math.inf
        width += 1
        united[width] = scopes[x, i] if from_x <= from_y else scopes[y, j]
        cells *= sizes[united[width]]
        i += from_x <= from_y
        j += from_y <= from_x
    united[0] = width
    return cells


@helper
def _multiply(
    scopes: Array, unions: Array, axis_keys: Array, sizes: Array, holders: Array, x: int, y: int, z: int
) -> tuple[float, float]:
    """Give z its scope; return the terms of the product and the cells of z."""
    terms = _unite(scopes, axis_keys, sizes, x, y, unions[z])
    for axis in range(1, scopes[x, 0] + 1):
        holders[scopes[x, axis]] -= 1
    for axis in range(1, scopes[y, 0] + 1):
        holders[scopes[y, axis]] -= 1
    width, cells = 0, 1.0
    for axis in range(1, unions[z, 0] + 1):
        variable = unions[z, axis]
        if holders[variable]:
            holders[variable] += 1
            width += 1
            scopes[z, width] = variable
            cells *= sizes[variable]
    scopes[z, 0] = width
    return terms, cells


@helper
def _file(scopes: Array, ranks: Array, tensor: int, heads: Array, following: Array) -> None:
    """Put a tensor in the bucket of the first of its variables to be eliminated."""
    bucket = len(heads) - 1
    for axis in range(1, scopes[tensor, 0] + 1):
        bucket = min(bucket, ranks[scopes[tensor, axis]])
    following[tensor] = heads[bucket]
    heads[bucket] = tensor


@helper
def _insert(bucket: Array, count: int, cells: Array, tensor: int) -> None:
    """Add a tensor to the first `count` of `bucket`, which run from largest to smallest."""
    while count and cells[bucket[count - 1]] < cells[tensor]:
        bucket[count] = bucket[count - 1]
        count -= 1
    bucket[count] = tensor


@kernel
def pair_up(
    leaves: Array,
    likelihood_of: Array,
    sizes: Array,
    ranks: Array,
    axis_keys: Array,
    holders: Array,
    heads: Array,
    scopes: Array,
    unions: Array,
    links: Array,
    amounts: Array,
) -> int:
    """Choose the products, bucket by bucket, and return the number of tensors.

    `links` starts as -1 and gains, for each tensor, its two operands (the larger first) and the product that
    uses it; its other two rows are scratch. `amounts` gains each tensor's cells and terms, and `unions` its
    terms' scope.
    """
    left, right, user, following, bucket = links[0], links[1], links[2], links[3], links[4]
    cells, terms = amounts[0], amounts[1]
    for leaf in range(len(leaves)):
        cells[leaf] = _unite(scopes, axis_keys, sizes, leaf, leaf, unions[leaf])
        for axis in range(1, scopes[leaf, 0] + 1):
            holders[scopes[leaf, axis]] += 1
        _file(scopes, ranks, leaf, heads, following)
    z = len(leaves)
    for rank in range(len(heads) - 1):
        count, waiting = plain(0), heads[rank]
        while waiting >= 0 or count > 1:
            if waiting >= 0:
                x, waiting = waiting, following[waiting]
                if user[x] >= 0:
                    continue
                # A likelihood joins its own table now, or it would meet a far larger tensor later.
                y = likelihood_of[leaves[x]] if x < len(leaves) and ranks[leaves[x]] != rank else -1
                if y < 0:
                    _insert(bucket, count, cells, x)
                    count += 1
                    continue
            else:
                x, partner, least = bucket[count - 1], 0, math.inf
                for index in range(count - 2, -1, -1):
                    if cells[bucket[index]] >= least:
                        break
                    together = _unite(scopes, axis_keys, sizes, x, bucket[index], unions[z])
                    if together < least:
                        partner, least = index, together
                y = bucket[partner]
                count -= 2
                for index in range(partner, count):
                    bucket[index] = bucket[index + 1]
            terms[z], cells[z] = _multiply(scopes, unions, axis_keys, sizes, holders, x, y, z)
            left[z], right[z] = (x, y) if cells[x] >= cells[y] else (y, x)
            user[x] = user[y] = z
            _insert(bucket, count, cells, z)
            count += 1
            z += 1
        if count:
            _file(scopes, ranks, bucket[0], heads, following)
    return z
