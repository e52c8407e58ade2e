"""Cutting a column of numbers into bins, and naming them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from beliefnet.model.arrays import GAP, Codes, Floats
from beliefnet.tables.field import SMALL_RANGE, Array
from beliefnet.tables.options import Binning

_TAIL = 0.025  # k-means would spend whole bins on the few rows beyond
_SPIKE = 0.4  # the share of rows at which a single value gets a bin of its own
_CACHED = 32_768
_SCALE = 12  # up to this many distinct values may be a rating scale, whose ends are no outliers
_MOST_PLACES = 32_768  # where a k-means cut may fall, in a column with more distinct values than that


def default_bins(rows: float) -> int:
    """One more bin for four times the rows, so that a table of two columns stays well filled."""
    return min(max(round(math.log2(max(rows, 1)) / 2), 2), 8)


@dataclass(frozen=True)
class Spread:
    """A column's distinct finite values, rising, with the weight of each."""

    values: Floats
    weights: Floats

    @classmethod
    def of(cls, numbers: Array, weights: Floats | None = None) -> "Spread":
        if numbers.dtype.kind in "iu" and int(numbers.max()) - int(numbers.min()) < SMALL_RANGE:
            low = numbers.min()
            totals = np.bincount((numbers - low).astype(np.intp, copy=False), weights)
            steps = totals.nonzero()[0]
            return cls(np.add(steps, low, dtype=float), totals[steps].astype(float))
        if weights is None:
            ranked = np.sort(numbers).astype(float, copy=False)
            ranked = ranked[ranked.searchsorted(-np.inf, "right") : ranked.searchsorted(np.inf)]
            starts = np.flatnonzero(np.concatenate(([True], ranked[1:] != ranked[:-1], [True])))
            if not len(ranked):
                return cls(ranked, ranked)
            return cls(ranked[starts[:-1]], (starts[1:] - starts[:-1]).astype(float))
        used = np.isfinite(numbers) & (weights > 0)
        values, positions = np.unique(numbers[used].astype(float), return_inverse=True)
        return cls(values, np.bincount(positions, weights[used]).astype(float))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, part: slice | Array) -> "Spread":
        return Spread(self.values[part], self.weights[part])

    def positions(self, *shares: float) -> list[int]:
        """Where each share of the weight is reached."""
        running = self.weights.cumsum()
        total = float(running[-1])
        return list(running.searchsorted([share * total for share in shares]).tolist())

    def spike(self, bins: int) -> int | None:
        """The position of a value so common that it would swamp a bin, as zero does among amounts."""
        common = int(self.weights.argmax())
        share = self.weights[common] / self.weights.sum()
        return common if share >= _SPIKE or (self.values[common] == 0 and share >= 1 / bins) else None

    def usual_range(self) -> tuple[float, float]:
        """All but the outer half percent on each side, not counting a value that fills most rows."""
        common = int(self.weights.argmax())
        if len(self) > _SCALE and self.weights[common] >= _SPIKE * self.weights.sum():
            ends = [*self[np.arange(len(self)) != common].usual_range(), float(self.values[common])]
            return min(ends), max(ends)
        low, high = self.positions(0.005, 0.995)
        if len(self) > _SCALE:  # in a short column, half a percent would not leave out even one wild value
            low = max(low, int(self.weights[0] <= 2))
            high = min(high, len(self) - 1 - int(self.weights[-1] <= 2))
        return float(self.values[low]), float(self.values[high])


def find_cuts(spread: Spread, bins: int, method: Binning) -> tuple[list[float], float | None]:
    """At most `bins` - 1 rising cuts, and the value that was given a bin of its own, if one was."""
    values = spread.values
    if method == "width":
        low, high = float(values[0]), float(values[-1])
        edges = (low * (1 - step / bins) + high * step / bins for step in range(1, bins))
        return sorted({float(f"{edge:.15g}") for edge in edges}) if low < high else [], None
    spike = spread.spike(bins) if len(spread) > bins else None
    if spike is None or (bins == 2 and 0 < spike < len(spread) - 1):
        spike = None
        starts = _starts(spread, bins, method)
    else:
        below, above = spread[:spike], spread[spike + 1 :]
        share = below.weights.sum() / (below.weights.sum() + above.weights.sum())
        lower = min(max(round(share * (bins - 1)), bool(len(below)), bins - 1 - len(above)), len(below))
        lower = min(lower, bins - 1 - bool(len(above)))
        starts = [*_starts(below, lower, method), spike] if len(below) else []
        if len(above):
            starts += [spike + 1 + start for start in (0, *_starts(above, bins - 1 - lower, method))]
    whole = is_whole(values)
    cuts = []
    for start in starts:
        low, high = float(values[start - 1]), float(values[start])
        if start - 1 == spike:
            cuts.append(low)
        elif whole:
            cuts.append(high - 1 if start == spike else float(math.floor(_roundest(low, high - 1))))
        else:
            cuts.append(_roundest(low, high))
    return cuts, None if spike is None else float(values[spike])


def is_whole(values: Floats) -> bool:
    return float(values[0]).is_integer() and abs(values).max() < 1e15 and bool((values % 1 == 0).all())


def _starts(spread: Spread, bins: int, method: Binning) -> list[int]:
    """The position of the first value in each bin but the first."""
    if len(spread) <= bins:
        return list(range(1, len(spread)))
    if bins < 2:
        return []
    return _equal_shares(spread, bins) if method == "frequency" else _kmeans(spread, bins)


def _equal_shares(spread: Spread, bins: int) -> list[int]:
    """Each bin takes its share of the rows that are left, so that ties cost no bin."""
    running, starts, start = np.concatenate(([0], spread.weights.cumsum())), [], 0
    for left in range(bins, 1, -1):
        goal = running[start] + (running[-1] - running[start]) / left
        end = int(running.searchsorted(goal))
        end -= bool(goal - running[end - 1] < running[end] - goal)
        start = min(max(end, start + 1), len(spread) - left + 1)
        starts.append(start)
    return starts


def _kmeans(spread: Spread, bins: int) -> list[int]:
    from beliefnet.kernels.kmeans import cluster_starts

    low, high = spread.positions(_TAIL, 1 - _TAIL)
    if high - low + 1 < bins:
        low, high = 0, len(spread) - 1
    values, weights = spread.values[low : high + 1] / 2, spread.weights[low : high + 1].copy()
    weights[0] += spread.weights[:low].sum()
    weights[-1] += spread.weights[high + 1 :].sum()
    scaled = (values - values[len(values) // 2]) / (values[-1] - values[0])
    mass, moment = np.zeros((2, len(values) + 1))
    np.cumsum(weights, out=mass[1:])
    np.cumsum(weights * scaled, out=moment[1:])
    if len(values) <= _MOST_PLACES:
        return [low + start for start in cluster_starts(mass, moment, bins)]
    # Places even in rank follow the rows, and places even in value do not miss a wide gap between them.
    by_rank = np.linspace(0, len(values), _MOST_PLACES // 2).astype(int)
    places = np.union1d(by_rank, scaled.searchsorted(np.linspace(scaled[0], scaled[-1], _MOST_PLACES // 2)))
    return [low + int(places[start]) for start in cluster_starts(mass[places], moment[places], bins)]


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits in the middle half of a gap."""
    middle, room = low / 2 + high / 2, high / 4 - low / 4
    if abs(middle) <= room:
        return 0.0
    for digits in range(1, 18):
        if abs((cut := float(f"{middle:.{digits}g}")) - middle) <= room and cut < high:
            return cut
    return low


def bin_codes(numbers: Array, cuts: Sequence[float], out: Codes) -> None:
    """Write the bin of each number into `out`. Bins are closed on the right."""
    edges = np.array(cuts, float)
    if len(edges) > 32:
        out[:] = edges.searchsorted(numbers)
    else:  # a few passes that vectorise, over as much as the cache holds, beat one binary search
        for start in range(0, len(numbers), _CACHED):
            some = numbers[start : start + _CACHED].astype(float, copy=False)
            out[start : start + _CACHED] = (some > edges[:, None]).view(np.int8).sum(axis=0, dtype=np.int8)
    if numbers.dtype.kind == "f":
        out[np.isnan(numbers)] = GAP


def bin_contents(spread: Spread, cuts: Sequence[float]) -> tuple[Floats, Floats, Floats]:
    """Each bin's weight, mean and variance. An empty bin stands at its middle, or at its one edge."""
    ends = np.array([0, *spread.values.searchsorted(cuts, "right").tolist(), len(spread)])
    sizes = ends[1:] - ends[:-1]
    filled = sizes > 0
    starts, sizes = ends[:-1][filled], sizes[filled]
    edges = np.array([cuts[0], *cuts, cuts[-1]] if cuts else [0, 0]) / 2
    weights, means, variances = np.zeros(len(filled)), edges[:-1] + edges[1:], np.zeros(len(filled))
    weights[filled] = np.add.reduceat(spread.weights, starts)
    shares = spread.weights / weights[filled].repeat(sizes)
    means[filled] = np.add.reduceat(shares * spread.values, starts)
    with np.errstate(over="ignore"):
        squares = shares * np.square(spread.values - means[filled].repeat(sizes))
        variances[filled] = np.minimum(np.add.reduceat(squares, starts), 1e308)
    return weights, means, variances


def bin_labels(cuts: Sequence[float], spread: Spread, exact: bool) -> list[str]:
    """`<=a`, `a..b`, ..., `>z`. Bins of whole numbers name the first and last that they hold."""
    if not cuts:
        return ["all"]
    whole = all(cut.is_integer() for cut in cuts) and is_whole(spread.values)
    shown = [_digits(cut, 17) for cut in cuts] if whole or exact else _rounded(cuts, spread)
    lows = [_digits(cut + 1, 17) for cut in cuts] if whole else shown
    middles = [high if low == high else f"{low}..{high}" for low, high in zip(lows, shown[1:], strict=False)]
    return [f"<={shown[0]}", *middles, f">{shown[-1]}"]


def _rounded(cuts: Sequence[float], spread: Spread) -> list[str]:
    """Three digits, or as many as keep each cut well within its distance from the next."""
    edges = cuts if len(cuts) > 1 else spread.values[spread.positions(0.25, 0.75)].tolist()
    room = min(high - low for low, high in pairwise(edges)) / 20
    return [
        next(text for digits in range(3, 18) if abs(float(text := _digits(cut, digits)) - cut) <= room)
        for cut in cuts
    ]


def _digits(number: float, digits: int) -> str:
    if number and not 1e-6 <= abs(number) < 1e15:
        return repr(float(f"{number:.{digits}g}")).replace("e+", "e")
    if abs(number) >= 10**digits:
        return str(round(number))
    return np.format_float_positional(float(f"{number:.{digits}g}") + 0.0, trim="-")
