from types import SimpleNamespace

import pytest

import beliefnet as bn
from beliefnet.cli import main

from support import known_network


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds asia.json."""
    monkeypatch.chdir(tmp_path)
    bn.save(known_network("asia"), "asia.json")

    def run(line):
        status = main(line.split())
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
