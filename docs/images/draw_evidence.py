"""Draw the two pictures in evidence.md from real answers. Needs the matplotlib extra."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import beliefnet as bn

VALUES = np.arange(1, 6)
STATES = [str(value) for value in VALUES]
PRIOR = [0.15, 0.3, 0.3, 0.2, 0.05]
FOLLOWS = np.exp(-((VALUES[:, None] - VALUES) ** 2) / 4)
NET = bn.Network(
    [
        bn.Node("service", STATES, PRIOR, values=VALUES),
        bn.Node("loyalty", STATES, FOLLOWS / FOLLOWS.sum(axis=1, keepdims=True), ["service"], VALUES),
    ]
)


def draw(file, scenarios, before, before_label):
    figure = Figure(figsize=(8, 2.3), layout="constrained")
    panels = figure.subplots(1, len(scenarios), sharey=True)
    for panel, (title, evidence) in zip(panels, scenarios.items(), strict=True):
        shown = bn.query(NET, evidence)["service"]
        panel.bar(STATES, shown.probabilities, color="#3b6ea8")
        panel.hlines(before, VALUES - 1.4, VALUES - 0.6, color="#e08a1e", label=before_label)
        panel.set_title(f"{title}: mean {shown.mean:.2f}", fontsize=10)
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].legend(frameon=False, fontsize=9, loc="upper left")
    figure.savefig(Path(__file__).with_name(file), dpi=110)


if __name__ == "__main__":
    methods = {"MinXEnt": "minxent", "Binary": "binary", "Value Shift": "shift"}
    fixes = {"No Fixing": None, "Fix Mean": "mean", "Fix Probabilities": "probabilities"}
    by_method = {title: {"service": bn.Mean(3.4, method)} for title, method in methods.items()}
    by_fix = {title: {"service": bn.Mean(3.4, fix=fix), "loyalty": "1"} for title, fix in fixes.items()}
    draw("mean-methods.png", by_method, PRIOR, "prior")
    draw("fixing.png", by_fix, bn.query(NET, by_method["MinXEnt"])["service"].probabilities, "on entry")
