"""`learn`: checks what was asked, runs the method and records what it did."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import inf
from typing import Any

from numpy.typing import ArrayLike

from beliefnet import tables
from beliefnet.errors import BeliefnetError, DataError, TooComplex, suggest
from beliefnet.inference.elimination import HOPELESS
from beliefnet.learning import direct, summary
from beliefnet.learning.cases import Cases
from beliefnet.learning.constraints import Arcs, Constraints
from beliefnet.learning.graph import Graph
from beliefnet.learning.naming import named_nodes
from beliefnet.learning.options import amount, checked_seed, name_lists, one_of
from beliefnet.learning.parameters import LIGHT, Model, converge, estimator
from beliefnet.learning.scores import Penalty
from beliefnet.learning.task import Task
from beliefnet.model import Network
from beliefnet.tables.spelling import listing

MAX_COLUMNS = 10_000
MAX_TABLE = 50_000_000


def learn(
    table: object,
    method: str = "auto",
    *,
    bins: int | Mapping[str, int] | None = None,
    smoothing: float | None = None,
    score: str = "mdl",
    coefficient: float = 1.0,
    hidden: bool = True,
    budget: float | None = None,
    required: Arcs = (),
    forbidden: Arcs = (),
    tiers: Iterable[Iterable[str]] = (),
    start: Network | list[Any] | None = None,
    weights: str | ArrayLike | None = None,
    seed: int = 0,
    **options: Any,
) -> Network:
    """Learn a network from a file or a frame. `net.learned["summary"]` says what was decided.

    `method` is "auto" (hidden factors and direct arcs, chosen on held-out rows), "tree" or "tabu". `score`,
    "mdl" or "bic", charges `coefficient` times its usual price for an arc. `smoothing` adds that many rows to
    each line of each table, and 0 is maximum likelihood. `budget` is the most cells that inference may need;
    `math.inf` lifts it. `required` and `forbidden` list (parent, child) pairs, no arc leads to an earlier one
    of the `tiers`, and a search begins with the arcs of `start`. Other options are for reading and binning.
    """
    method = one_of("method", method, ("auto", "tree", "tabu"))
    penalty = Penalty(one_of("score", score, ("mdl", "bic")), amount("coefficient", coefficient))
    smoothing = None if smoothing is None else amount("smoothing", smoothing)
    budget = None if budget is None else amount("budget", budget, inf)
    seed = checked_seed(seed)
    if not isinstance(hidden, bool):
        raise BeliefnetError(f"The option hidden must be True or False, not {hidden!r}.")
    known = {
        "required": name_lists("required", required, pairs=True),
        "forbidden": name_lists("forbidden", forbidden, pairs=True),
        "tiers": name_lists("tiers", tiers, pairs=False),
    }
    first_arcs = _starting_arcs(start, method)
    data = _discretised(table, weights, {"bins": bins, **options})
    cases = Cases.of(data.nodes, data.codes, data.weights)
    if strangers := sorted(set(getattr(start, "names", ())).difference(node.name for node in data.nodes)):
        raise DataError(
            f"The starting network has {listing(strangers)}, which no column of the table matches."
        )
    constraints = Constraints.of([node.name for node in data.nodes], start=first_arcs, **known)
    limit = _default_budget(method, cases) if budget is None else budget if budget < HOPELESS else inf
    task = Task(cases, constraints, penalty, limit, LIGHT if smoothing is None else smoothing, seed)
    _check_start(task, method)

    learned: dict[str, Any] = {"method": method, "rows": cases.rows, "weighted": weights is not None}
    if method == "auto":
        from beliefnet.learning.auto import choose  # SciPy is slow to import, and only this needs it

        # It has to query every network that it tries, so its budget cannot be lifted.
        within = min(limit, _default_budget("tabu", cases))
        model, learned["held_out"] = choose(replace(task, smoothing=smoothing, budget=within), hidden)
    else:
        model = _tree(task) if method == "tree" else _tabu(task)
        if task.smoothing == 0 or cases.has_gaps.any():  # the search smooths, and stops EM early
            model = converge(cases, model, estimator(cases, task.smoothing))
    learned["options"] = {
        "smoothing": smoothing if method == "auto" else task.smoothing,
        "score": score,
        "coefficient": penalty.coefficient,
        "hidden": hidden,
        "budget": None if budget is None else min(budget, HOPELESS),
        "seed": seed,
        **{option: given for option, given in known.items() if given},
        **({} if first_arcs is None else {"start": first_arcs}),
    }
    learned["summary"] = [
        *summary.on_structure(method, task, model),
        *(summary.on_held_out(learned["held_out"]) if method == "auto" else ()),
        *summary.on_rows(cases, data.nodes, data.codes.shape[1]),
        *data.decisions,
        summary.NOT_CAUSES,
    ]
    return Network(named_nodes(data.nodes, model), learned=learned)


def _starting_arcs(start: object, method: str) -> list[list[str]] | None:
    if start is None:
        return None
    if not isinstance(start, Network | list):
        raise BeliefnetError(
            f"The option start takes a Network, not {start!r}. `load` reads one from a file."
        )
    if method == "tree":
        raise BeliefnetError("The best tree is found outright, not from a start. Use 'tabu' or 'auto'.")
    if isinstance(start, list):
        return name_lists("start", start, pairs=True)
    if factors := [node.name for node in start if node.hidden]:
        raise BeliefnetError(
            f"A starting network cannot have hidden nodes, such as {factors[0]!r}. Use `fit` for that."
        )
    return [list(arc) for arc in start.arcs]


def _discretised(
    table: object, weights: str | ArrayLike | None, options: dict[str, Any]
) -> tables.Discretised:
    for_nodes, for_reading = tables.NodeOptions.__annotations__, tables.ReadOptions.__annotations__
    for option in sorted(options.keys() - for_nodes - for_reading.keys()):
        valid = [*for_nodes, *for_reading, *(learn.__kwdefaults__ or ())]
        raise BeliefnetError(f"There is no option {option!r}. {suggest(option, dict.fromkeys(valid))}")
    whole = tables.read(table, **{name: value for name, value in options.items() if name in for_reading})
    asked = {name: value for name, value in options.items() if name in for_nodes}
    data = tables.discretise(whole, weights=weights, **asked)
    if len(data.nodes) > MAX_COLUMNS:
        raise DataError(f"A network can be learned from {MAX_COLUMNS:,} columns, not {len(data.nodes):,}.")
    return data


def _default_budget(method: str, cases: Cases) -> float:
    """In cells. The default network answers about as fast as a tree, and a search's within milliseconds."""
    if method == "tree":
        return inf
    return max(150.0 * cases.starts[-1], 1e5 if method == "auto" else 4e6)


def _check_start(task: Task, method: str) -> None:
    if method == "tree" and not task.constraints.suit_a_tree:
        raise BeliefnetError("In a tree no node has two parents, as is required here. Use 'tabu' or 'auto'.")
    cards, start = task.cases.cards, task.constraints.start
    if cards.max() * cards.sum() > MAX_TABLE:
        raise TooComplex(
            f"A column of {cards.max():,} states, among {cards.sum():,} in all, is too many to compare with "
            "the others. Lower max_states= or bins=."
        )
    largest = max((cards[[*own, node]].prod(dtype=float) for node, own in enumerate(start) if own), default=0)
    if largest > MAX_TABLE:
        raise TooComplex(
            f"The arcs given need a table of {largest:,.0f} cells, and the limit is {MAX_TABLE:,}."
        )
    if not Graph(cards, start, task.budget).fits():
        raise TooComplex(
            f"Before any arc is learned, inference needs more than the budget of {task.budget:,.0f} cells. "
            "Raise budget=, or give fewer arcs."
        )


def _tree(task: Task) -> Model:
    tree = direct.spanning_tree(task)
    if not Graph(task.cases.cards, tree.parents, task.budget).fits():
        raise TooComplex(
            f"The best tree needs more than the budget of {task.budget:,.0f} cells. Raise budget=."
        )
    return tree


def _tabu(task: Task) -> Model:
    return direct.searched(task, direct.starting_point(task), task.penalty)
