"""The default method on a very wide and a very long table, each read from Parquet in a fresh process."""

import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row, duration, timed


def write(path, columns, rows):
    """Returns that share a market and, in tens, a sector."""
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(0)
    market, series = rng.normal(size=int(rows)), []
    for column in range(int(columns)):
        if column % 10 == 0:
            shared = 0.6 * market + 0.6 * rng.normal(size=len(market))
        series.append(pl.Series(f"s{column}", shared + rng.normal(size=len(market))))
    pl.DataFrame(series).write_parquet(path, compression="uncompressed")


def learn(path, method="auto"):
    import beliefnet as bn

    seconds, net = timed(lambda: bn.learn(path, method))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(seconds, peak / 1e9, sum(node.hidden for node in net))


def apart(*arguments):
    return subprocess.check_output([sys.executable, __file__, *map(str, arguments)], text=True)


def run():
    for columns, rows in ((5_000, 2_000), (50, 5_000_000)):
        with TemporaryDirectory() as folder:
            apart("write", path := Path(folder, "table.parquet"), columns, rows)
            seconds, peak, factors = map(float, apart("learn", path).split())
        detail = f"{duration(seconds)}; {factors:.0f} factors found, of {columns // 10 + 1}"
        yield Row(f"{columns:,} columns by {rows:,} rows: peak memory", peak, "GB", at_most=4, detail=detail)


if __name__ == "__main__":
    {"write": write, "learn": learn}[sys.argv[1]](*sys.argv[2:])
