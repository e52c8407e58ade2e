"""Direct arcs for the dependence that a model with factors leaves unexplained."""

from collections.abc import Iterator
from math import prod

import numpy as np

from beliefnet.learning.cases import Cases, Structure
from beliefnet.learning.completion import complete
from beliefnet.learning.graph import Graph
from beliefnet.learning.parameters import Model
from beliefnet.learning.scores import Penalty
from beliefnet.learning.task import Task
from beliefnet.model.arrays import Floats

_FEATURES = 8  # of an unordered column, the commonest states
_REFUSALS = 200


def add_arcs(task: Task, model: Model) -> Structure:
    """The model's structure with at most one more parent, listed last, for each column."""
    cases, allowed = task.cases, task.constraints.allowed
    cards = model.layout.cards
    graph, gained, refusals = Graph(cards, model.parents, task.budget), set[int](), 0

    def lines(node: int) -> int:
        return prod(cards[list(model.parents[node])].tolist())

    for pair in _best_pairs(cases, model, task.penalty, task.rng):
        for child, parent in sorted((pair, pair[::-1]), key=lambda arc: lines(arc[0])):
            if child in gained or not allowed[child, parent] or not graph.can_add(parent, child):
                continue
            if graph.change({child: (*graph.parents[child], parent)}):
                gained.add(child)
            else:
                refusals += 1
            break
        if refusals > _REFUSALS + cases.nodes:
            break
    return graph.parents


def _best_pairs(
    cases: Cases, model: Model, penalty: Penalty, rng: np.random.Generator
) -> Iterator[tuple[int, int]]:
    """The pairs for which one more additive effect would pay, by a score test, the best first."""
    whole = complete(cases, model, rng)
    blocks = [_residuals(cases, whole, model, node) for node in range(cases.nodes)]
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
    return zip(first[order].tolist(), second[order].tolist(), strict=True)


def _residuals(cases: Cases, whole: Cases, model: Model, node: int) -> Floats:
    """Features of the node's state, less what its parents lead one to expect; zero at a gap."""
    states = int(cases.cards[node])
    features = np.arange(states, dtype=np.float64)[None]
    if states > 2 and not cases.ordered[node]:
        commonest = np.argsort(-cases.count([node]), kind="stable")
        features = np.eye(states)[commonest[: min(states - 1, _FEATURES)]]
    expected = features @ model.tables[node].reshape(-1, states).T
    residuals = features[:, whole.codes[node]] - expected[:, whole.cells(model.parents[node])]
    return np.asarray(residuals * (cases.codes[node] >= 0))
