"""Further arcs, for the dependence that a model leaves unexplained."""

from math import prod

import numpy as np

from beliefnet.inference.plan import cost
from beliefnet.learning.cases import Cases, Structure
from beliefnet.learning.completion import complete
from beliefnet.learning.graph import Graph, grown
from beliefnet.learning.parameters import Model
from beliefnet.learning.scores import Penalty
from beliefnet.learning.task import Task
from beliefnet.model.arrays import Floats

_FEATURES, _ALL_FEATURES = 8, 12_000  # an unordered column is tested by its commonest states
_TRIES = 200
_GENEROSITY = 3


def with_more_arcs(task: Task, model: Model) -> Model | None:
    """The model with new arcs that have no effect yet, ready for EM. None if no arc would pay."""
    parents = _add_arcs(task, model)
    tables = [
        table if new == old else np.repeat(table[..., None, :], model.layout.cards[new[-1]], axis=-2)
        for table, old, new in zip(model.tables, model.parents, parents, strict=True)
    ]
    return None if parents == model.parents else Model(parents, tables, tables)


def _add_arcs(task: Task, model: Model) -> Structure:
    """The model's structure with at most one more parent, listed last, for each node.

    An arc may use the budget in proportion to its gain, so that a weak one cannot crowd out the rest.
    """
    columns, cards = task.cases.nodes, model.layout.cards
    pairs = _best_pairs(task.cases, model, task.penalty, task.rng)[: _TRIES + 2 * len(cards)]
    at_stake = sum(gain for gain, *_ in pairs)

    def lines(node: int) -> int:
        return prod(cards[list(model.parents[node])].tolist())

    def is_allowed(parent: int, child: int) -> bool:
        return parent >= columns or (child < columns and task.constraints.allowed[child, parent])

    def grow(graph: Graph) -> Structure:
        budget, gained = graph.budget, set[int]()
        graph.cells = cost(model.layout).cells
        for gain, *pair in pairs:
            for child, parent in sorted((pair, pair[::-1]), key=lambda arc: lines(arc[0])):
                if child not in gained and is_allowed(parent, child) and graph.can_add(parent, child):
                    graph.budget = min(budget, graph.cells + budget * gain / at_stake * _GENEROSITY)
                    if graph.allows(family := {child: (*graph.parents[child], parent)}):
                        graph.change(family)
                        gained.add(child)
                    break
        return graph.parents

    return grown(cards, model.parents, task.budget, grow)


def _best_pairs(
    cases: Cases, model: Model, penalty: Penalty, rng: np.random.Generator
) -> list[tuple[float, int, int]]:
    """The pairs for which one more additive effect would pay, by a score test, each after its gain."""
    whole = complete(cases, model, rng)
    blocks = [_residuals(whole, model, node) for node in range(whole.nodes)]
    for block, codes in zip(blocks, cases.codes, strict=False):
        block[:, codes < 0] = 0
    sizes = np.array([len(block) for block in blocks])
    starts, residuals = np.cumsum(sizes) - sizes, np.concatenate(blocks, dtype=np.float32)
    residuals *= np.sqrt(cases.weights, dtype=np.float32)
    evidence = (residuals @ residuals.T) ** 2
    residuals **= 2
    evidence /= (residuals / cases.weights.astype(np.float32)) @ residuals.T + 1e-3
    bits = np.add.reduceat(np.add.reduceat(evidence, starts), starts, axis=1) / (2 * np.log(2))
    gains = np.triu(bits - penalty.bits(cases, 1, np.outer(sizes, sizes)) + penalty.bits(cases, 0, 0), 1)
    first, second = np.nonzero(gains > 0)
    order = np.argsort(-gains[first, second], kind="stable")
    return list(zip(gains[first, second][order], first[order].tolist(), second[order].tolist(), strict=True))


def _residuals(cases: Cases, model: Model, node: int) -> Floats:
    """Features of the node's state in each row, less what its parents lead one to expect."""
    states = int(cases.cards[node])
    features = np.arange(states, dtype=np.float64)[None]
    if states > 2 and not cases.ordered[node]:
        commonest = np.argsort(-cases.count([node]), kind="stable")
        features = np.eye(states)[
            commonest[: min(states - 1, _FEATURES, max(_ALL_FEATURES // cases.nodes, 1))]
        ]
    expected = features @ model.tables[node].reshape(-1, states).T
    return np.asarray(features[:, cases.codes[node]] - expected[:, cases.cells(model.parents[node])])
