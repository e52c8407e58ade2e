"""How well the default network matches rows that it has not seen, beside the tree."""

from math import log

import numpy as np
import polars as pl
from harness import CORPUS, Row, duration, median_seconds, speedup, stock_returns, timed
from scipy.sparse.csgraph import connected_components
from searchers import binned, search

import beliefnet as bn
from beliefnet import tables
from beliefnet.inference.engine import engine_for
from beliefnet.learning.what_if import what_if_gain

TABLES = CORPUS / "tables"


def split(source):
    """The rows to learn from, and every fifth row."""
    table = tables.read(source)
    held_out = np.arange(len(table)) % 5 == 4
    return table.take(~held_out), table.take(held_out)


def information_gain(net, rows):
    return bn.score(net, rows)["information_gain"].mean()


def what_if(net, rows, findings):
    engine, codes = engine_for(net), tables.encode(net, rows).codes
    return np.mean([what_if_gain(engine.layout, engine.tables, codes, findings, seed) for seed in range(5)])


def against_tree(what, measure, net, tree, at_least):
    ours, theirs = measure(net), measure(tree)
    return Row(
        f"{what}, over the tree's",
        ours / theirs,
        at_least=at_least,
        detail=f"{ours:.4g}; tree {theirs:.4g} bits",
    )


def stocks():
    training, test = split(stock_returns())
    tree = bn.learn(training, "tree")
    seconds, net = timed(lambda: bn.learn(training))
    yield against_tree("stocks: what-if gain from 1 finding", lambda n: what_if(n, test, 1), net, tree, 5.5)
    yield against_tree("stocks: what-if gain from 3 findings", lambda n: what_if(n, test, 3), net, tree, 4)
    yield against_tree("stocks: Information Gain", lambda n: information_gain(n, test), net, tree, 1.33)

    codes, top = tables.encode(tree, training).codes, len(tree["JNJ"].states) - 1
    days = codes[tree.index("JNJ")] == top
    in_data = np.mean(
        [np.take(node.values, line[days]).mean() for node, line in zip(tree, codes, strict=True)]
    )
    answer = bn.query(net, {"JNJ": net["JNJ"].states[top]})
    ours = np.mean([answer[name].mean for name in tree.names])
    detail = f"{ours:.3%}; the binned data {in_data:.3%}"
    yield Row("stocks: average stock with JNJ in its top bin", ours / in_data, "x", 0.85, 1.15, detail)
    conflict = bn.query(net, {"JNJ": bn.Mean(0.015), "KMB": bn.Mean(-0.015)}).information_gain
    yield Row("stocks: Information Gain of JNJ +1.5% with KMB -1.5%", conflict, "bits", at_most=-0.5)

    yield speedup("stocks: learning", seconds, search("bnlearn", binned(training))[0], "bnlearn's tabu")
    evidence = {"JNJ": 0.015, "KMB": -0.015}
    ours, theirs = (median_seconds(lambda n=n: bn.query(n, evidence).flat, 200) for n in (net, tree))
    detail = f"{duration(ours)}; tree {duration(theirs)}"
    yield Row("stocks: time for all marginals, over the tree's", ours / theirs, at_most=10, detail=detail)


def densities():
    for name, bnlearn in (("nltcs", -6.048), ("plants", -13.213), ("bbc", None)):
        training, test = (
            tables.read(TABLES / "density" / f"{name}.{part}.csv.gz", header=False)
            for part in ("train", "test")
        )
        seconds, net = timed(lambda training=training: bn.learn(training))
        ours, tree = (
            -log(2) * bn.score(n, test)["log_loss"].mean() for n in (net, bn.learn(training, "tree"))
        )
        detail = f"{ours:.3f}, in {duration(seconds)}; tree {tree:.3f}"
        yield Row(f"{name}: test log-likelihood", ours, "nats", bnlearn or tree, detail=detail)


def others():
    for name in ("survey_bank_satisfaction.csv", "survey_mobile_ecsi.csv", "nhanes.csv.gz"):
        training, test = split(TABLES / name)
        nets = bn.learn(training), bn.learn(training, "tree")
        yield against_tree(
            f"{name}: Information Gain", lambda n, test=test: information_gain(n, test), *nets, 1
        )
        if name.startswith("survey"):
            net = bn.learn(TABLES / name)
            links = np.array([[parent in node.parents for parent in net.names] for node in net])
            yield Row(
                f"{name}: separate parts", connected_components(links, directed=False)[0], "", at_most=1
            )
    coins = bn.learn(pl.DataFrame(np.random.default_rng(0).integers(0, 2, (1000, 200))))
    yield Row("200 columns of coin flips: factors", sum(node.hidden for node in coins), "", at_most=0)
    yield Row("200 columns of coin flips: arcs", len(coins.arcs), "", at_most=5)


def run():
    bn.learn(stock_returns()[:, :40])  # loads the kernels
    yield from stocks()
    yield from densities()
    yield from others()
