"""Start-up of the command, and the time to lay out and write reports."""

import os
import subprocess
import sys
import tempfile

import numpy as np
from harness import CORPUS, Row, median_seconds, stock_returns, timed

import beliefnet as bn
from beliefnet import progress, views
from beliefnet.views.layout import positions

QUERY = ("query", CORPUS / "networks" / "alarm.bif.gz", "HRBP=HIGH", "BP=LOW")
# An installed package has bytecode, so let Python keep some even where the environment forbids it.
_BYTECODE = tempfile.TemporaryDirectory()
INSTALLED = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": _BYTECODE.name}


def command(*arguments, **environment):
    line = [sys.executable, "-m", "beliefnet", *map(str, arguments)]
    return subprocess.run(line, check=True, capture_output=True, text=True, env=INSTALLED | environment)


def run():
    yield Row("beliefnet --help", median_seconds(lambda: command("--help")), "s", at_most=0.3)
    yield Row("beliefnet query --help", median_seconds(lambda: command("query", "--help")), "s")
    yield Row("beliefnet query on alarm", median_seconds(lambda: command(*QUERY)), "s", at_most=1.0)
    with tempfile.TemporaryDirectory() as folder:
        seconds, first = timed(lambda: command(*QUERY, NUMBA_CACHE_DIR=folder))
        assert progress.COMPILING in first.stderr, "the first run did not say that it was compiling"
        yield Row("the first query ever, compiling", seconds, "s", at_most=15)
        yield Row(
            "beliefnet demo", median_seconds(lambda: command("demo", "-o", f"{folder}/demo.html"), 1), "s"
        )

    net = bn.learn(stock_returns())
    yield Row(
        "lay out the stock network", median_seconds(lambda: positions(net.names, net.arcs)), "s", at_most=0.5
    )
    rng = np.random.default_rng(0)
    arcs = [(f"n{rng.integers(child)}", f"n{child}") for child in range(1, 5000)]
    names = [f"n{node}" for node in range(5000)]
    yield Row("lay out a tree of 5,000 nodes", median_seconds(lambda: positions(names, arcs), 1), "s")
    report = bn.explain(net, {"JNJ": bn.Mean(0.015), "KMB": bn.Mean(-0.015)})
    yield Row("the stock network's report as a page", median_seconds(lambda: views.to_html(report), 3), "s")
