"""Networks with hidden common causes: one for all columns, and under it a tree of one for each group."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from beliefnet import progress
from beliefnet.learning.cases import Cases, Structure
from beliefnet.learning.clustering import Group, find_groups
from beliefnet.learning.graph import Graph
from beliefnet.learning.parameters import Model, maximise
from beliefnet.learning.pruning import pruned
from beliefnet.learning.residuals import with_more_arcs
from beliefnet.learning.task import Task
from beliefnet.learning.tree import best_branching
from beliefnet.model.arrays import Floats, Ints

_ROOT_STATES, _GROUP_STATES = 9, 7
_ROUNDS, _TOLERANCE = 10, 5e-4


def with_factors(task: Task) -> Iterator[Model]:
    """Ever richer models: one factor, then the groups' factors, then direct arcs, a few at a time."""
    progress.report("Looking for hidden factors")
    overall, groups = find_groups(task.cases, task.rng)
    model = None
    for chosen in ([], groups) if groups else ([],):
        cases, parents = _first_guess(task, overall, chosen)
        if not Graph(cases.cards, parents, task.budget).fits():
            break
        model = maximise(task.cases, Model.counted(cases, parents, task.estimate), task.estimate, 2)
        yield (model := maximise(task.cases, pruned(task, model), task.estimate, _ROUNDS, _TOLERANCE))
    while model and (richer := with_more_arcs(task, model)):
        model = maximise(task.cases, richer, task.estimate, 1)
        yield (model := maximise(task.cases, pruned(task, model), task.estimate, _ROUNDS, _TOLERANCE))


def _first_guess(task: Task, overall: Floats, groups: list[Group]) -> tuple[Cases, Structure]:
    """The cases with a guess at each factor's state, and a structure over them."""
    cases, root = task.cases, task.cases.nodes
    parents = [(root, *own) for own in task.constraints.start] + [()]
    for factor, (group, above) in enumerate(zip(groups, _hierarchy(cases, groups), strict=True), root + 1):
        parents.append((root,) if above == len(groups) else (root, root + 1 + above))
        for member in group.members:
            parents[member] = (root, factor, *task.constraints.start[member])
    cards = np.array([_ROOT_STATES] + [_GROUP_STATES] * len(groups))
    levels = [overall, *(group.level for group in groups)]
    return cases.joined(np.array(list(map(_binned, levels, cards))), cards), parents


def _hierarchy(cases: Cases, groups: list[Group]) -> list[int]:
    """The spanning tree of what the groups share, beyond what all columns do."""
    excess = np.array([group.excess for group in groups]).reshape(-1, cases.rows)
    correlations = (excess * cases.weights) @ excess.T / cases.total
    gains = cases.total * correlations**2 - np.log(cases.total * max(len(groups), 1) ** 2)
    np.fill_diagonal(gains, -np.inf)
    return best_branching(np.column_stack((gains, [1e-6 * len(group.members) for group in groups])))


def _binned(level: Floats, states: int) -> Ints:
    """Equal steps on a normal scale, so that the rare rows at both ends get states of their own."""
    _, places, ties = np.unique(level, return_inverse=True, return_counts=True)
    normal = ndtri((np.cumsum(ties) - ties / 2) / len(level))[places]
    return np.asarray(np.digitize(normal, np.linspace(-2.4, 2.4, states + 1)[1:-1]))
