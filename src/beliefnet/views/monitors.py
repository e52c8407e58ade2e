"""The blocks that every report on a posterior shares."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from beliefnet.model import Network
from beliefnet.model.arrays import Floats
from beliefnet.views import wording
from beliefnet.views.blocks import Facts, Graph, Monitor, Monitors
from beliefnet.views.layout import blanket_arcs

if TYPE_CHECKING:
    from beliefnet.inference.marginal import Marginal
    from beliefnet.inference.posterior import Posterior

_UNMOVED = 1e-9
_SMALL_NETWORK = 12
_MOVED_SHOWN = 6
_GRAPH_NODES = 40


def monitor(posterior: Posterior, name: str) -> Monitor:
    marginal, evidence = posterior[name], posterior.evidence
    return Monitor(
        name,
        marginal.states,
        marginal.probabilities.tolist(),
        before=marginal.prior.tolist() if evidence else None,
        mean=marginal.mean,
        std=marginal.std,
        mean_before=marginal.prior_mean if evidence else None,
        finding=wording.describe(evidence[name]) if name in evidence else "",
        hidden=marginal.node.hidden,
    )


def movement(before: Floats, marginal: Marginal) -> float:
    """The probability that changed state, negative if the node's mean fell."""
    shift = marginal.probabilities - before
    if (distance := float(np.abs(shift).sum()) / 2) < _UNMOVED:
        return 0.0
    return -distance if marginal.node.values and shift @ marginal.node.values < 0 else distance


def movements(posterior: Posterior) -> dict[str, float]:
    """How far each node moved, furthest first."""
    distances = {name: movement(posterior[name].prior, posterior[name]) for name in posterior.nodes}
    return dict(sorted(distances.items(), key=lambda item: -abs(item[1])))


def monitors(posterior: Posterior) -> list[Monitors]:
    """The observed nodes, then the others: as asked for, or those that moved most first."""
    net, evidence = posterior.network, posterior.evidence
    answered = set(posterior.nodes)
    observed = Monitors("Findings", [monitor(posterior, name) for name in evidence if name in answered])
    if posterior.nodes != net.names:
        names, title, brief = list(posterior.nodes), "Nodes asked about", len(answered)
    elif not evidence:
        names, title, brief = list(net.names), "Nodes", _SMALL_NETWORK
    else:
        # A hidden factor is a means, not an answer, so the columns come first.
        names, title = sorted(movements(posterior), key=lambda name: net[name].hidden), "Moved most"
        brief = _SMALL_NETWORK if len(net) <= _SMALL_NETWORK else _MOVED_SHOWN
    others = Monitors(
        title, [monitor(posterior, name) for name in names if name not in evidence], brief=brief
    )
    return [block for block in (observed, others) if block.monitors]


def is_event(posterior: Posterior, name: str) -> bool:
    """Whether a finding only rules states in or out, so that it has a probability that means something."""
    return set(posterior.likelihoods[name].tolist()) <= {0, 1}


def measures(posterior: Posterior) -> Facts:
    items = {
        "Information Gain": wording.bits(posterior.information_gain, signed=True),
        "Log-Loss": wording.bits(posterior.log_loss),
    }
    if all(is_event(posterior, name) for name in posterior.evidence):
        items["Joint probability"] = wording.chance(posterior.log_loss)
    return Facts(items)


def evidence_graph(posterior: Posterior, *targets: str) -> Graph:
    """The graph around the findings and `targets`, coloured by how far each node moved."""
    moved = movements(posterior)
    furthest = max((abs(far) for name, far in moved.items() if name not in posterior.evidence), default=0)
    notable = [name for name, far in moved.items() if abs(far) >= furthest / 20]
    names = sorted(notable, key=lambda name: posterior.network[name].hidden)
    graph = graph_around(
        posterior.network, [*targets, *posterior.evidence, *names], moved, posterior.evidence
    )
    if not any(graph.nodes.values()):
        return graph
    fell = "; orange, that its mean fell" if min(graph.nodes.values()) < 0 else ""
    key = f"A darker shade means that a node moved further{fell}."
    if len(moved) < len(posterior.network):
        key += " Only the nodes asked about are shaded."
    return replace(graph, note=f"{graph.note} {key}".strip())


def graph_around(
    net: Network,
    names: Iterable[str],
    moved: Mapping[str, float] | None = None,
    observed: Iterable[str] = (),
    weights: Mapping[tuple[str, str], float] | None = None,
    most: int = _GRAPH_NODES,
    title: str = "The network around the nodes concerned",
) -> Graph:
    """The whole network if it is small; otherwise the first of `names` and the paths that join them."""
    weights = weights or {}
    skipped = blanket_arcs(len(net), net.arcs) if len(net) > most else set()
    names, found = list(names), set(observed)
    central = set(found)
    if len(names) <= _SMALL_NETWORK:
        central.update(names)
        names += [parent for name in names for parent in net[name].parents]
    skipped = {arc for arc in skipped if arc[1] not in central}  # such arcs are how these bear on each other
    if weights:  # the arc that matters most to a node is never left out
        strongest = {child: (parent, child) for parent, child in sorted(weights, key=weights.__getitem__)}
        skipped -= set(strongest.values())
    arcs = [arc for arc in net.arcs if arc not in skipped]
    kept = set(net.names) if len(net) <= most else _joined(arcs, names, most)
    notes = [f"{len(kept)} of {len(net):,} nodes are shown."] * (len(kept) < len(net))
    for hub, count in sorted(Counter(parent for parent, _ in skipped).items()):
        notes.append(f"For clarity, {count:,} arcs from {hub} are left out.")
    return Graph(
        "The network" if len(kept) == len(net) else title,
        {name: (moved or {}).get(name, 0.0) for name in net.names if name in kept},
        [(*arc, weights.get(arc, 1.0)) for arc in arcs if kept.issuperset(arc)],
        observed=frozenset(kept & found),
        hidden=frozenset(name for name in kept if net[name].hidden),
        note=" ".join(notes),
    )


def _joined(arcs: Iterable[tuple[str, str]], names: Iterable[str], most: int) -> set[str]:
    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    for parent, child in arcs:
        neighbours[parent].append(child)
        neighbours[child].append(parent)
    kept: set[str] = set()
    for name in names:
        path = _path_to(kept, name, neighbours)
        if len(kept) + len(path) <= most:
            kept.update(path)
        elif len(kept) < most / 2:  # too far to join, but too high on the list to leave out
            kept.add(name)
        else:
            break
    return kept


def _path_to(goals: set[str], start: str, neighbours: Mapping[str, list[str]]) -> list[str]:
    """The nodes on a shortest way from `start` to any goal, or `start` alone if there is none."""
    came_from, queue = {start: start}, [start]
    for name in queue:
        if name in goals:
            path = []
            while name != start:
                path.append(name := came_from[name])
            return path
        fresh = [other for other in neighbours[name] if other not in came_from]
        came_from.update(dict.fromkeys(fresh, name))
        queue += fresh
    return [start]
