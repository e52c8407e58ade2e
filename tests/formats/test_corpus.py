"""Files that other programs wrote, against marginals that were established without beliefnet."""

import gzip
import json
import re

import numpy as np
import pytest

import beliefnet as bn

from support import CORPUS, needs_corpus

pytestmark = needs_corpus

FOLDER = CORPUS / "formats"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8")) if FOLDER.is_dir() else {}
NETWORKS = sorted((CORPUS / "networks").glob("*.gz"))
CAUSES = {
    "dynamic": "dynamic",
    "continuous": "continuous",
    "decision": "decision|utility",
    "object": "object-oriented",
    "missing": "missing",
    "invalid": "sum to 0, not 1",
    "Markov": "Markov",
    "opaque": "closed format",
}


def marked(kind):
    return [name for name, entry in EXPECTED.items() if entry["kind"] == kind]


@pytest.mark.parametrize("name", marked("bn"))
def test_marginals_match(name):
    net, expected = bn.load(FOLDER / name), EXPECTED[name]
    assert list(net.names) == expected["names"]
    posterior = bn.query(net)
    for node, states, marginal in zip(net, expected["states"], expected["marginals"], strict=True):
        assert list(node.states) == states or node.cuts  # bins are named after their edges here
        np.testing.assert_allclose(posterior[node.name].probabilities, marginal, rtol=0, atol=1e-4)


@pytest.mark.parametrize("name", marked("refuse"))
def test_refusals_name_the_cause(name):
    cause = CAUSES[re.match(r"\w+", EXPECTED[name]["cause"])[0]]
    with pytest.raises(bn.FormatError) as refusal:
        bn.load(FOLDER / name)
    message = str(refusal.value).removeprefix(str(FOLDER / name))
    assert re.search(cause, message)
    assert message.startswith(": Line ") or name.endswith(".xbl")


@pytest.mark.parametrize("name", marked("unsure"))
def test_doubtful_files_are_refused_with_a_line(name):
    with pytest.raises(bn.FormatError, match=r"Line \d+: .*(not a probability|not 1|not valid XML)"):
        bn.load(FOLDER / name)


@pytest.mark.parametrize("path", NETWORKS, ids=lambda path: path.name)
def test_benchmark_networks_load(path):
    assert len(bn.load(path)) == gzip.decompress(path.read_bytes()).count(b"variable ")


@pytest.mark.parametrize("extension", ["json", "bif", "net", "xdsl", "xmlbif"])
def test_every_file_survives_every_writer(extension, tmp_path):
    for name in marked("bn"):
        net = bn.load(FOLDER / name)
        bn.save(net, path := tmp_path / f"copy.{extension}")
        assert bn.load(path) == net, name
