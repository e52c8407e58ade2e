"""What goes with a target: the `drivers` verb."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from beliefnet import progress
from beliefnet.analysis.effects import Scale, held_effects, scale_of, totals
from beliefnet.analysis.measures import entropy, joint_with, ratio, require_whole
from beliefnet.display import Displayable
from beliefnet.errors import BeliefnetError
from beliefnet.inference.means import distribution_with_mean, reachable
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Network
from beliefnet.model.arrays import Floats, Ints

if TYPE_CHECKING:
    from beliefnet.tables import ReadOptions

_CURVE_POINTS = 21


@dataclass(frozen=True, eq=False)
class Study:
    """A target and the positions of its `candidates`, which are held against each other if `named`."""

    prior: Posterior
    target: str
    scales: list[Scale]
    candidates: Ints
    named: bool

    @property
    def network(self) -> Network:
        return self.prior.network

    @property
    def scale(self) -> Scale:
        return self.scales[self.network.index(self.target)]

    @cached_property
    def values(self) -> Floats:
        return np.concatenate([scale.values for scale in self.scales])

    @cached_property
    def joint(self) -> Floats:
        return joint_with(self.prior, self.target)

    @cached_property
    def target_means(self) -> Floats:
        """The target's mean given each state of each node."""
        return ratio(self.scale.values @ self.joint, self.joint.sum(axis=0))

    @cached_property
    def ranked(self) -> Ints:
        """Which candidates get a rank. A hidden factor is no lever, so it does only if it was named."""
        return np.flatnonzero([self.named or not self.network.nodes[i].hidden for i in self.candidates])

    @cached_property
    def with_target(self) -> Ints:
        return np.append(self.candidates, self.network.index(self.target))

    def held(self, joint: Floats) -> Floats:
        """The held effects in the square `joint` of the nodes `with_target`."""
        return held_effects(joint, [self.scales[node].values for node in self.with_target])


class Drivers(Displayable, pl.DataFrame):  # type: ignore[misc]  # plot() is the report's figure
    """A frame with a row for each driver, best first, that also shows and saves itself as a report.

    `rows_used` and `resamples` are 0 without data. Frames derived from it are plain ones.
    """

    def __init__(self, frame: pl.DataFrame, study: Study, rows_used: int = 0, resamples: int = 0) -> None:
        pl.DataFrame.__init__(self, frame)
        self.study, self.rows_used, self.resamples = study, rows_used, resamples

    @classmethod
    def _from_pydf(cls, py_df: Any) -> pl.DataFrame:
        return pl.DataFrame._from_pydf(py_df)

    def clear(self, n: int = 0) -> pl.DataFrame:
        return self.clone().clear(n)

    def __reduce__(self) -> Any:
        return self.clone().__reduce_ex__(1)

    def _repr_html_(self, **_: Any) -> str:
        return Displayable._repr_html_(self)

    def curve(self, name: str) -> pl.DataFrame:
        """target_mean against driver_mean, as MinXEnt moves this driver over all that it can reach."""
        study = self.study
        position = study.network.index(name)
        span, values = study.prior.layout.spans[position], study.scales[position].values
        for node, scale in ((study.target, study.scale), (name, study.scales[position])):
            if not scale.exists:
                raise BeliefnetError(f"Node {node!r} has no mean to draw, because its states have no values.")
        p, means = study.prior.flat[span], np.nan_to_num(study.target_means[span])
        x = np.unique(np.linspace(*reachable(p, values), _CURVE_POINTS))
        y = [distribution_with_mean(p, values, m) @ means for m in x.tolist()]
        return pl.DataFrame({"driver_mean": x, "target_mean": y})

    @property
    def curves(self) -> pl.DataFrame:
        """The `curve` of each node that has a total effect."""
        names = self.drop_nulls("total_effect")["node"]
        parts = [self.curve(name).select(pl.lit(name).alias("node"), pl.all()) for name in names]
        return pl.concat(
            [pl.DataFrame(schema={"node": str, "driver_mean": float, "target_mean": float}), *parts]
        )


def drivers(
    net: Network,
    target: str,
    nodes: Iterable[str] | None = None,
    *,
    exclude: Iterable[str] = (),
    state: str | float | None = None,
    data: Any = None,
    resamples: int = 500,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Drivers:
    """Rank the other nodes by what they say about `target`, with their effects on its mean.

    Naming `nodes` ranks only those, and adds the effect of each with the others held; `exclude` leaves nodes
    out. With a `state`, effects are on its probability. `data` adds bootstrap intervals and ranges of rank.
    """
    require_whole("resamples", resamples, 20)
    require_whole("seed", seed, 0)
    if options and data is None:
        raise BeliefnetError(f"{', '.join(options)}: not an option of drivers, unless for reading data=.")
    study = _study(Posterior(net), target, nodes, exclude, state)
    table, rows_used = _measured(study), 0
    if data is not None:
        from beliefnet.analysis.bootstrap import with_intervals
        from beliefnet.analysis.records import Records

        with threadpool_limits(1, "blas"):  # on many small products, its threads mostly wait for each other
            table, rows_used = with_intervals(table, study, Records(net, data, **options), resamples, seed)
    ordered = table.fill_nan(None).sort(
        "rank", -pl.col("mutual_information"), nulls_last=True, maintain_order=True
    )
    return Drivers(ordered, study, rows_used, resamples if rows_used else 0)


def _study(
    prior: Posterior,
    target: str,
    nodes: Iterable[str] | None,
    exclude: Iterable[str],
    state: str | float | None,
) -> Study:
    net = prior.network

    def positions(names: Iterable[str]) -> Iterable[int]:
        return map(
            net.index, names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
        )

    aim = net.index(target)
    left_out = {aim, *positions(exclude)}
    considered = range(len(net)) if nodes is None else dict.fromkeys(positions(nodes))
    candidates = [position for position in considered if position not in left_out]
    if not candidates:
        raise BeliefnetError(f"Drivers of {target!r} need at least one other node.")
    scales = [scale_of(node, prior.flat[span]) for node, span in zip(net, prior.layout.spans, strict=True)]
    if state is not None:
        scales[aim] = scale_of(net[target], prior[target].probabilities, net[target].index(state))
    return Study(prior, target, scales, np.array(candidates), nodes is not None)


def _measured(study: Study) -> pl.DataFrame:
    net, layout, candidates = study.network, study.prior.layout, study.candidates
    found = totals(study.joint, layout, study.scale.values, study.values)
    bits, ranks = found.mutual_information[candidates], np.full(len(candidates), np.nan)
    ranks[study.ranked] = np.argsort(-bits[study.ranked].round(12), kind="stable").argsort() + 1
    columns = {
        "rank": pl.Series(ranks, nan_to_null=True).cast(int),
        "node": [net.names[node] for node in candidates],
        "mutual_information": bits,
        "share": np.minimum(ratio(bits, np.array(entropy(study.prior[study.target].probabilities))), 1),
        "total_effect": found.total_effect[candidates],
        "standardised_effect": found.standardised_effect[candidates],
    }
    if study.named:
        states, lines = layout.states_of(study.with_target), []
        for done, node in enumerate(candidates):
            progress.report("Holding the other drivers", done, len(candidates))
            lines.append(joint_with(study.prior, net.names[node])[:, states])
        columns["held_effect"] = study.held(np.vstack([*lines, study.joint[:, states]]))
    columns["effect_of"] = pl.Series([study.scales[node].state for node in candidates], dtype=pl.String)
    extremes = pl.DataFrame(
        [_extremes(net.nodes[node].states, study.target_means[layout.spans[node]]) for node in candidates],
        {"lowest_state": str, "lowest_mean": float, "highest_state": str, "highest_mean": float},
        orient="row",
    )
    return pl.DataFrame(
        {**columns, **extremes.to_dict(), "hidden": [net.nodes[i].hidden for i in candidates]}
    )


def _extremes(states: tuple[str, ...], means: Floats) -> tuple[Any, ...]:
    if np.isnan(means).all():
        return (None,) * 4
    low, high = np.nanargmin(means), np.nanargmax(means)
    return states[low], float(means[low]), states[high], float(means[high])
