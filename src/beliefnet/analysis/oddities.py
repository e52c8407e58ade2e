"""Cells that are odd in themselves, whatever their row holds. Bins and pooled labels hide these."""

import math
import re
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from beliefnet.inference.engine import engine_for
from beliefnet.model import Network, Node
from beliefnet.model.arrays import Floats
from beliefnet.tables import Encoded
from beliefnet.tables.spelling import fold

OUT_OF_RANGE = "out of range"

_Verdict = tuple[str, int | None, float]  # a label, the state that it nearly spells, and its oddness
_SCHEMA = {"row": pl.Int64, "node": pl.Int64, "oddness": pl.Float64, "reason": pl.String, "meant": pl.Int64}

# The oddness of an unseen label that nearly spells a known one, that joins many rare ones, and of any other.
_UNSEEN_SLIP, _UNSEEN_AMONG_MANY, _UNSEEN = 1e7, 10.0, 1e4
_BEYOND_RANGE = 0.005  # the share of rows past each end of a column's usual range
_EXPONENTS = 2.0, 8.0  # of the heaviest and the lightest tail that a column is given
_SLIP_RATIO = 5  # a label this much rarer than its near twin is no more suspect than any other cell
_MARKS = re.compile(r"\d+|[+<>=%]|-$|\b[a-z]{1,2}\b")


def oddities(net: Network, encoded: Encoded) -> pl.DataFrame:
    """The `row` and `node` of each odd cell, the `reason`, and the state that a slip probably `meant`.

    Its `oddness` is how many times its value alone multiplies the odds that it is wrong.
    """
    engine, found, far = engine_for(net), [pl.DataFrame(schema=_SCHEMA)], []
    unseen = encoded.unseen.partition_by("column", as_dict=True)
    columns = {column.name: column for column in encoded.table.fields}
    for position, node in enumerate(net):
        if node.hidden or node.name in encoded.missing_columns:
            continue
        prior, column = engine.prior().marginals[engine.layout.spans[position]], columns[node.name]
        if column.kind == "number" and node.column and node.column.usual_range and node.values:
            oddness = _remoteness(node, prior, *node.column.usual_range, column.numbers().astype(float))
            rows = np.flatnonzero((oddness > 1) & (encoded.codes[position] >= 0))
            far.append((rows, np.full(len(rows), position), oddness[rows]))
        spellings = _Spellings(node, prior)
        if twins := list(spellings.near_duplicates()):
            known = pl.DataFrame({"value": column.to_series().cast(pl.String)}).with_row_index("row")
            found.append(_with_verdicts(known, position, twins, "near-duplicate label"))
        if (strangers := unseen.get((node.name,))) is not None:
            verdicts = [spellings.unseen(label) for label in strangers["value"].unique()]
            found.append(_with_verdicts(strangers, position, verdicts, "unseen label"))
    if far:
        cells = pl.DataFrame(
            list(map(np.concatenate, zip(*far, strict=True))), ["row", "node", "oddness"], orient="col"
        )
        found.append(cells.with_columns(reason=pl.lit(OUT_OF_RANGE)))
    return pl.concat(found, how="diagonal")


def _with_verdicts(cells: pl.DataFrame, node: int, verdicts: list[_Verdict], reason: str) -> pl.DataFrame:
    by_label = pl.DataFrame(
        verdicts, {"value": pl.String, "meant": pl.Int64, "oddness": pl.Float64}, orient="row"
    )
    found = cells.join(by_label, on="value").with_columns(node=node, reason=pl.lit(reason))
    return found.select(pl.col(name).cast(kind) for name, kind in _SCHEMA.items())


def _remoteness(node: Node, prior: Floats, low: float, high: float, numbers: Floats) -> Floats:
    """How many times rarer each number is than the nearer end of the column's usual range, less one.

    Past the range, the tail falls as a power of the distance from the median. The power continues the way
    the column thins out from its quartile to that end, so a skewed column must be left much further behind.
    """
    result = np.zeros(len(numbers))
    first, median, third = _quartiles(node, prior, low, high)
    step = _step(node)
    for side, end, quartile in ((-1, low, first), (1, high, third)):
        reach = max(abs(end - median), (high - low) / 10, step)
        if reach and len(far := np.flatnonzero(side * (numbers - end) > step)):
            stretch = max(reach / max(abs(quartile - median), reach * 1e-9), 1.01)
            depth = math.log(0.5 / _BEYOND_RANGE)
            exponent = np.clip(depth * math.log(depth / math.log(2)) / math.log(stretch), *_EXPONENTS)
            distance = np.minimum(side * (numbers[far] - end) - step, reach * 1e4) / reach
            result[far] = (1 + distance) ** exponent - 1
    return result


def _step(node: Node) -> float:
    """In a column of counts or ratings, the next number along is never far out."""
    if node.cuts is not None:
        return float(all(cut.is_integer() for cut in node.cuts))
    return float(min(np.diff(sorted(node.values or ())), default=0))


def _quartiles(node: Node, prior: Floats, low: float, high: float) -> Floats:
    """From the cuts, and each state's value taken as the middle of its rows."""
    assert node.values
    order = np.argsort(node.values)
    ends = prior[order].cumsum()
    shares = [0, 1, *(ends - prior[order] / 2), *(ends[:-1] if node.cuts else ())]
    numbers = np.clip([low, high, *node.values, *(node.cuts or ())], low, high)
    quartiles: Floats = np.interp([0.25, 0.5, 0.75], np.sort(shares), np.sort(numbers))
    return quartiles


class _Spellings:
    """Finds the common label of a node that another label is one slip of the keyboard away from."""

    def __init__(self, node: Node, prior: Floats) -> None:
        self._prior = prior
        self._states: dict[tuple[str, ...], int] = {}
        for state in np.argsort(prior, kind="stable").tolist() if node.cuts is None else ():
            self._states.update(dict.fromkeys(_slips(node.states[state]), state))
        self._pooled = pooled = [label for label, _ in node.column.aliases] if node.column else []
        self._shares = {label: prior[-1] / len(pooled) for label in pooled}
        self._shares.update(zip(node.states, prior, strict=True))

    def _meant(self, label: str) -> int | None:
        """The most common state that `label` nearly spells."""
        near = [self._states[slip] for slip in _slips(label) if slip in self._states]
        return max(near, key=lambda state: (self._prior[state], -state), default=None)

    def unseen(self, label: str) -> _Verdict:
        state = self._meant(label)
        return (
            label,
            state,
            _UNSEEN_SLIP if state is not None else _UNSEEN_AMONG_MANY if self._pooled else _UNSEEN,
        )

    def near_duplicates(self) -> Iterator[_Verdict]:
        """The rare labels that the node knows, and that nearly spell a common one."""
        for label, share in self._shares.items() if self._states else ():
            state = self._meant(label)
            if state is not None and self._prior[state] > _SLIP_RATIO * share > 0:
                yield label, state, float(self._prior[state] / share / _SLIP_RATIO) ** 2


def _slips(label: str) -> Iterable[tuple[str, ...]]:
    """Keys that two labels share if a letter was dropped, added, changed or moved.

    Digits, signs and short words must agree, since they are what tells 'type A' from 'type B'.
    """
    folded = fold(label)
    letters = "".join(filter(str.isalpha, folded))
    if len(letters) < 3:
        return ()
    marks = _MARKS.findall(folded)
    shorter = (
        [letters[:at] + letters[at + 1 :] for at in range(len(letters))]
        if len(letters) > 3
        else ["?" + "".join(sorted(letters))]
    )
    return {(text, *marks) for text in (letters, *shorter)}
