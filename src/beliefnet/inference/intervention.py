"""Setting a node, as opposed to observing it."""

from dataclasses import replace

import numpy as np

from beliefnet.inference.posterior import Posterior, checked_evidence
from beliefnet.model import Evidence, Finding, Likelihood, Mean, Network, Node, Not, OneOf


def intervene(net: Network, evidence: Evidence) -> Network:
    """A new network in which each named node has lost its incoming arcs and shows what its finding asks for.

    A state or a distribution is imposed as it is. Any other finding reshapes the node's prior.
    """
    prior = Posterior(net, nodes=())

    def imposed(node: Node, finding: Finding) -> Node:
        reshapes = isinstance(finding, OneOf | Not | Likelihood | Mean)
        start = (
            prior[node.name].probabilities if reshapes else np.full(len(node.states), 1 / len(node.states))
        )
        alone = Network([replace(node, parents=(), table=start)])
        return replace(node, parents=(), table=Posterior(alone, {node.name: finding}).flat)

    changed = {name: imposed(net[name], finding) for name, finding in checked_evidence(evidence).items()}
    return Network([changed.get(node.name, node) for node in net.nodes], name=net.name)
