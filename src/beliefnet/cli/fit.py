from beliefnet.cli.learn import Smoothing, Weights
from beliefnet.cli.options import OUTPUT, READING, Memory, NetworkFile, Output, Reading, Seed, TableFile


def fit(
    network: NetworkFile,
    table: TableFile,
    /,
    *,
    smoothing: Smoothing = None,
    weights: Weights = None,
    seed: Seed = 0,
    memory: Memory = None,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """Give a network new probabilities from a table. Its arcs and states stay as they are."""
    from beliefnet import learning
    from beliefnet.formats import check_writable, load

    if output.path:
        check_writable(output.path)
    net = learning.fit(
        load(network), table, smoothing=smoothing, weights=weights, seed=seed, **reading.options
    )
    output.deliver_network(net)
