"""What the benchmark suites share: timing, the corpus, the peers and the rows they report.

A suite is a module `suite_<name>.py` in this folder whose `run()` yields `Row`s.
"""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
CORPUS = Path(os.environ.get("BELIEFNET_CORPUS", ROOT.parent / "shared" / "corpus"))
RSCRIPT = os.environ.get("BELIEFNET_RSCRIPT", str(ROOT / ".peers" / "bin" / "Rscript"))
PRICES = CORPUS / "tables" / "sp500_kaggle_2013_2018_close.csv.gz"


@dataclass
class Row:
    """One measured figure, held to `at_least` or `at_most` if it has a target."""

    what: str
    figure: float
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def met(self):
        return (self.at_least is None or self.figure >= self.at_least) and (
            self.at_most is None or self.figure <= self.at_most
        )


def timed(work):
    """The seconds that one call takes, and its result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def median_seconds(work, repeats=5):
    """The median time of `work`, after one call that loads its kernels."""
    work()
    return statistics.median(timed(work)[0] for _ in range(repeats))


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def speedup(what, ours, theirs, peer, at_least=2):
    """A row that says how many times faster beliefnet was than `peer`."""
    return Row(what, theirs / ours, at_least=at_least, detail=f"{duration(ours)}; {peer} {duration(theirs)}")


def run_r(script, *arguments):
    """What an R script prints, with bnlearn loaded."""
    command = [RSCRIPT, "-e", f"suppressMessages(library(bnlearn)); {script}", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def stock_returns():
    """Daily log-returns of the 470 tickers that have no gaps, with the date column."""
    import beliefnet as bn

    table = bn.returns(PRICES)
    return table.select(column.name for column in table if not column.null_count())
