"""Many rows, held means, and how the cost grows."""

import tracemalloc
from unittest import mock

import numpy as np
from contestants import agrum_network
from harness import Row, duration, median_seconds, speedup, stock_returns, timed
from suite_marginals import plain_nodes

import beliefnet as bn
from beliefnet.inference.program import Program


def with_gaps(net, count):
    """Sampled rows with a tenth of their cells empty."""
    rows, rng = bn.sample(net, count), np.random.default_rng(0)
    return rows.with_columns(column.scatter(np.flatnonzero(rng.random(count) < 0.1), None) for column in rows)


def rows_with_gaps(net):
    import pyagrum as gum

    rows = with_gaps(net, 10_000)
    ours = median_seconds(lambda: bn.score(net, rows)) / len(rows)
    engine = gum.LazyPropagation(agrum_network(plain_nodes(net)))
    engine.setNumberOfThreads(1)

    def log_loss(row):
        engine.setEvidence({name: state for name, state in row.items() if state is not None})
        return -np.log2(engine.evidenceProbability())

    seconds, theirs = timed(lambda: [log_loss(row) for row in rows.head(50).iter_rows(named=True)])
    np.testing.assert_allclose(bn.score(net, rows.head(50))["log_loss"], theirs, atol=1e-8)
    return speedup("log-loss of a stock row with 10% gaps", ours, seconds / 50, "pyAgrum", 200)


def held_means(title, net):
    rng = np.random.default_rng(0)
    names = rng.choice([node.name for node in net.nodes if not node.hidden], 200, replace=False).tolist()
    evidence = {name: bn.Mean(rng.normal(0.003, 0.004), fix="mean") for name in names}
    with mock.patch.object(Program, "beliefs", autospec=True, side_effect=Program.beliefs) as calls:
        posterior = bn.query(net, evidence)
    assert max(abs(posterior[name].mean - finding.m) for name, finding in evidence.items()) < 1e-9
    seconds, one = median_seconds(lambda: bn.query(net, evidence)), median_seconds(lambda: bn.query(net), 50)
    detail = f"{duration(seconds)}, the time of {seconds / one:.0f} plain queries"
    return Row(f"200 held means, {title}", calls.call_count, "propagations", at_most=400, detail=detail)


def random_tree(size):
    rng, states = np.random.default_rng(0), list("abcde")
    root = bn.Node("x0", states, np.full(5, 0.2))
    return [root] + [
        bn.Node(f"x{i}", states, rng.dirichlet(np.ones(5), 5), [f"x{rng.integers(i)}"])
        for i in range(1, size)
    ]


def growth(what, small, large):
    def peak(work):
        tracemalloc.start()
        work()
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    before, after = median_seconds(small), median_seconds(large)
    yield Row(f"{what}: time", after / before, at_most=12, detail=f"{duration(before)} to {duration(after)}")
    yield Row(f"{what}: memory", peak(large) / peak(small), at_most=12)


def plan_and_query(size):
    nodes, evidence = random_tree(size), {f"x{i}": "a" for i in range(0, size, 50)}
    return lambda: bn.query(bn.Network(nodes), evidence)


def run():
    tree = bn.learn(stock_returns(), method="tree", bins=5)
    yield rows_with_gaps(tree)
    yield held_means("stock tree", tree)
    yield held_means("default stock network", bn.learn(stock_returns()))
    yield from growth("a tree of 2,000 to 20,000 nodes", plan_and_query(2_000), plan_and_query(20_000))
    few, many = with_gaps(tree, 10_000), with_gaps(tree, 100_000)
    yield from growth(
        "10,000 to 100,000 stock rows", lambda: bn.score(tree, few), lambda: bn.score(tree, many)
    )
