"""What goes with a target: the `drivers` verb."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from beliefnet import progress
from beliefnet.analysis.effects import totals
from beliefnet.analysis.measures import entropy, joint_with, ratio
from beliefnet.analysis.options import require_data, require_whole
from beliefnet.analysis.study import Study, study_of
from beliefnet.display import Displayable
from beliefnet.errors import BeliefnetError
from beliefnet.inference.means import distribution_with_mean, reachable
from beliefnet.model import Network
from beliefnet.model.arrays import Floats

if TYPE_CHECKING:
    from beliefnet.tables import ReadOptions

_CURVE_POINTS = 21


class Drivers(Displayable, pl.DataFrame):  # type: ignore[misc]  # plot() is the report's figure
    """A frame with a row for each driver, best first, that also shows and saves itself as a report.

    `rows_used` and `resamples` are 0 without data. Frames derived from it are plain ones.
    """

    def __new__(cls, *args: Any, study: Study | None = None, **options: Any) -> Any:
        # Polars builds a derived frame as an object of the same class, and gives it no study.
        return super().__new__(cls) if study else pl.DataFrame(*args, **options)

    def __init__(self, frame: pl.DataFrame, *, study: Study, rows_used: int, resamples: int) -> None:
        pl.DataFrame.__init__(self, frame)
        self.study, self.rows_used, self.resamples = study, rows_used, resamples

    def _repr_html_(self, **_: Any) -> str:
        return Displayable._repr_html_(self)

    def curve(self, name: str) -> pl.DataFrame:
        """target_mean against driver_mean, as MinXEnt moves this driver over all that it can reach."""
        study = self.study
        for node in (study.target, name):
            if not study.scale_for(node).exists:
                raise BeliefnetError(f"Node {node!r} has no mean to draw, because its states have no values.")
        span, values = study.prior.layout.spans[study.network.index(name)], study.scale_for(name).values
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
    exclude: Iterable[str] | None = None,
    state: str | float | None = None,
    data: object = None,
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
    require_data("drivers", data, options)
    study = study_of(net, target, nodes, exclude, state)
    table, rows_used = _measured(study), 0
    if data is not None:
        from beliefnet.analysis.bootstrap import with_intervals
        from beliefnet.analysis.records import Records

        with threadpool_limits(1, "blas"):  # on many small products, its threads mostly wait for each other
            table, rows_used = with_intervals(table, study, Records(net, data, **options), resamples, seed)
    ordered = table.fill_nan(None).sort(
        "rank", -pl.col("mutual_information"), nulls_last=True, maintain_order=True
    )
    return Drivers(ordered, study=study, rows_used=rows_used, resamples=resamples if rows_used else 0)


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
