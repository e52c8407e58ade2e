"""What the page shows for some evidence, and for a finding that is still being edited."""

import base64
from typing import Any, get_args

import numpy as np

from beliefnet.inference.means import distribution_with_mean, reachable
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Evidence, Finding, Likelihood, Mean, Network, Not, OneOf, Probabilities
from beliefnet.model.arrays import Floats
from beliefnet.model.findings import Method
from beliefnet.views import wording

Json = dict[str, Any]

_TINIEST = 1e-305  # stands for any smaller probability but zero


class States:
    """Every node is answered at once, as arrays, so that the page can show any of them without asking."""

    def __init__(self, net: Network) -> None:
        self._net = net
        self._values = np.concatenate([node.values or [np.nan] * len(node.states) for node in net])
        self._variances = np.concatenate([node.variances or [0.0] * len(node.states) for node in net])

    def of(self, evidence: Evidence) -> Json:
        post = Posterior(self._net, evidence)
        starts, gain = post.layout.starts[:-1], post.information_gain
        means = np.add.reduceat(post.flat * self._values, starts)
        spreads = (self._values - np.repeat(means, post.layout.cards)) ** 2 + self._variances
        possible = np.isfinite(post.flat_bayes_factors)
        arrays = {
            "probabilities": np.maximum(post.flat, possible * _TINIEST),
            "bayes_factors": post.flat_bayes_factors,
            "local_consistencies": post.flat_bayes_factors + gain,
            "means": means,
            "stds": np.sqrt(np.add.reduceat(post.flat * spreads, starts)),
            "moved": np.add.reduceat(np.abs(post.flat - post.flat_prior), starts) / 2,
        }
        support = post.support()
        return {
            "log_loss": post.log_loss,
            "information_gain": gain,
            "tone": wording.tone_of(gain),
            "findings": [_entry(post, name, finding, support[name]) for name, finding in evidence.items()],
            "arrays": {name: _packed(array) for name, array in arrays.items()},
        }


def preview(net: Network, evidence: Evidence, name: str, mean: Any) -> Json:
    """The node before a new finding, and what each method would make of it at this mean."""
    target = None if mean is None else Mean(mean).m
    marginal = Posterior(net, evidence, nodes=[name])[name]
    current = marginal.probabilities
    state: Json = {"current": current.tolist()}
    if marginal.node.values is not None:
        values = np.array(marginal.node.values)
        state |= {"mean": marginal.mean, "reachable": reachable(current, values)}
        if target is not None:
            state["methods"] = {
                method: distribution_with_mean(current, values, target, method).tolist()
                for method in get_args(Method)
            }
    return state


def _entry(post: Posterior, name: str, finding: Finding, support: float) -> Json:
    return {
        "node": name,
        "text": wording.describe(finding),
        "support": support,
        "weights": post.likelihoods[name].tolist(),
        **_settings(post, name, finding),
    }


def _settings(post: Posterior, name: str, finding: Finding) -> Json:
    """The kind of a finding, and what its editor starts from."""
    match finding:
        case OneOf() | Not():
            return {"kind": "not"}
        case Likelihood():
            return {"kind": "likelihood"}
        case Probabilities(q=q, fixed=fixed):
            node = post.network[name]
            if not isinstance(q, tuple):
                q = tuple(np.bincount(list(map(node.index, q)), list(q.values()), len(node.states)))
            return {"kind": "probabilities", "held": fixed, "shares": [share / sum(q) for share in q]}
        case Mean(m=target, method=method, fix=fix):
            target = post[name].mean if target is None else target
            return {"kind": "mean", "held": fix is not None, "target": target, "method": method, "fix": fix}
    return {"kind": "state"}


def _packed(array: Floats) -> str:
    """Exact, much quicker than decimals, and able to carry infinities."""
    return base64.b64encode(array.astype("<f8").tobytes()).decode()
