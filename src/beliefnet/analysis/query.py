"""The `query` verb."""

from __future__ import annotations

from collections.abc import Iterable

from beliefnet.inference.posterior import Posterior
from beliefnet.model import Evidence, Network


def query(net: Network, evidence: Evidence | None = None, *, nodes: Iterable[str] | None = None) -> Posterior:
    """Every node's distribution given the evidence, or only that of `nodes`."""
    return Posterior(net, evidence, nodes)
