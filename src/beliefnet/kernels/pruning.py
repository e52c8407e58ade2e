"""Find the nodes and states that a question can do without."""

from beliefnet.kernels.jit import kernel
from beliefnet.kernels.types import Array


@kernel
def mark_ancestors(order: Array, family_starts: Array, families: Array, marked: Array) -> None:
    for position in range(len(order) - 1, -1, -1):
        node = order[position]
        if marked[node]:
            for member in range(family_starts[node], family_starts[node + 1]):
                marked[families[member]] = True


@kernel
def rule_out_states(
    nodes: Array,
    starts: Array,
    family_starts: Array,
    families: Array,
    table_starts: Array,
    tables: Array,
    alive: Array,
    changed_at: Array,
    checked_at: Array,
    supported: Array,
    states: Array,
) -> None:
    """Clear from `alive` each state that, in the table of one of `nodes`, meets only zeros among live states.

    A table is looked at again whenever one of its family has changed since it was last checked.
    """
    clock = 1
    changing = True
    while changing:
        changing = False
        for visit in range(2 * len(nodes)):
            node = nodes[visit if visit < len(nodes) else 2 * len(nodes) - 1 - visit]
            first, last = family_starts[node], family_starts[node + 1] - 1
            stale = False
            for member in range(first, last + 1):
                stale |= changed_at[families[member]] > checked_at[node]
            if not stale:
                continue
            unsupported = 0
            for member in range(first, last + 1):
                states[member] = starts[families[member]]
                for state in range(starts[families[member]], starts[families[member] + 1]):
                    supported[state] = False
                    unsupported += alive[state]
            width = starts[node + 1] - starts[node]
            row = table_starts[node]
            while unsupported and row < table_starts[node + 1]:
                live = True
                for member in range(first, last):
                    live &= alive[states[member]]
                if live:
                    possible = False
                    for state in range(starts[node], starts[node + 1]):
                        if alive[state] and tables[row + state - starts[node]] > 0:
                            possible = True
                            unsupported -= not supported[state]
                            supported[state] = True
                    if possible:
                        for member in range(first, last):
                            unsupported -= not supported[states[member]]
                            supported[states[member]] = True
                row += width
                for member in range(last - 1, first - 1, -1):
                    states[member] += 1
                    if states[member] < starts[families[member] + 1]:
                        break
                    states[member] = starts[families[member]]
            clock += 1
            checked_at[node] = clock
            if unsupported:
                changing = True
                for member in range(first, last + 1):
                    for state in range(starts[families[member]], starts[families[member] + 1]):
                        if alive[state] and not supported[state]:
                            alive[state] = False
                            changed_at[families[member]] = clock
