from beliefnet.cli.options import OUTPUT, Memory, NetworkFile, Output


def info(network: NetworkFile, /, *, memory: Memory = None, output: Output = OUTPUT) -> None:
    """Show a network's nodes and states, its size, and what a query will cost."""
    from beliefnet.formats import load
    from beliefnet.inference.size import info as measure

    output.expect()
    output.deliver(measure(load(network)))
