"""Parents before children.

Not graphlib: its objects for each node set off the garbage collector, and made large networks several times
slower to build.
"""

from collections.abc import Sequence

from beliefnet.errors import ModelError

_NEW, _OPEN, _PLACED = range(3)


def parents_first(parents: Sequence[Sequence[int]], names: Sequence[object]) -> list[int]:
    """All positions, in their own order as far as the arcs allow. `names` are for describing a cycle."""
    order: list[int] = []
    marks, waiting = bytearray(len(parents)), list(reversed(range(len(parents))))
    while waiting:
        node = waiting[-1]
        if marks[node] == _NEW:
            marks[node] = _OPEN
            for parent in parents[node]:
                if marks[parent] == _NEW:
                    waiting.append(parent)
                elif marks[parent] == _OPEN:
                    path = [other for other in dict.fromkeys(reversed(waiting)) if marks[other] == _OPEN]
                    cycle = [parent, *path[: path.index(parent) + 1]]
                    raise ModelError(f"The arcs form a cycle: {' -> '.join(str(names[i]) for i in cycle)}.")
        elif marks[waiting.pop()] == _OPEN:
            marks[node] = _PLACED
            order.append(node)
    return order
