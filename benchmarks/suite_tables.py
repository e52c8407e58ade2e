"""Reading, binning and encoding tables: wide, long and streamed."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from harness import Row, median_seconds, run_r, speedup, stock_returns

import beliefnet as bn
from beliefnet import tables

_IN_A_NEW_PROCESS = """
import sys, time
import beliefnet as bn
from beliefnet import tables
path, start = sys.argv[1], time.perf_counter()
{work}
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(time.perf_counter() - start, int(peak.split()[1]) / 1e6)
"""
_STREAM = """
net = bn.Network(tables.discretise(next(tables.read_batches(path))).nodes)
for batch in tables.read_batches(path):
    tables.encode(net, batch)
"""
_BNLEARN = """
start <- Sys.time()
invisible(discretize(read.csv(commandArgs(TRUE)[1])[-1], method = "quantile", breaks = 5))
cat(as.numeric(Sys.time() - start, units = "secs"))
"""


def binned_frames(nodes, codes):
    """One binned table in each of the forms that users hold it in."""
    numbers = pl.DataFrame({node.name: row for node, row in zip(nodes, codes, strict=True)})
    labels = numbers.select(pl.all().replace_strict(range(5), [f"bin {at}" for at in range(5)]))
    categories = labels.cast(pl.Categorical)
    for kind, frame in (("integers", numbers), ("strings", labels), ("categories", categories)):
        yield f"polars {kind}", frame
        yield f"pandas {kind}", frame.to_pandas()


def already_binned():
    stocks = tables.discretise(stock_returns())
    for kind, frame in binned_frames(stocks.nodes, stocks.codes):
        seconds = median_seconds(lambda frame=frame: tables.discretise(frame))
        yield Row(f"states of 470 x 1,258 binned cells, {kind}", seconds * 1e3, "ms", at_most=50)
    for kind, frame in binned_frames(stocks.nodes[:10], np.tile(stocks.codes[:10], 80)[:, :100_000]):
        net = bn.Network(tables.discretise(frame).nodes)
        seconds = median_seconds(lambda net=net, frame=frame: tables.encode(net, frame))
        yield Row(f"encoding 10 x 100,000 binned cells, {kind}", seconds * 1e3, "ms", at_most=10)


def against_bnlearn(folder):
    path = folder / "returns.csv"
    stock_returns().write_csv(path)
    ours = median_seconds(lambda: tables.discretise(path, binning="frequency"), repeats=3)
    theirs = min(float(run_r(_BNLEARN.strip().replace("\n", "; "), path)) for _ in range(2))
    yield speedup("stock returns from CSV to equal-frequency bins", ours, theirs, "R and bnlearn")


def peak_memory(what, path, columns, rows, work, at_most):
    rng, size = np.random.default_rng(0), min(rows, 250_000)
    block = pl.DataFrame(rng.normal(size=(size, columns)).round(4))
    with tables.writing(path) as append:
        for _ in range(rows // size):
            append(block)
    command = [sys.executable, "-c", _IN_A_NEW_PROCESS.format(work=work), path]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    seconds, gigabytes = map(float, printed.split())
    path.unlink()
    return Row(f"{what}, {columns:,} x {rows:,}", gigabytes, "GB", at_most=at_most, detail=f"{seconds:.1f} s")


def large(folder):
    whole = "tables.discretise(path)"
    yield peak_memory("binning a CSV file", folder / "wide.csv", 5000, 2000, whole, 4)
    yield peak_memory("binning a Parquet file", folder / "long.parquet", 50, 5_000_000, whole, 4)
    yield peak_memory("encoding Parquet in batches", folder / "huge.parquet", 40, 10_000_000, _STREAM, 1)


def run():
    yield from already_binned()
    with TemporaryDirectory() as folder:
        yield from against_bnlearn(Path(folder))
        yield from large(Path(folder))
