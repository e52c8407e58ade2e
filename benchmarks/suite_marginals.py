"""All marginals against pyAgrum and compiled-knowledge, with new sampled evidence for each query."""

import pickle
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from contestants import AGRUM
from harness import CORPUS, Row, speedup, stock_returns, timed

import beliefnet as bn

LEVELS = (0.02, 0.2)
COMPILE_LIMIT, AGRUM_LIMIT = 60, 20  # seconds
MEMORY_CHECKED = ("link", "munin1", "barley")


def plain_nodes(net):
    """Parents come first: in another order, compiled-knowledge's default compiler answers alarm with NaN."""
    nodes = (net.nodes[position] for position in net.order)
    return [(node.name, node.states, node.parents, np.array(node.table)) for node in nodes]


def sampled_evidence(net, share, count):
    rng, observed = np.random.default_rng(0), max(1, round(share * len(net)))
    return [
        {net.names[node]: row[node] for node in rng.choice(len(net), observed, replace=False)}
        for row in bn.sample(net, count, seed=1).iter_rows()
    ]


def contest(name, net, lots, limit=None):
    """What a contestant finishes within the limit, or None if that is nothing."""
    with tempfile.TemporaryDirectory() as folder:
        questions, results = Path(folder, "questions"), Path(folder, "results")
        questions.write_bytes(pickle.dumps((plain_nodes(net), lots)))
        script = Path(__file__).with_name("contestants.py")
        with suppress(subprocess.TimeoutExpired):
            subprocess.run([sys.executable, script, name, questions, results], timeout=limit, check=True)
        return pickle.loads(results.read_bytes()) if results.exists() else None


def agrum_settings(net, lot):
    """The results of each setting. One that takes far longer than the best so far is stopped."""
    outcomes, limit = {}, AGRUM_LIMIT
    for name in AGRUM:
        seconds, outcome = timed(lambda name=name, limit=limit: contest(name, net, [lot], limit))
        limit = min(limit, 1.5 * seconds + 1)
        if outcome:
            outcomes[name] = outcome
    return outcomes


def medians(ours, theirs, lot=0):
    """Both sides' median times, over the queries that the peer finished."""
    seconds = theirs["seconds"][lot]
    return statistics.median(ours["seconds"][0][: len(seconds)]), statistics.median(seconds)


def compare(title, net):
    """Yields rows; returns the speed-ups over pyAgrum and the largest difference from its answers."""
    terms = bn.info(net).terms
    count = 201 if terms < 1e5 else 21 if terms < 2e6 else 7
    lots = [sampled_evidence(net, share, count) for share in LEVELS]
    circuit = contest("compiled-knowledge", net, lots, COMPILE_LIMIT + 15)
    ratios, difference = [], 0
    for level, (share, lot) in enumerate(zip(LEVELS, lots, strict=True)):
        what = f"{title}, {share:.0%} observed"
        ours, peers = contest("beliefnet", net, [lot]), agrum_settings(net, lot)
        if not peers:
            first, detail = ours["seconds"][0][0], f"pyAgrum gave no answer in {AGRUM_LIMIT} s"
            detail += f"; our peak memory {ours['memory'] / 1e6:.0f} MB"
            yield Row(f"{what}, plan and first answer", first, "s", at_most=AGRUM_LIMIT / 2, detail=detail)
            continue
        target = 100 if title == "stock tree" else 2
        rows = {name: speedup(what, *medians(ours, peer), name, target) for name, peer in peers.items()}
        furthest = max(len(peer["seconds"][0]) for peer in peers.values())
        best = min(
            (name for name in peers if len(peers[name]["seconds"][0]) == furthest),
            key=lambda name: rows[name].figure,
        )
        rows[best].detail += f"; {furthest} queries"
        ratios.append(rows[best].figure)
        difference = max(difference, np.abs(ours["answers"][0] - peers[best]["answers"][0]).max())
        yield rows[best]
        if circuit and circuit["building"] <= COMPILE_LIMIT:
            agrees = np.allclose(peers[best]["answers"][0], circuit["answers"][level], rtol=0, atol=1e-9)
            peer = "compiled-knowledge" + ("" if agrees else ", whose answer differs from pyAgrum's,")
            yield speedup(what, *medians(ours, circuit, level), peer)
        if (first := min(peer["seconds"][0][0] for peer in peers.values())) > 0.01:
            yield speedup(f"{what}, plan and first answer", ours["seconds"][0][0], first, "pyAgrum", 1)
        if title in MEMORY_CHECKED:
            theirs = peers[best]["memory"]
            detail = f"{ours['memory'] / 1e6:.0f} MB; {best} {theirs / 1e6:.0f} MB"
            yield Row(f"{what}, peak memory", ours["memory"] / theirs, at_most=1, detail=detail)
    return ratios, difference


def run():
    paths = sorted((CORPUS / "networks").glob("*.bif.gz"))
    networks = {path.name.removesuffix(".bif.gz"): bn.load(path) for path in paths}
    networks["stock tree"] = bn.learn(stock_returns(), method="tree", bins=5)
    ratios, differences = [], []
    for title, net in networks.items():
        own, difference = yield from compare(title, net)
        ratios += own
        differences.append(difference)
    yield Row("geometric mean against pyAgrum", statistics.geometric_mean(ratios), at_least=20)
    yield Row("largest difference from pyAgrum", max(differences), "", at_most=1e-9)
