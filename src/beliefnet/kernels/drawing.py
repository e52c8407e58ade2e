"""Choose states: down a tree of products whose forward pass has run, or from parents to children."""

import math

from beliefnet.kernels.jit import helper, kernel
from beliefnet.kernels.types import Array, plain


@helper
def _pick(weights: Array, first: int, count: int, uniform: float) -> int:
    """The index that `uniform` falls on, which never has a weight of zero."""
    total = 0.0
    for index in range(first, first + count):
        total += weights[index]
    left, picked = uniform * total, 0
    for index in range(count):
        if weights[first + index] > 0 and left >= 0:
            picked = index
        left -= weights[first + index]
    return picked


@helper
def _cell(scopes: Array, tensor: int, sizes: Array, states: Array, case: int) -> int:
    cell = 0
    for axis in range(1, scopes[tensor, 0] + 1):
        cell = cell * sizes[scopes[tensor, axis]] + states[scopes[tensor, axis], case]
    return cell


@helper
def _set_states(summed: Array, count: int, choice: int, sizes: Array, states: Array, case: int) -> None:
    for index in range(count - 1):
        states[summed[index], case] = choice % sizes[summed[index]]
        choice //= sizes[summed[index]]
    states[summed[count - 1], case] = choice


@kernel
def descend(
    logs: Array,
    scopes: Array,
    unions: Array,
    links: Array,
    addresses: Array,
    sizes: Array,
    uniforms: Array,
    states: Array,
    weights: Array,
    scratch: Array,
) -> None:
    """Choose what each product summed out, given what later products chose: at random, or the best.

    `states` (variables by cases) starts as zeros. The best is taken if `uniforms` is empty. `weights`, and
    each of the three rows of `scratch`, has room for any one product's choices.
    """
    summed, in_x, in_y = scratch[0], scratch[1], scratch[2]
    for z in range(len(scopes) - 1, -1, -1):
        x, y = links[0, z], links[1, z]
        if x < 0 or scopes[z, 0] == unions[z, 0]:
            continue
        count, choices, kept, case = plain(0), 1, 1, plain(0)
        for axis in range(1, unions[z, 0] + 1):
            if kept <= scopes[z, 0] and scopes[z, kept] == unions[z, axis]:
                kept += 1
            else:
                summed[count] = unions[z, axis]
                choices *= sizes[summed[count]]
                count += 1
        for choice in range(choices - 1, -1, -1):
            _set_states(summed, count, choice, sizes, states, case)
            in_x[choice], in_y[choice] = (
                _cell(scopes, x, sizes, states, case),
                _cell(scopes, y, sizes, states, case),
            )
        for case in range(states.shape[1]):
            from_x = addresses[x] + _cell(scopes, x, sizes, states, case) - in_x[0]
            from_y = addresses[y] + _cell(scopes, y, sizes, states, case) - in_y[0]
            picked = plain(0)
            for choice in range(choices):
                weights[choice] = logs[from_x + in_x[choice]] + logs[from_y + in_y[choice]]
                if weights[choice] > weights[picked]:
                    picked = choice
            if uniforms.size:
                largest = weights[picked]
                for choice in range(choices):
                    weights[choice] = math.exp(weights[choice] - largest)
                picked = _pick(weights, plain(0), choices, uniforms[summed[0], case])
            _set_states(summed, count, picked, sizes, states, case)


@kernel
def draw_children(
    nodes: Array,
    cards: Array,
    family_starts: Array,
    families: Array,
    table_starts: Array,
    tables: Array,
    uniforms: Array,
    states: Array,
) -> None:
    """Draw each of `nodes` in turn from the row of its table that its parents' states select."""
    for node in nodes:
        for case in range(states.shape[1]):
            row = 0
            for member in range(family_starts[node], family_starts[node + 1] - 1):
                row = row * cards[families[member]] + states[families[member], case]
            first = table_starts[node] + row * cards[node]
            states[node, case] = _pick(tables, first, cards[node], uniforms[node, case])
