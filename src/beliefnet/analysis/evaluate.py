"""The Network Performance report: how well one or several networks fit a table."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import partial, reduce
from typing import Any, Unpack

import numpy as np
import polars as pl

from beliefnet import progress, tables
from beliefnet.analysis.batches import Batch, is_dask, over_batches
from beliefnet.analysis.options import require_flag, require_network, require_whole
from beliefnet.analysis.performance import Performance, Tally
from beliefnet.display import Displayable
from beliefnet.errors import BeliefnetError
from beliefnet.learning import fit, learn
from beliefnet.learning.options import checked_seed
from beliefnet.model import Network, Node
from beliefnet.tables import ReadOptions, Table


class Evaluation(Performance, Displayable):
    """A network's figures on a table. `test` has the same for the test rows, or for the `folds` held out."""

    network: Network
    test: Performance | None = None
    folds: int | None = None

    @property
    def parts(self) -> dict[str, Performance]:
        if self.test is None:
            return {"all rows": self}
        return {"training": self, "held-out" if self.folds else "test": self.test}

    def to_frame(self) -> pl.DataFrame:
        """The figures, with a row for each part of the data."""
        return pl.DataFrame([{"part": name, **part.figures} for name, part in self.parts.items()])


class Comparison(Mapping[str, Evaluation], Displayable):
    """Each network's evaluation on the same rows, by name."""

    def __init__(self, evaluations: Mapping[str, Evaluation]) -> None:
        self._evaluations = dict(evaluations)

    def __getitem__(self, name: str) -> Evaluation:
        return self._evaluations[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._evaluations)

    def __len__(self) -> int:
        return len(self._evaluations)

    def __repr__(self) -> str:
        return f"Comparison({self._evaluations})"

    @property
    def comparable(self) -> bool:
        """Whether the networks have the same columns and states, without which log-losses do not compare."""
        columns = {
            frozenset(
                (node.name, frozenset(node.states), node.cuts) for node in each.network if not node.hidden
            )
            for each in self.values()
        }
        return len(columns) == 1

    def to_frame(self) -> pl.DataFrame:
        frames = [
            each.to_frame().select(pl.lit(name).alias("network"), pl.all()) for name, each in self.items()
        ]
        return pl.concat(frames, how="diagonal_relaxed")


def evaluate(
    net: Network | Mapping[str, Network] | Iterable[Network],
    table: Any,
    *,
    test: Any = None,
    folds: int | None = None,
    what_if: bool = True,
    seed: int = 0,
    scheduler: str | None = None,
    **options: Unpack[ReadOptions],
) -> Any:
    """An `Evaluation` of a network on `table`, or a `Comparison` of several, given as a list or by name.

    `test` is a second table to show beside the first. `folds` instead cross-validates the way that each
    network was learned: it is learned again without each fold of the rows, and scored on that fold.
    `what_if=False` leaves out what-if gain, which takes some thousands of queries.
    """
    networks, seed = _named(net), checked_seed(seed)
    require_flag("what_if", what_if)
    if folds is not None:
        if test is not None or is_dask(table):
            raise BeliefnetError(
                "Cross-validation takes one table that fits in memory: no test table or Dask frame."
            )
        require_whole("folds", folds, 2)
        table = tables.read(table, **options)
        if folds > len(table):
            raise BeliefnetError(f"folds must be at most the number of rows, {len(table):,}, not {folds}.")

    def tallies(source: Any) -> list[Tally]:
        parts = over_batches(
            partial(_tallied, list(networks.values())), source, "Scoring rows", scheduler, options
        )
        return reduce(lambda first, later: [a + b for a, b in zip(first, later, strict=True)], parts)

    results = {}
    tested = [None] * len(networks) if test is None else tallies(test)
    for (name, each), own, other in zip(networks.items(), tallies(table), tested, strict=True):
        results[name] = result = Evaluation([(each, own)], what_if, seed)
        result.network, result.folds = each, folds
        if folds is not None:
            result.test = Performance(list(_held_out(each, table, folds, seed)), what_if, seed)
        elif other is not None:
            result.test = Performance([(each, other)], what_if, seed)
    return result if isinstance(net, Network) else Comparison(results)


def _named(given: Any) -> dict[str, Network]:
    if isinstance(given, Mapping):
        networks = {str(name): net for name, net in given.items()}
    else:
        listed = given if isinstance(given, list | tuple) else [given]
        networks = {f"network {place}": net for place, net in enumerate(listed, 1)}
    for net in networks.values() or [given]:
        require_network(net)
    return networks


def _tallied(networks: list[Network], table: Table, first_row: int) -> list[Tally]:
    return [Tally.of(Batch.starting_at(net, table, first_row)) for net in networks]


def _held_out(net: Network, table: Table, folds: int, seed: int) -> Iterator[tuple[Network, Tally]]:
    table = tables.encode(net, table).table  # its columns now have the nodes' names
    fold_of = np.random.default_rng(seed).permutation(len(table)) % folds
    for fold in range(folds):
        progress.report("Cross-validating", fold, folds)
        with progress.listening(None):
            again = _learned_again(net, table.take(fold_of != fold))
        rows = np.flatnonzero(fold_of == fold)
        yield again, Tally.of(Batch(again, table.take(rows), rows))


def _learned_again(net: Network, table: Table) -> Network:
    """By the same method and options, with the same bins. A structure that was given is only fitted again."""
    learned = net.learned or {}
    if learned.get("method") not in ("auto", "tree", "tabu"):
        return fit(net, table)
    options = dict(learned["options"])
    options["budget"] = math.inf if options["budget"] is None else options["budget"]
    if arcs := options.get("start"):
        options["start"] = _with_arcs(arcs)
    columns = [column for column in table.fields if column.name in net and not net[column.name].hidden]
    cuts = {
        column.name: own for column in columns if column.kind == "number" and (own := net[column.name].cuts)
    }
    discrete = [column.name for column in columns if column.name not in cuts]
    most = max([2, *(len(net[name].states) for name in discrete)])
    return learn(Table(columns), learned["method"], cuts=cuts, discrete=discrete, max_states=most, **options)


def _with_arcs(arcs: list[list[str]]) -> Network:
    """A network that is nothing but these arcs."""
    parents = {name: [parent for parent, child in arcs if child == name] for arc in arcs for name in arc}
    return Network(Node(name, ["any"], np.ones([1] * (len(own) + 1)), own) for name, own in parents.items())
