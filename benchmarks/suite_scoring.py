"""Scoring, predicting and auditing whole tables."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from harness import CORPUS, PRICES, Row, duration, median_seconds, run_r, speedup, stock_returns, timed

import beliefnet as bn
from beliefnet import tables

ADULT = CORPUS / "tables" / "adult.csv.gz"
ROWS = 100_000
SEEDS = range(3, 8)

LOG_LIK = """
given <- commandArgs(TRUE); fitted <- read.bif(given[1])
codes <- matrix(readBin(given[2], "integer", file.size(given[2]), size = 1), ncol = length(fitted))
names <- readLines(given[3])
rows <- lapply(seq_along(names), function(at)
    structure(codes[, at] + 1L, levels = dimnames(fitted[[names[at]]]$prob)[[1]], class = "factor"))
rows <- as.data.frame(setNames(rows, names))
seconds <- replicate(5, system.time(nats <<- logLik(fitted, rows, by.sample = TRUE))[["elapsed"]])
cat(median(seconds), sprintf("%.15g", mean(nats)))
"""

# The child's own high-water mark: getrusage would count the memory of the process that started it.
STREAM = """
import re, sys, pathlib
from beliefnet.cli import main
assert main(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def run():
    yield from against_peers("470 stocks", stock_returns(), bins=5)
    yield from against_peers("adult", tables.read(ADULT).frame.drop_nulls())
    yield from streaming()
    yield from damaged_cells()
    yield from bad_price()


def plain_tree(table, **options):
    """A tree with names that every peer reads, and the table's rows as its labels, repeated to `ROWS`."""
    learned = bn.learn(table, method="tree", **options)
    names = {name: f"n{position}" for position, name in enumerate(learned.names)}
    net = bn.Network(
        bn.Node(
            names[node.name],
            [f"s{at}" for at in range(len(node.states))],
            node.table,
            map(names.get, node.parents),
        )
        for node in learned
    )
    codes = tables.encode(learned, table).codes
    codes = codes.take(np.arange(ROWS) % codes.shape[1], axis=1)
    columns = zip(net, codes, strict=True)
    return (
        net,
        codes,
        pl.DataFrame([pl.Series(n.name, n.states, pl.Enum(n.states))[own] for n, own in columns]),
    )


def against_peers(name, table, **options):
    net, codes, rows = plain_tree(table, **options)
    with TemporaryDirectory() as folder:
        files = [Path(folder, file) for file in ("tree.bif", "codes", "names")]
        bn.save(net, files[0])
        codes.astype(np.int8).tofile(files[1])
        files[2].write_text("\n".join(net.names) + "\n")
        theirs, nats = map(float, run_r(LOG_LIK, *files).split())
    assert np.isclose(bn.score(net, rows)["log_loss"].mean() * np.log(2), -nats, rtol=1e-6)
    what = f"score, {ROWS:,} binned rows of {name} under a tree"
    yield speedup(what, median_seconds(lambda: bn.score(net, rows)), theirs, "bnlearn logLik")
    ours = median_seconds(lambda: bn.score(net, rows, name_cells=False))
    yield speedup(f"{what}, without naming cells", ours, theirs, "bnlearn logLik")

    target = net.nodes[-1]
    theirs, expected = pyagrum_per_row(net, rows.drop(target.name).head(200), target.name)
    found = bn.predict(net, rows, target.name).select(f"P({target.name}={state})" for state in target.states)
    assert np.allclose(found.head(200), expected, atol=1e-9)
    ours = median_seconds(lambda: bn.predict(net, rows, target.name)) / ROWS
    yield speedup(f"predict, per row of {name} under a tree", ours, theirs, "pyAgrum", at_least=100)


def pyagrum_per_row(net, rows, target):
    """Its best engine's seconds for each row, with the engine reused and told the target, and its answers."""
    import pyagrum as gum

    peer = gum.BayesNet()
    for node in net:
        peer.add(gum.LabelizedVariable(node.name, "", list(node.states)))
    for node in net:
        for parent in reversed(node.parents):
            peer.addArc(parent, node.name)
        peer.cpt(node.name).fillWith(node.table.ravel().tolist())

    def answers(kind):
        engine, found = kind(peer), []
        engine.setNumberOfThreads(1)
        engine.addTarget(target)
        for evidence in rows.iter_rows(named=True):
            engine.updateEvidence(evidence)
            found.append(engine.posterior(target).tolist())
        return found

    kinds = gum.LazyPropagation, gum.ShaferShenoyInference, gum.VariableElimination
    seconds, found = min(timed(lambda kind=kind: answers(kind)) for kind in kinds)
    return seconds / len(rows), found


def streaming(rows=10_000_000, columns=40):
    """Raw returns with noise added, so that the file does not shrink to nothing, scored by the command."""
    returns, rng = stock_returns()[:, 1 : columns + 1], np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        net, table, scores = (Path(folder, name) for name in ("net.json", "rows.parquet", "scores.parquet"))
        bn.save(bn.learn(returns), net)
        with tables.writing(table) as append:
            for _ in range(rows // ROWS):
                drawn = returns.to_numpy()[rng.integers(len(returns), size=ROWS)].T
                noisy = drawn.astype(np.float32) + 1e-3 * rng.standard_normal(drawn.shape, np.float32)
                append(pl.DataFrame(dict(zip(returns.columns, noisy, strict=True))))
        command = [sys.executable, "-c", STREAM, "score", net, table, "-o", scores]
        seconds, done = timed(lambda: subprocess.run(command, check=True, capture_output=True, text=True))
        assert pl.scan_parquet(scores).select(pl.len()).collect().item() == rows
        detail = f"{duration(seconds)} for a file of {table.stat().st_size / 1e9:.2g} GB, default network"
    peak = int(done.stdout.split()[-1]) * 1024 / 1e9
    yield Row(
        f"score, {rows:,} rows by {columns} columns from Parquet, peak memory",
        peak,
        "GB",
        at_most=1,
        detail=detail,
    )


def damaged(table, seed, evenly):
    """1% of the cells get another value: that of a random row or, `evenly`, any of the column's values."""
    rng, columns, changed = np.random.default_rng(seed), [], set()
    for column in table:
        pool = column.drop_nulls().unique().sort() if evenly else column.drop_nulls()
        rows = np.flatnonzero((rng.random(len(column)) < 0.01) & column.is_not_null().to_numpy())
        changed.update((row, column.name) for row in rows.tolist())
        new = column.clone()
        while len(rows):
            new.scatter(rows, pool[rng.integers(len(pool), size=len(rows))])
            rows = rows[(new[rows] == column[rows]).to_numpy()]
        columns.append(new)
    return pl.DataFrame(columns), changed


def damaged_cells():
    adult = tables.read(ADULT).frame
    # Learning takes most of the time, so the less usual kind of damage gets fewer seeds.
    for evenly, how, seeds in ((False, "another row's value", SEEDS), (True, "any other value", SEEDS[:2])):
        shares, ranks, times = [], [], []
        for seed in seeds:
            table, changed = damaged(adult, seed, evenly)
            gross = [(1000 + seed, "age"), (2000 + seed, "sex")]
            table[gross[0]], table[gross[1]] = 390, "Mael"
            net = bn.learn(table)
            seconds, sheet = timed(lambda net=net, table=table: bn.audit(net, table))
            listed = sheet.select("row", "column").rows()
            shares.append(np.mean([cell in changed for cell in listed if cell not in gross][:500]))
            ranks += [listed.index(cell) + 1 for cell in gross]
            times.append(seconds)
        detail = (
            f"{min(shares):.1%} to {max(shares):.1%} over {len(seeds)} seeds; {duration(np.median(times))}"
        )
        what = f"audit, adult with 1% of cells given {how}"
        yield Row(
            f"{what}: damaged among the top 500", 100 * np.mean(shares), "%", at_least=90, detail=detail
        )
        yield Row(f"{what}: worst rank of age 390 and sex Mael", max(ranks), "", at_most=50)


def bad_price():
    returns = bn.returns(PRICES)
    net = bn.learn(returns)
    seconds, sheet = timed(lambda: bn.audit(net, returns))
    listed = sheet.select(pl.col(returns.columns[0]).cast(pl.String), "column").rows()
    rank = listed.index(("2016-05-19", "LNT")) + 1
    yield Row("audit, 505 stocks: rank of LNT on 2016-05-19", rank, "", at_most=50, detail=duration(seconds))
