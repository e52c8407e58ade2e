"""Frozen values: nodes, networks and findings."""

from beliefnet.model.column import Column
from beliefnet.model.findings import Evidence, Finding, Likelihood, Mean, Not, OneOf, Probabilities
from beliefnet.model.network import Network
from beliefnet.model.node import Node

__all__ = [
    "Column",
    "Evidence",
    "Finding",
    "Likelihood",
    "Mean",
    "Network",
    "Node",
    "Not",
    "OneOf",
    "Probabilities",
]
