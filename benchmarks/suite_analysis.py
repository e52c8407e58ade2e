"""Explaining scenarios and networks: support, forces, drivers and weighted sums."""

import numpy as np
from contestants import agrum_network
from harness import CORPUS, Row, duration, median_seconds, speedup, stock_returns, timed
from suite_marginals import plain_nodes

import beliefnet as bn

SURVEY = CORPUS / "tables" / "survey_bank_satisfaction.csv"


def findings(net, count):
    """One sampled case, seen on `count` of the columns."""
    case = bn.sample(net, 1, seed=1).row(0, named=True)
    names = [node.name for node in net if not node.hidden]
    return {name: case[name] for name in np.random.default_rng(0).choice(names, count, False).tolist()}


def agrum_engine(net):
    import pyagrum as gum

    engine = gum.LazyPropagation(agrum_network(plain_nodes(net)))
    engine.setNumberOfThreads(1)
    return engine


def support_cost(title, net):
    evidence = findings(net, 400)
    query = median_seconds(lambda: bn.query(net, evidence), 101)
    support = median_seconds(lambda: bn.explain(net, evidence).support, 101)
    detail = f"{duration(support)}; one query {duration(query)}"
    return Row(
        f"support of 400 findings on the {title}, in queries", support / query, at_most=5, detail=detail
    )


def whole_report(net):
    evidence = findings(net, 400)
    target = next(name for name in net.names if name not in evidence)
    whole = median_seconds(lambda: str(bn.explain(net, evidence, target=target)), 3)
    return Row("the whole report on 400 stock findings, with a target", whole, "s", at_most=2)


def support_beside_agrum(name):
    net = bn.load(CORPUS / "networks" / f"{name}.bif.gz")
    evidence, engine = findings(net, len(net) // 5), agrum_engine(net)

    def theirs():
        engine.setEvidence(evidence)
        expected = {}
        for node, state in evidence.items():
            engine.eraseEvidence(node)
            expected[node] = engine.posterior(node).toarray()
            engine.addEvidence(node, state)
        return expected

    for node, expected in theirs().items():
        np.testing.assert_allclose(bn.explain(net, evidence).expected[node], expected, atol=1e-9)
    ours = median_seconds(lambda: bn.explain(net, evidence).expected)
    return speedup(f"each finding given the others, {name}", ours, median_seconds(theirs, 3), "pyAgrum")


def forces_beside_agrum(net):
    def theirs():
        engine.eraseAllEvidence()
        engine.makeInference()
        return [engine.jointMutualInformation(list(arc)) for arc in arcs]

    arcs, engine = bn.forces(net).arcs.select("parent", "child").rows(), agrum_engine(net)
    seconds, found = timed(theirs)
    np.testing.assert_allclose(bn.forces(net).arcs["mutual_information"], found, atol=1e-8)
    return speedup(
        "forces of the stock tree", median_seconds(lambda: bn.forces(net).arcs), seconds, "pyAgrum"
    )


def portfolio(net, returns):
    def spread():
        return bn.query(net, sums="all").sums["average"].std

    in_data = returns.select(node.name for node in net if not node.hidden).mean_horizontal().std()
    detail = f"in {duration(median_seconds(spread))}; the data's is {in_data:.3%}"
    return Row(
        "standard deviation of an equal-weight portfolio", 100 * spread(), "%", 0.7, 100 * in_data, detail
    )


def survey():
    net = bn.learn(SURVEY)
    seconds = median_seconds(lambda: bn.drivers(net, "sat1", data=SURVEY), 3)
    return Row("drivers of the bank survey, with 500 resamples", seconds, "s", at_most=3)


def run():
    returns = stock_returns()
    net, tree = bn.learn(returns), bn.learn(returns, method="tree")
    yield support_cost("stock network", net)
    yield support_cost("stock tree", tree)
    yield whole_report(net)
    yield portfolio(net, returns)
    yield survey()
    yield forces_beside_agrum(tree)
    yield from map(support_beside_agrum, ("alarm", "hepar2", "pathfinder", "pigs"))
