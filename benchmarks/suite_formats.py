"""Loading the large benchmark networks beside pyAgrum, and a small one in a new process."""

import gzip
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pyagrum as gum
from harness import CORPUS, median_seconds, speedup, timed

import beliefnet as bn

LARGE = 1_000_000  # bytes, unpacked


def compared(path):
    ours = median_seconds(partial(bn.load, path), 3)
    theirs = median_seconds(partial(gum.loadBN, str(path)), 3)
    return speedup(f"load {path.name} ({path.stat().st_size / 1e6:.1f} MB)", ours, theirs, "pyAgrum")


def in_new_process(code):
    command = [sys.executable, "-c", code]
    return statistics.median(timed(partial(subprocess.run, command, check=True))[0] for _ in range(5))


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for packed in sorted((CORPUS / "networks").glob("*.bif.gz")):
            (path := folder / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
            if path.stat().st_size > LARGE:
                yield compared(path)
        for network in ("barley", "munin"):
            for extension in ("net", "xdsl", "bifxml"):
                bn.save(bn.load(folder / f"{network}.bif"), path := folder / f"{network}.{extension}")
                yield compared(path)
        alarm = str(folder / "alarm.bif")
        yield speedup(
            "start Python, import and load alarm.bif",
            in_new_process(f"import beliefnet; beliefnet.load({alarm!r})"),
            in_new_process(f"import pyagrum; pyagrum.loadBN({alarm!r})"),
            "pyAgrum",
            at_least=1,
        )
