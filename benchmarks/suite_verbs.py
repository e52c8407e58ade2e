"""Every verb with its defaults, in Python and from the shell, on inputs that no other suite uses."""

import tempfile
from pathlib import Path

import polars as pl
from harness import CORPUS, Row, duration, median_seconds, timed
from suite_shell import command

import beliefnet as bn
from beliefnet.cli.market import simulated_prices


def markets(count):
    """The returns of this many simulated markets, one after another."""
    return pl.concat(bn.returns(simulated_prices(100 + seed))[:, 1:] for seed in range(count))


def verbs(net, table, saved, folder):
    """Each verb's call, and its arguments in the shell."""
    first, second, target = (node.name for node in net.nodes[:3])
    value = net[first].values[-1]
    evidence = {first: value, second: bn.Mean(net[second].values[1], fix="mean")}
    findings = (f"{first}={value}", f"{second}:mean={net[second].values[1]},fix=mean")
    rows = ("-o", folder / "rows.parquet")
    return {
        "fit": (lambda: bn.fit(net, table), (saved, table, "-o", folder / "fitted.json")),
        "query": (lambda: bn.query(net, evidence), (saved, *findings)),
        "explain": (lambda: str(bn.explain(net, evidence)), (saved, *findings)),
        "most-probable": (lambda: bn.most_probable(net, evidence), (saved, *findings)),
        "sample": (lambda: bn.sample(net, 1000, evidence), (saved, *findings, *rows)),
        "intervene": (lambda: bn.intervene(net, {first: value}), (saved, findings[0])),
        "info": (lambda: bn.info(bn.load(saved)), (saved,)),
        "convert": (lambda: bn.save(bn.load(saved), folder / "n.xdsl"), (saved, folder / "n.xdsl")),
        "forces": (lambda: bn.forces(net).arcs, (saved,)),
        "drivers": (lambda: bn.drivers(net, target, data=table), (saved, target, "--data", table)),
        "score": (lambda: bn.score(net, table), (saved, table, *rows)),
        "evaluate": (lambda: bn.evaluate(net, table), (saved, table)),
        "predict": (lambda: bn.predict(net, table, [target]), (saved, table, target, *rows)),
        "audit": (lambda: bn.audit(net, table), (saved, table, *rows)),
    }


def timings(title, table, folder):
    saved = folder / "network.json"

    def row(verb, seconds, *arguments):
        in_shell = timed(lambda: command(verb, *arguments))[0]
        return Row(f"{title}: {verb}", seconds, "s", detail=f"shell {duration(in_shell)}")

    yield row("learn", timed(lambda: bn.learn(table))[0], table, "-o", saved)
    for verb, (call, arguments) in verbs(bn.load(saved), table, saved, folder).items():
        seconds = timed(call)[0]
        yield row(verb, median_seconds(call, 3) if seconds < 0.5 else seconds, *arguments)


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        markets(1)[:200, :6].write_csv(folder / "tiny.csv")
        list(timings("loading kernels", folder / "tiny.csv", folder))
        yield from timings("personality survey", CORPUS / "tables" / "survey_bfi_likert.csv", folder)
        for title, count in (("market", 1), ("market with ten times the rows", 10)):
            markets(count).write_csv(folder / "market.csv")
            yield from timings(title, folder / "market.csv", folder)
