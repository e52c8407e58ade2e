from beliefnet.cli.options import OUTPUT, Memory, NetworkFile, Output


def forces(network: NetworkFile, /, *, memory: Memory = None, output: Output = OUTPUT) -> None:
    """Rank a network's arcs and nodes by how much they matter."""
    from beliefnet.analysis.forces import forces as measure
    from beliefnet.formats import load

    output.expect()
    output.deliver(measure(load(network)))
