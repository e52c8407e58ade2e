"""Networks of arcs between the columns themselves. Gaps are handled by structural EM."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from beliefnet import progress
from beliefnet.learning.cases import Structure
from beliefnet.learning.completion import complete
from beliefnet.learning.graph import Graph, grown
from beliefnet.learning.parameters import Model, maximise
from beliefnet.learning.residuals import with_more_arcs
from beliefnet.learning.scores import Counter, Penalty
from beliefnet.learning.tabu import Search
from beliefnet.learning.task import Task
from beliefnet.learning.tree import best_tree

_ROUNDS, _TOLERANCE = 5, 1e-3
_COMPLETIONS = 4


def spanning_tree(task: Task) -> Model:
    def span(counter: Counter, _: Structure = ()) -> Structure:
        progress.report("Comparing the columns")
        return best_tree(counter.cases, counter.shared_bits(), task.penalty, task.constraints)

    tree = fitted(task, span(task.counter))
    return _structural_em(task, tree, task.penalty, span) if task.cases.has_gaps.any() else tree


def starting_point(task: Task) -> Model:
    """The best tree, unless the user's arcs or the budget rule it out."""
    if task.constraints.suit_a_tree:
        tree = spanning_tree(task)
        if Graph(task.cases.cards, tree.parents, task.budget).fits():
            return tree
    return fitted(task, task.constraints.start)


def searched(task: Task, model: Model, penalty: Penalty) -> Model:
    def search(counter: Counter, parents: Structure) -> Structure:
        def run(graph: Graph) -> Structure:
            return Search(graph, counter, penalty, task.constraints).run()

        return grown(task.cases.cards, parents, task.budget, run)

    if task.cases.has_gaps.any():
        return _structural_em(task, model, penalty, search)
    return fitted(task, search(task.counter, model.parents))


def with_direct_arcs(task: Task) -> Iterator[Model]:
    """Ever richer models: the starting point, then searches that charge less and less for an arc."""
    yield (model := starting_point(task))
    for share in (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16):
        penalty = replace(task.penalty, coefficient=task.penalty.coefficient * share)
        yield (model := searched(task, model, penalty))


def with_additive_arcs(task: Task) -> Iterator[Model]:
    """One search, then arcs that are too dear for a whole table but pay as one more additive effect."""
    yield (model := searched(task, starting_point(task), task.penalty))
    while richer := with_more_arcs(task, model):
        yield (model := maximise(task.cases, richer, task.estimate, _ROUNDS, _TOLERANCE))


def fitted(task: Task, parents: Structure) -> Model:
    model = Model.counted(task.cases, parents, task.estimate)
    if task.cases.has_gaps.any():
        model = maximise(task.cases, model, task.estimate, _ROUNDS, _TOLERANCE)
    return model


def _structural_em(
    task: Task, model: Model, penalty: Penalty, search: Callable[[Counter, Structure], Structure]
) -> Model:
    """Fill the gaps from the model and search the filled rows, while the real rows' score improves."""
    cases = task.cases

    def length(model: Model) -> float:
        arcs = sum(penalty.of_family(cases, *family) for family in enumerate(model.parents))
        return arcs + float((model.log_loss(cases) * cases.weights).sum())

    shortest = length(model)
    for _ in range(_COMPLETIONS):
        whole = complete(cases, model, task.rng)
        parents = search(Counter(whole), model.parents)
        if parents == model.parents:
            break
        rival = Model.counted(whole, parents, task.estimate)
        rival = maximise(cases, rival, task.estimate, _ROUNDS, _TOLERANCE)
        if (found := length(rival)) >= shortest:
            break
        model, shortest = rival, found
    return model
