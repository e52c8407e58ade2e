from beliefnet.cli import UsageError
from beliefnet.cli.findings import parse_findings
from beliefnet.cli.options import OUTPUT, Findings, Memory, NetworkFile, Output


def intervene(
    network: NetworkFile, /, *findings: Findings, memory: Memory = None, output: Output = OUTPUT
) -> None:
    """Force nodes, cutting the arcs into them, and show what that moves.

    With -o and a network's ending, such as .json or .bif, save the new network instead.
    """
    from beliefnet.formats import is_network_file, load
    from beliefnet.inference.intervention import intervene as force
    from beliefnet.inference.posterior import Posterior
    from beliefnet.views.reports.intervention import Intervention

    if not findings:
        raise UsageError("Name a node to force, as NODE=STATE.")
    net = load(network)
    evidence = parse_findings(net, findings)
    forced = force(net, evidence)
    if output.path and is_network_file(output.path):
        output.deliver_network(forced)
    else:
        output.deliver(Intervention(evidence, Posterior(net), Posterior(forced)))
