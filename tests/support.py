"""Networks, the corpus and answers by enumeration, shared by the tests."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import beliefnet as bn

CORPUS = Path(os.environ.get("BELIEFNET_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="no corpus: set BELIEFNET_CORPUS to its folder")

_KNOWN = json.loads((Path(__file__).parent / "data" / "evidence.json").read_text())
CASES = _KNOWN["cases"]


@cache
def known_network(name):
    """'asia', 'age', or 'random0' to 'random5'."""
    return bn.Network([bn.Node(**node) for node in _KNOWN["networks"][name]])


def case_evidence(case):
    def finding(entry):
        if "state" in entry:
            return entry["state"]
        if "likelihood" in entry:
            return bn.Likelihood(entry["likelihood"])
        if "probabilities" in entry:
            return bn.Probabilities(entry["probabilities"], fixed=entry["fixed"])
        return bn.Mean(entry["mean"], method=entry["method"], fix=entry["fix"])

    return {entry["node"]: finding(entry) for entry in case["evidence"]}


def random_network(seed, size=7, zeros=0.0, max_parents=3, min_states=1, max_states=4):
    """A network in shuffled order that may have one-state nodes and separate parts."""
    rng = np.random.default_rng(seed)
    cards = rng.integers(min_states, max_states + 1, size)
    nodes = []
    for child in range(size):
        parents = rng.permutation(child)[: rng.integers(0, max_parents + 1)]
        table = rng.dirichlet(np.ones(cards[child]), tuple(cards[parents]))
        table[(rng.random(table.shape) < zeros) & (table < table.max(axis=-1, keepdims=True))] = 0
        nodes.append(
            bn.Node(
                f"n{child}",
                [f"s{state}" for state in range(cards[child])],
                table / table.sum(axis=-1, keepdims=True),
                [f"n{parent}" for parent in parents],
                values=rng.normal(size=cards[child]),
            )
        )
    return bn.Network([nodes[position] for position in rng.permutation(size)])


def full_joint(net, likelihoods=None):
    """P(x) times the likelihoods, by enumeration, with one axis for each node. Not normalised."""
    operands = []
    for node in net.nodes:
        operands += [node.table, [net.index(name) for name in (*node.parents, node.name)]]
    for name, weights in (likelihoods or {}).items():
        operands += [np.asarray(weights, float), [net.index(name)]]
    return np.einsum(*operands, list(range(len(net))))


def marginal(net, joint, *names):
    """The normalised distribution of the named nodes in a full joint."""
    summed = np.einsum(joint, list(range(len(net))), [net.index(name) for name in names])
    return summed / summed.sum()
