import numpy as np
import polars as pl
import pytest

import beliefnet as bn
from beliefnet.tables import limits


@pytest.fixture(scope="session")
def people():
    """Simulated people: numbers and labels that depend on each other, an identifier and some gaps."""
    rng, rows = np.random.default_rng(0), 3000
    age = rng.integers(18, 80, rows)
    is_male = rng.random(rows) < 0.5
    is_married = rng.random(rows) < np.where(age < 28, 0.05, 0.7)
    height = np.where(is_male, 178, 163) + rng.normal(0, 4, rows)
    table = pl.DataFrame(
        {
            "id": [f"p{row}" for row in range(rows)],
            "age": age,
            "sex": np.where(is_male, "Male", "Female"),
            "role": np.where(is_married, np.where(is_male, "Husband", "Wife"), "Single"),
            "married": np.where(is_married, "yes", "no"),
            "retired": np.where((age > 64) ^ (rng.random(rows) < 0.02), "yes", "no"),
            "height": height.round(1),
            "weight": (height - 100 + rng.normal(0, 4, rows)).round(1),
        }
    )
    return table.with_columns(
        pl.when(pl.Series(rng.random(rows) > 0.05)).then(name).alias(name)
        for name in ("age", "retired", "weight")
    )


@pytest.fixture(scope="session")
def people_net(people):
    return bn.learn(people, method="tabu")


@pytest.fixture
def small_batches(monkeypatch):
    """Files and frames are read a few hundred rows at a time."""
    monkeypatch.setattr(limits, "BLOCK_CELLS", 3000)


@pytest.fixture
def random_rows():
    """Any labels at all, and so perhaps impossible ones, with gaps."""

    def rows(net, seed, count=40):
        rng = np.random.default_rng(seed)
        labels = {
            node.name: [None if rng.random() < 0.25 else str(rng.choice(node.states)) for _ in range(count)]
            for node in net
        }
        return pl.DataFrame(labels, dict.fromkeys(net.names, pl.String))

    return rows
