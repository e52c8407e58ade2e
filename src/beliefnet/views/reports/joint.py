"""The joint distribution of a few nodes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from beliefnet.errors import BeliefnetError
from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Table
from beliefnet.views.reports.posterior import opening, totals

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.posterior import Posterior

_MOST_COMBINATIONS = 1_000_000


class Joint:
    def __init__(self, posterior: Posterior, names: Sequence[str]) -> None:
        self.states = {name: posterior.network[name].states for name in names}
        if (combinations := math.prod(map(len, self.states.values()))) > _MOST_COMBINATIONS:
            raise BeliefnetError(
                f"These nodes have {combinations:,} combinations of states, and at most "
                f"{_MOST_COMBINATIONS:,} are listed. Name fewer nodes."
            )
        self.posterior = posterior
        self.information_gain = posterior.information_gain
        self.probabilities = posterior.joint(names)


def document(joint: Joint) -> Document:
    columns = _columns(joint)
    table = Table("Most probable combinations first", columns, {list(columns)[-1]: "%"}, brief=25)
    blocks: list[Block] = [*opening(joint.posterior), table]
    return Document(f"Joint distribution of {wording.listing(joint.states)}", blocks)


def record(joint: Joint) -> dict[str, Any]:
    return totals(joint.posterior) | {"states": joint.states, "probabilities": joint.probabilities}


def frame(joint: Joint) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame(_columns(joint))


def _columns(joint: Joint) -> dict[str, list[Any]]:
    order = np.argsort(-joint.probabilities, axis=None, kind="stable")
    cells = np.unravel_index(order, joint.probabilities.shape)
    columns: dict[str, list[Any]] = {
        name: [states[state] for state in axis.tolist()]
        for (name, states), axis in zip(joint.states.items(), cells, strict=True)
    }
    heading = "probability"
    while heading in columns:
        heading = f"joint {heading}"
    return columns | {heading: joint.probabilities[cells].tolist()}
