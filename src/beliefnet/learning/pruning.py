"""Takes out the factors, and the arcs from factors, that do not pay for themselves."""

import numpy as np

from beliefnet.learning.parameters import Model
from beliefnet.learning.scores import coding_bits
from beliefnet.learning.task import Task


def pruned(task: Task, model: Model) -> Model:
    columns = task.cases.nodes
    parents, counts = list(model.parents), list(model.counts)

    def drop(child: int, parent: int) -> None:
        counts[child] = counts[child].sum(axis=parents[child].index(parent))
        parents[child] = tuple(other for other in parents[child] if other != parent)

    weakest = {
        child: found for child in range(len(parents)) if (found := _weakest_factor(task, model, child))
    }
    # Where nearly all columns are related, the odds are that one which shows it only faintly is too.
    unrelated = sum(
        not parents[child] or (len(parents[child]) == 1 and child in weakest and weakest[child][0] < 0)
        for child in range(columns)
    )
    odds = np.log2((columns - unrelated + 1) / (unrelated + 1))
    for child, (surplus, factor) in weakest.items():
        if surplus + (odds if len(parents[child]) == 1 else 0) < 0:
            drop(child, factor)

    kept = list(range(len(parents)))
    while True:
        children: dict[int, list[int]] = {factor: [] for factor in kept[columns:]}
        for child in kept:
            for parent in children.keys() & parents[child]:
                children[parent].append(child)
        idle = next((factor for factor, own in children.items() if len(own) < 2), None)
        if idle is None:
            break
        kept.remove(idle)
        for child in children[idle]:
            drop(child, idle)
    number = {node: position for position, node in enumerate(kept)}
    structure = [tuple(number[parent] for parent in parents[node]) for node in kept]
    return Model.estimated(structure, [counts[node] for node in kept], task.estimate)


def _weakest_factor(task: Task, model: Model, child: int) -> tuple[float, int] | None:
    """The bits that the child's least useful factor brings beyond its price, and that factor."""
    cases, table = task.cases, model.tables[child]
    joint = (table * model.counts[child].sum(axis=-1, keepdims=True)).T
    effects = 1 if child >= cases.nodes or cases.ordered[child] else max(len(joint) - 1, 1)
    price = coding_bits(joint).sum() + effects * np.log2(cases.total) / 2
    return min(
        (
            (float(coding_bits(joint.sum(axis=-1 - axis)).sum() - price), parent)
            for axis, parent in enumerate(model.parents[child])
            if parent >= cases.nodes
        ),
        default=None,
    )
