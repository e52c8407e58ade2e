"""All marginals by beliefnet or a peer, each in a process of its own, on the same tables and evidence.

Run as a script with a contestant's name, a file of pickled (nodes, lots of evidence), and a file for the
results. A node is (name, states, parents, table), and evidence maps names to labels.
"""

import pickle
import re
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np


def with_beliefnet(nodes):
    import beliefnet as bn

    net = bn.Network([bn.Node(name, states, table, parents) for name, states, parents, table in nodes])

    def answer(evidence):
        posterior = bn.query(net, evidence)
        return [posterior[name].probabilities for name in net.names]

    return answer


def agrum_network(nodes):
    import pyagrum as gum

    net = gum.BayesNet()
    for name, states, _, _ in nodes:
        net.add(gum.LabelizedVariable(name, name, list(states)))
    for name, _, parents, table in nodes:
        for parent in reversed(parents):
            net.addArc(parent, name)
        net.cpt(name).fillWith(table.ravel().tolist())
    return net


def with_agrum(engine_name, threads, nodes):
    import pyagrum as gum

    net, engines = agrum_network(nodes), []

    def answer(evidence):
        if not engines:
            engines.append(getattr(gum, engine_name)(net))
            engines[0].setNumberOfThreads(threads)
        engines[0].setEvidence(evidence)
        engines[0].makeInference()
        return [engines[0].posterior(node) for node in range(len(nodes))]

    return answer


def with_compiled_knowledge(nodes):
    from ck.pgm import PGM
    from ck.pgm_circuit.marginals_program import MarginalsProgram
    from ck.pgm_compiler import DEFAULT_PGM_COMPILER

    model = PGM()
    variables = {name: model.new_rv(name, states) for name, states, _, _ in nodes}
    for name, _, parents, table in nodes:
        factor = model.new_factor(*(variables[member] for member in (name, *parents)))
        factor.set_dense().set_flat(*np.moveaxis(table, -1, 0).ravel().tolist())
    program = MarginalsProgram(DEFAULT_PGM_COMPILER(model))

    def answer(evidence):
        condition = [variables[name](label) for name, label in evidence.items()]
        return program.marginal_for_rvs(model.rvs, condition)

    return answer


AGRUM = {
    f"pyAgrum {engine} x{threads}": partial(with_agrum, engine, threads)
    for engine in ("LazyPropagation", "ShaferShenoyInference")
    for threads in (1, 2)
}
CONTESTANTS = {"beliefnet": with_beliefnet, "compiled-knowledge": with_compiled_knowledge, **AGRUM}


def main(name, questions, results):
    nodes, lots = pickle.loads(Path(questions).read_bytes())
    prepare = CONTESTANTS[name]
    if name == "beliefnet":
        _load_kernels()
    start = time.perf_counter()
    answer = prepare(nodes)
    outcome = {"building": time.perf_counter() - start, "seconds": [], "answers": []}
    for lot in lots:
        seconds = []
        outcome["seconds"].append(seconds)
        for evidence in lot:
            start = time.perf_counter()
            marginals = answer(evidence)
            seconds.append(time.perf_counter() - start)
            if len(seconds) == 1:
                arrays = [marginal.toarray() if name in AGRUM else marginal for marginal in marginals]
                outcome["answers"].append(np.concatenate(arrays))
            if seconds[-1] > 0.1:  # so that what is finished counts if this process is stopped
                _save(outcome, Path(results))
    _save(outcome, Path(results))


def _save(outcome, path):
    memory = 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    path.with_suffix(".new").write_bytes(pickle.dumps(outcome | {"memory": memory}))
    path.with_suffix(".new").replace(path)


def _load_kernels():
    """Answer on a made-up network with zeros and large cliques, so that every kernel is in memory."""
    table = np.ones((4, 4, 4, 4)) * [0, 0.5, 0.25, 0.25]
    table[0] = [1, 0, 0, 0]
    roots = [(f"r{i}", "abcd", (), np.full(4, 0.25)) for i in range(11)]
    links = [(i, j, (i + j) % 11) for i in range(11) for j in range(i) if j]
    children = [(f"c{link}", "abcd", [f"r{i}" for i in link], table) for link in links]
    for nodes in (roots, roots + children):
        with_beliefnet([(name, list(states), *rest) for name, states, *rest in nodes])({"r0": "b", "r1": "b"})


if __name__ == "__main__":
    main(*sys.argv[1:])
