"""How large a network is, and what a query on it will cost."""

from dataclasses import dataclass

import numpy as np

from beliefnet.display import Displayable
from beliefnet.inference.beliefs import Likelihoods
from beliefnet.inference.budget import memory_budget
from beliefnet.inference.engine import engine_for
from beliefnet.model import Network


@dataclass(frozen=True)
class Info(Displayable):
    """The cost is that of all marginals in one pass without evidence; hard evidence only lowers it.

    `cells` counts the cliques' cells, time is in proportion to `terms`, and `memory` and `budget` are bytes.
    """

    network: Network
    nodes: int
    arcs: int
    states: int
    parameters: int
    cells: float
    largest_table: float
    terms: float
    memory: float
    budget: int


def info(net: Network) -> Info:
    """The network's size and the cost of a query, found without running one."""
    engine = engine_for(net)
    layout = engine.layout
    plan = engine.whole if engine.is_quick else engine.plan(Likelihoods(engine.neutral), engine.everything)
    return Info(
        network=net,
        nodes=len(net),
        arcs=len(net.arcs),
        states=int(layout.starts[-1]),
        parameters=int((np.diff(layout.table_starts) // layout.cards * (layout.cards - 1)).sum()),
        budget=memory_budget(),
        **plan.cost._asdict(),
    )
