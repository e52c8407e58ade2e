import math

import numpy as np
import pytest

from beliefnet.views import blocks


def _every_block(text):
    """A document with one block of each kind, and `text` wherever users' words can appear."""
    monitor = blocks.Monitor(
        text,
        [text, "other"],
        [1e-9, 1 - 1e-9],
        [0.4, 0.6],
        0.015,
        0.01,
        0.0005,
        text,
        True,
        [0.3, 0.7],
        0.012,
    )
    rows = 40
    columns = {
        text: [f"{text} {row}" for row in range(rows)],
        "bits": [-math.inf, None, math.nan, *np.linspace(-30, 6, rows - 3).tolist()],
        "share": np.linspace(0, 1, rows).tolist(),
    }
    return blocks.Document(
        text,
        [
            blocks.Heading(text),
            blocks.Verdict(text, [text], "conflict"),
            blocks.Facts({text: text, "Log-Loss": "3.20 bits"}, text),
            blocks.Text([text] * 3, text),
            blocks.Commands([text]),
            blocks.Monitors(text, [monitor] * 4, text, brief=3),
            blocks.Table(text, columns, {"bits": "+.2f", "share": "%"}, text),
            blocks.Bars(
                text, [text, "b", "c"], [1.5, -0.5, -math.inf], text, [(1, 2), (-1, 0), (0, 0)], text
            ),
            blocks.Histogram(text, [0, 1, 2, 3], {text: [0.2, 0.5, 0.3], "test": [0.1, 0.3, 0.6]}, text),
            blocks.Curves(text, {text: ([0, 1, 2], [3, 5, 4])}, text, text),
            blocks.Graph(
                text, {text: 0.5, "b": -0.3}, [(text, "b", 1)], frozenset([text]), frozenset("b"), text
            ),
        ],
    )


@pytest.fixture
def every_block():
    return _every_block
