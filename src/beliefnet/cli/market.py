"""A simulated stock market for the demo. Its tickers and prices are made up."""

import math
from itertools import product

import numpy as np
import polars as pl

from beliefnet.model.arrays import Floats

# Each sector: how its tickers begin, its pull from the market, and its own daily volatility.
SECTORS = {
    "banks": ("BNK", 1.25, 0.007),
    "insurers": ("INS", 1.0, 0.005),
    "oil": ("OIL", 1.1, 0.012),
    "mining": ("MIN", 1.2, 0.012),
    "software": ("SFT", 1.15, 0.007),
    "chips": ("CHP", 1.35, 0.009),
    "drugs": ("DRG", 0.85, 0.007),
    "food": ("FOD", 0.6, 0.005),
    "retail": ("RTL", 0.95, 0.008),
    "airlines": ("AIR", 1.2, 0.011),
    "utilities": ("UTL", 0.45, 0.008),
    "property": ("PRP", 0.7, 0.007),
}
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXY"
_DAYS = 1260


def simulated_prices(seed: int = 0) -> pl.DataFrame:
    """Five years of daily closes for 300 tickers, such as BNKA and OILC: a sector, then a letter.

    Each return is the market's move, plus its sector's, plus its own, all with heavy tails.
    """
    rng = np.random.default_rng(seed)

    def moves(volatility: float) -> Floats:
        return volatility * rng.standard_t(5, _DAYS) * math.sqrt(3 / 5)

    market = 0.0004 + moves(0.008)
    own_moves = {sector: moves(volatility) for sector, (_, _, volatility) in SECTORS.items()}
    own_moves["airlines"] -= 0.4 * own_moves["oil"]  # fuel is their cost
    own_moves["insurers"] += 0.5 * own_moves["banks"]
    own_moves["property"] += 0.5 * own_moves["utilities"]
    days = np.busday_offset(np.array("2020-01-02", "datetime64[D]"), np.arange(_DAYS))
    columns: dict[str, object] = {"date": days}
    for (sector, (prefix, pull, _)), letter in product(SECTORS.items(), _LETTERS):
        shared = pull * rng.uniform(0.8, 1.2) * market + rng.uniform(0.7, 1.3) * own_moves[sector]
        returns = shared + moves(rng.uniform(0.006, 0.013))
        columns[prefix + letter] = (rng.uniform(30, 200) * np.exp(np.cumsum(returns))).round(2)
    return pl.DataFrame(columns)
