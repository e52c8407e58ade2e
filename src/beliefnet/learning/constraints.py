"""What the user knows about the arcs before the data is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Self

import numpy as np

from beliefnet.errors import BeliefnetError, suggest
from beliefnet.learning.cases import Structure
from beliefnet.model.arrays import Flags

Arcs = Iterable[Sequence[str]]


@dataclass(frozen=True)
class Constraints:
    """`allowed[child, parent]`, the arcs that must stay, and those a search begins with."""

    allowed: Flags
    required: Structure
    start: Structure
    has_start: bool

    @property
    def suit_a_tree(self) -> bool:
        return not self.has_start and all(len(parents) < 2 for parents in self.required)

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        required: Arcs = (),
        forbidden: Arcs = (),
        tiers: Iterable[Iterable[str]] = (),
        start: Arcs | None = None,
    ) -> Self:
        positions = _Positions((name, position) for position, name in enumerate(names))
        allowed = ~np.eye(len(names), dtype=bool)
        for parent, child in forbidden:
            allowed[positions[child], positions[parent]] = False
        earlier: list[int] = []
        for tier in tiers:
            members = [positions[name] for name in tier]
            if twice := set(members) & set(earlier):
                raise BeliefnetError(f"{names[min(twice)]!r} is in two tiers.")
            allowed[np.ix_(earlier, members)] = False
            earlier += members

        def structure(arcs: Arcs, what: str) -> Structure:
            parents: list[tuple[int, ...]] = [() for _ in names]
            for parent, child in dict.fromkeys(map(tuple, arcs)):
                if parent != child and not allowed[positions[child], positions[parent]]:
                    raise BeliefnetError(
                        f"The {what} arc {parent!r} -> {child!r} is forbidden, or leads to an earlier tier."
                    )
                parents[positions[child]] += (positions[parent],)
            try:
                TopologicalSorter(dict(enumerate(parents))).prepare()
            except CycleError as error:
                cycle = " -> ".join(names[node] for node in error.args[1])
                raise BeliefnetError(f"The {what} arcs form a cycle: {cycle}.") from None
            return [tuple(sorted(own)) for own in parents]

        kept = structure(required, "required")
        return cls(allowed, kept, structure([*required, *(start or ())], "starting"), start is not None)


class _Positions(dict[str, int]):
    def __missing__(self, name: str) -> int:
        raise BeliefnetError(f"An arc or a tier names {name!r}, which is not a node. {suggest(name, self)}")
