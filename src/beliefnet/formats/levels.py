"""The numbers that other programs attach to states: one for each state, or the edges of bins."""

import math
from itertools import pairwise

from beliefnet.formats.family import Variable
from beliefnet.formats.numerals import Run
from beliefnet.formats.source import at


def apply_values(variable: Variable, run: Run) -> None:
    values = run.numbers().tolist()
    _name_states(variable, [f"{value:.15g}" for value in values], run)
    variable.values = values


def apply_edges(variable: Variable, run: Run) -> None:
    """Bins that hold their lower edge. Each is worth its midpoint, or its finite edge if it is open."""
    edges = run.numbers().tolist()
    bins = list(pairwise(edges))
    if not (all(low <= high for low, high in bins) or all(low >= high for low, high in bins)):
        raise at(run.line, f"The bin edges of node {variable.name!r} are not in order.")
    _name_states(variable, [f"{a:.15g}" + (f" to {b:.15g}" if a != b else "") for a, b in bins], run)
    ends = [[edge for edge in pair if math.isfinite(edge)] or [0.0] for pair in bins]
    variable.values = [(pair[0] + pair[-1]) / 2 for pair in ends]
    variable.variances = [(pair[-1] - pair[0]) * (pair[-1] - pair[0]) / 12 for pair in ends]
    if bins and edges[0] < edges[-1]:
        # A cut belongs to the bin below it, so it goes just under the edge, unless that bin is one point.
        variable.cuts = [high if low == high else math.nextafter(high, -math.inf) for low, high in bins[:-1]]


def _name_states(variable: Variable, labels: list[str], run: Run) -> None:
    if variable.states and len(variable.states) != len(labels):
        count = len(variable.states)
        raise at(run.line, f"Node {variable.name!r} has {count} states, but levels for {len(labels)}.")
    if not variable.states or not all(variable.states):
        variable.states = labels
