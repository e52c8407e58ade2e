"""Cases as state labels: the most probable one, and random ones."""

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from beliefnet.display import Displayable
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Evidence, Network

if TYPE_CHECKING:
    import polars as pl


class Assignment(Displayable, Mapping[str, str]):
    """A state for every node. `log_loss` is -log₂ of its probability given the evidence."""

    def __init__(self, network: Network, evidence: Evidence, states: dict[str, str], log_loss: float) -> None:
        self.network, self.evidence, self.states, self.log_loss = network, evidence, states, log_loss

    @property
    def probability(self) -> float:
        return math.exp2(-self.log_loss)

    def __getitem__(self, name: str) -> str:
        return self.states[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.states)

    def __len__(self) -> int:
        return len(self.states)

    def __repr__(self) -> str:
        return f"<Assignment of {len(self)} nodes with probability {self.probability:.6g}>"


def most_probable(net: Network, evidence: Evidence | None = None) -> Assignment:
    """The most probable state of all nodes together, which need not be each node's own best state."""
    posterior = Posterior(net, evidence, nodes=())
    codes, log_probability = posterior.best_case()
    states = {node.name: node.states[code] for node, code in zip(net.nodes, codes.tolist(), strict=True)}
    return Assignment(net, posterior.evidence, states, 0.0 - log_probability)


def sample(net: Network, n: int, evidence: Evidence | None = None, seed: int | None = 0) -> "pl.DataFrame":
    """`n` independent rows of state labels, drawn exactly given the evidence. `seed=None` draws afresh."""
    import polars as pl

    codes = Posterior(net, evidence, nodes=()).sample_codes(n, seed)
    return pl.DataFrame(
        [
            pl.Series(node.name, node.states, pl.Enum(node.states)).gather(column)
            for node, column in zip(net.nodes, codes, strict=True)
        ]
    )
