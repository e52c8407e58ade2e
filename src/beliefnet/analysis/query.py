"""The `query` verb."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from beliefnet.inference.posterior import Posterior
from beliefnet.model import Evidence, Network

if TYPE_CHECKING:
    from beliefnet.analysis.sums import Sums
    from beliefnet.tables import ReadOptions


def query(
    net: Network,
    evidence: Evidence | None = None,
    *,
    nodes: Iterable[str] | None = None,
    data: object = None,
    sums: Sums | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Posterior:
    """Every node's distribution given the evidence, or only that of `nodes`.

    With `data`, a table, the result's `.data` holds what its rows say under the same findings. With `sums`,
    such as `{"portfolio": {"JNJ": 0.6, "PG": 0.4}}`, its `.sums` holds each one's mean, spread and quantiles.
    """
    if data is None and sums is None and not options:
        return Posterior(net, evidence, nodes)
    from beliefnet.analysis.answer import Answer

    return Answer(net, evidence, nodes, data, sums, seed, **options)
