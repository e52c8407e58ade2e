import numpy as np
import polars as pl
import pytest

import beliefnet as bn


@pytest.fixture(scope="session")
def market():
    """Four sectors of six stocks under one market, and 1,000 days to learn from."""
    rng = np.random.default_rng(0)
    overall, sectors = rng.normal(size=1000), rng.normal(size=(4, 1000))
    return pl.DataFrame(
        {
            f"{sector}{number}": (0.7 * overall + 0.7 * sectors[place] + rng.normal(size=1000)) / 100
            for place, sector in enumerate(["bank", "oil", "drug", "chip"])
            for number in range(6)
        }
    )


@pytest.fixture(scope="session")
def market_network(market):
    return bn.learn(market)


@pytest.fixture(scope="session")
def collider():
    """a -> c <- b, then c -> d, beside an unrelated e."""
    rng = np.random.default_rng(1)
    a, b, e = rng.integers(0, 2, (3, 3000))
    c = (rng.random(3000) < 0.05 + 0.45 * (a + b)).astype(int)
    return pl.DataFrame({"a": a, "b": b, "c": c, "d": c ^ (rng.random(3000) < 0.1), "e": e})
