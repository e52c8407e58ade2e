"""The server's guards, the core's messages and the command. None of these needs a browser."""

import base64
import http.client
import json
import signal
import socket
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest

import beliefnet as bn
from beliefnet.cli import main
from beliefnet.explorer.core import Core
from beliefnet.explorer.server import MAX_REQUEST_BYTES, serving

from support import CASES, case_evidence, known_network

ASIA = known_network("asia")
OPEN = json.dumps({"type": "open"})


@pytest.fixture(scope="module")
def address():
    with serving(Core(ASIA)) as address:
        yield address


def request(address, path="", body=None, token=None, **headers):
    parts = urlsplit(address)
    with closing(http.client.HTTPConnection(parts.hostname, parts.port, timeout=60)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", (token or parts.path) + path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def test_it_is_on_loopback_and_needs_its_token(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    page = request(address)
    assert page.status == request(address, "ask", OPEN).status == 200
    assert "default-src 'self'" in page.getheader("content-security-policy")
    with serving(Core(ASIA)) as other:
        for token in ("/", "/%C3%A9/", urlsplit(other).path):
            assert request(address, token=token).status == 403
            assert request(address, "ask", OPEN, token=token).status == 403


def test_it_checks_host_and_origin(address):
    assert request(address, Host="example.test").status == 403
    assert request(address, Host="localhost.example.test").status == 403
    for origin in ("http://example.test", "http://127.0.0.1:1", "null"):
        assert request(address, "ask", OPEN, Origin=origin).status == 403
    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert request(address, "ask", OPEN, **tunnel).status == 200


def test_it_serves_only_its_own_files(address):
    assert request(address, "vendor/preact.js").getheader("content-type").startswith("text/javascript")
    for path in ("../core.py", "%2e%2e/core.py", "vendor/../../core.py", "vendor", __file__, "ask"):
        assert request(address, path).status == 404


def test_it_refuses_large_and_broken_requests(address):
    assert request(address, "ask", "", Content_Length=str(MAX_REQUEST_BYTES + 1)).status == 413
    for body in ("{", b"\xff", "[" * 100_000):
        assert request(address, "ask", body).status == 400


@pytest.mark.parametrize(
    "message",
    [
        None,
        {"type": "unknown"},
        {"type": "query", "evidence": {"smoke": "yes"}},
        {"type": "query", "evidence": [[[], "yes"]]},
        {"type": "query", "evidence": [["smok", "yes"]]},
        {"type": "query", "evidence": [["smoke", {"likelihood": "ab"}]]},
        {"type": "preview", "evidence": [], "node": "smoke", "mean": "high"},
        {"type": "neighbourhood", "node": "smoke", "depth": "far"},
        {"type": "network", "placed": [["smoke", "left"]]},
        {"type": "write_scenarios", "scenarios": [["a", 1]]},
        {"type": "read_scenarios", "base64": "a"},
    ],
)
def test_a_bad_message_gets_a_reason(message):
    assert Core(ASIA).reply(message)["error"]


def test_the_arrays_are_those_of_query_in_every_known_case():
    cores = {name: Core(known_network(name)) for name in {case["network"] for case in CASES}}
    for case in CASES:
        core, evidence = cores[case["network"]], case_evidence(case)
        reply = json.loads(json.dumps(core.reply({"type": "query", "evidence": core.checked(evidence)})))
        arrays = {name: np.frombuffer(base64.b64decode(text)) for name, text in reply["arrays"].items()}
        post = bn.query(core.net, evidence)
        assert arrays["probabilities"] == pytest.approx(np.concatenate([post[n].probabilities for n in post]))
        for name, moment in (("means", "mean"), ("stds", "std")):
            expected = np.array([getattr(post[node], moment) for node in post], float)
            assert arrays[name] == pytest.approx(expected, nan_ok=True)


def test_bad_arguments_are_refused_before_anything_opens():
    for arguments in ({"evidence": {"smoke": "maybe"}}, {"scenarios": ["a"]}, {"port": -1}, {"height": "1"}):
        with pytest.raises(bn.BeliefnetError):
            bn.explore(ASIA, **arguments)
    with pytest.raises(bn.BeliefnetError, match="takes a network"):
        bn.explore("asia.bif")


def test_a_port_in_use_is_named(tmp_path, capsys):
    bn.save(ASIA, path := tmp_path / "asia.json")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["explore", str(path), "--port", str(port), "--no-browser"]) == 1
    assert f"port {port}" in capsys.readouterr().err


@pytest.mark.parametrize("source", ["network", "table", "demo"])
def test_the_command_opens_a_network_a_table_or_the_demo(source, tmp_path):
    bn.save(ASIA, tmp_path / "asia.bif")
    bn.sample(ASIA, 500).write_csv(tmp_path / "cases.csv")
    arguments, title, node, evidence = {
        "network": (["asia.bif", "smoke=yes"], "asia", "dysp", [["smoke", "yes"]]),
        "table": (["cases.csv"], "cases", "dysp", []),
        "demo": ([], "Simulated market", "OILA", []),
    }[source]
    # A test run in the background inherits a deaf ear to Ctrl-C.
    script = "import signal, sys; from beliefnet.cli import main; "
    script += "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    command = [sys.executable, "-c", script, "explore", *arguments, "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            opened = json.loads(request(process.stdout.readline().split()[-1], "ask", OPEN).body)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert (opened["title"], opened["evidence"]) == (title, evidence)
    assert node in [node["name"] for node in opened["nodes"]]
