"""Setting a node, as opposed to observing it."""

from dataclasses import replace

import numpy as np

from beliefnet.inference.posterior import Posterior, checked_evidence
from beliefnet.inference.resolving import weights_of
from beliefnet.model import Evidence, Finding, Likelihood, Mean, Network, Node, Not, OneOf


def intervene(net: Network, evidence: Evidence) -> Network:
    """A new network in which each named node has lost its incoming arcs and shows what its finding asks for.

    A state or a distribution is imposed as it is. Any other finding reshapes the node's prior.
    """
    prior = Posterior(net, nodes=())

    def imposed(node: Node, finding: Finding) -> Node:
        even = np.full(len(node.states), 1 / len(node.states))
        reshapes = isinstance(finding, OneOf | Not | Likelihood | Mean)
        start = prior[node.name].probabilities if reshapes else even
        if isinstance(finding, OneOf | Not) and not start @ weights_of(node, finding):
            start = even  # none of the allowed states ever occurs, so the prior has nothing to say
        alone = Network([replace(node, parents=(), table=start)])
        return replace(node, parents=(), table=Posterior(alone, {node.name: finding}).flat)

    changed = {name: imposed(net[name], finding) for name, finding in checked_evidence(evidence).items()}
    return Network([changed.get(node.name, node) for node in net.nodes], name=net.name)
