"""The peers' structure searches under BIC, each in a process of its own so that it can be stopped."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import run_r, timed

_BNLEARN = """
rows <- read.csv(commandArgs(TRUE)[1], colClasses = "factor")
cat(system.time(net <- {call})[["elapsed"]], "\\n")
write.table(arcs(net), quote = FALSE, row.names = FALSE, col.names = FALSE)
"""


def binned(table, **options):
    """A frame of categories named x0, x1 and so on, without the constant columns that bnlearn refuses."""
    import polars as pl

    from beliefnet import tables

    codes = [line for line in tables.discretise(table, **options).codes if line.max() > 0]
    labels = [pl.Series([f"s{state}" for state in range(line.max() + 1)]) for line in codes]
    return pl.DataFrame({f"x{i}": own.cast(pl.Enum(own))[codes[i]] for i, own in enumerate(labels)})


def search(peer, frame, limit=None, call='tabu(rows, score = "bic")'):
    """The seconds that the search alone took, and its arcs. None if a Python peer passes `limit` seconds."""
    with TemporaryDirectory() as folder:
        frame.write_csv(path := Path(folder, "rows.csv"))
        if peer == "bnlearn":
            printed = run_r(_BNLEARN.format(call=call).strip().replace("\n", "; "), path)
        else:
            command = [sys.executable, __file__, peer, path]
            try:
                printed = subprocess.check_output(command, text=True, timeout=limit)
            except subprocess.TimeoutExpired:
                return None
    seconds, *arcs = printed.splitlines()
    return float(seconds), [tuple(arc.split()) for arc in arcs]


def _pyagrum(frame):
    import pyagrum

    learner = pyagrum.BNLearner(frame)
    learner.useScoreBIC()
    learner.useNoPrior()
    learner.useGreedyHillClimbing()
    seconds, graph = timed(learner.learnDAG)
    return seconds, [map(learner.nameFromId, arc) for arc in graph.arcs()]


def _pybnesian(frame):
    import pybnesian

    kind = pybnesian.DiscreteBNType()
    seconds, net = timed(lambda: pybnesian.hc(frame, bn_type=kind, score="bic", operators=["arcs"]))
    return seconds, net.arcs()


if __name__ == "__main__":
    import pandas as pd

    run = {"pyAgrum": _pyagrum, "PyBNesian": _pybnesian}[sys.argv[1]]
    seconds, arcs = run(pd.read_csv(sys.argv[2], dtype=object).astype("category"))
    print(seconds, *(" ".join(arc) for arc in arcs), sep="\n")
