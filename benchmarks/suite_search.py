"""The tree and the tabu search beside the peers', from tables that are already binned."""

from math import inf, log, prod

import numpy as np
from harness import CORPUS, Row, median_seconds, speedup, stock_returns
from searchers import binned, search

import beliefnet as bn
from beliefnet import tables

PEER_LIMIT = 45  # seconds


def bic(frame, arcs):
    """In nats, as the peers count it, and worked out without the code under test."""
    total = 0.0
    for child in frame.columns:
        parents = [parent for parent, other in arcs if other == child]
        for family, sign in (([child, *parents], 1), (parents, -1)):
            counts = frame.group_by(family).len()["len"].to_numpy() if family else np.array([frame.height])
            total += sign * (counts * np.log(counts)).sum()
        free = (frame[child].n_unique() - 1) * prod(frame[parent].n_unique() for parent in parents)
        total -= free * log(frame.height) / 2
    return total


def compare_tabu(name, frame):
    def free_search():
        return bn.learn(frame, "tabu", score="bic", budget=inf)

    peers = {peer: search(peer, frame, PEER_LIMIT) for peer in ("bnlearn", "PyBNesian", "pyAgrum")}
    finished = {peer: result for peer, result in peers.items() if result}
    fastest = min(finished, key=lambda peer: finished[peer][0])
    yield speedup(f"tabu, {name}", median_seconds(free_search), finished[fastest][0], fastest, at_least=10)

    ours, scores = bic(frame, free_search().arcs), {p: bic(frame, arcs) for p, (_, arcs) in finished.items()}
    theirs = [f"{p} {scores[p]:,.0f}" if p in scores else f"{p} stopped at {PEER_LIMIT} s" for p in peers]
    detail = "; ".join([f"{ours:,.0f}", *theirs])
    yield Row(
        f"tabu, {name}: BIC above the best peer's", ours - max(scores.values()), "nats", 0, detail=detail
    )

    held, empty = bn.learn(frame, "tabu", score="bic"), bic(frame, [])
    kept = 100 * (bic(frame, held.arcs) - empty) / (ours - empty)
    yield Row(
        f"tabu, {name}: gain kept in the budget", kept, "%", 98, detail=f"{bn.info(held).cells:,.0f} cells"
    )


def run():
    stocks = binned(stock_returns(), bins=5)
    theirs, _ = search("bnlearn", stocks, call="chow.liu(rows)")
    ours = median_seconds(lambda: bn.learn(stocks, "tree"))
    yield speedup("tree, 470 stocks in 5 bins", ours, theirs, "bnlearn's chow.liu", at_least=30)
    plants = tables.read(CORPUS / "tables" / "density" / "plants.train.csv.gz", header=False)
    yield from compare_tabu("plants", binned(plants))
    yield from compare_tabu("470 stocks in 5 bins", stocks)
    yield from compare_tabu("470 stocks in 3 bins", binned(stock_returns(), bins=3))
