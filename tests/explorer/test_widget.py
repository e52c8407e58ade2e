"""The notebook widget, from Python alone and in a real JupyterLab."""

import json
import os
import re
import secrets
import subprocess
import sys

import pytest
from explorer.driver import Driver

import beliefnet as bn
from beliefnet.explorer.core import Core
from beliefnet.explorer.widget import ExplorerWidget

from support import known_network

ASIA = known_network("asia")
CELLS = [
    "import beliefnet as bn\nview = bn.explore(bn.load('asia.json'), {'asia': 'yes'}, height=480)\nview",
    "print('seen', dict(view.evidence), list(view.scenarios))\n"
    "view.evidence = {'smoke': bn.Likelihood([1, 0.2]), 'dysp': 'yes'}",
]


def test_python_reads_sets_and_watches_the_evidence():
    widget, heard = ExplorerWidget(Core(ASIA, {"smoke": "yes"}, {"calm": {"dysp": "no"}}), 500), []
    widget.on_evidence(heard.append)
    widget.evidence = widget.evidence | {"xray": bn.Not("no")}
    assert heard == [widget.evidence] == [{"smoke": "yes", "xray": bn.Not("no")}]
    assert widget.posterior.log_loss == bn.query(ASIA, heard[0]).log_loss
    assert widget.scenarios == {"calm": {"dysp": "no"}}
    with pytest.raises(bn.ImpossibleEvidence):
        widget.evidence = {"either": "no", "lung": "yes"}
    with pytest.raises(TypeError):
        widget.evidence["dysp"] = "yes"
    assert widget.evidence == heard[0]


@pytest.fixture
def notebook(browser, tmp_path):
    """The address of a notebook in a JupyterLab that keeps all its files in a scratch folder."""
    bn.save(ASIA, tmp_path / "asia.json")
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    document = {
        "cells": [cell | {"source": source} for source in CELLS],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    (tmp_path / "try.ipynb").write_text(json.dumps(document))
    settings = tmp_path / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {home: str(tmp_path / home) for home in homes}
    token = secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.port=0",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as lab:
        try:
            found = next(filter(None, (re.search(r"http://127.0.0.1:[1-9]\d*", line) for line in lab.stderr)))
            yield f"{found[0]}/lab/tree/try.ipynb?token={token}"
        finally:
            lab.terminate()
            lab.communicate()


def test_the_widget_in_jupyterlab(notebook, tabs):
    tab = Driver(tabs.new_page(), ASIA)
    page = tab.page
    page.set_viewport_size({"width": 1500, "height": 1000})

    def run(cell):
        page.locator(".jp-Notebook .jp-InputArea-editor").nth(cell).click()
        page.keyboard.press("Control+Enter")

    page.goto(notebook)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    run(0)
    tab.shows({"asia": "yes"})
    tab.state("xray", "yes").click()
    tab.shows({"asia": "yes", "xray": "yes"})
    tab.open_tab("Scenarios")
    tab.root.get_by_label("Scenario name").press_sequentially("abroad\n")  # a and b are JupyterLab's keys too
    tab.button("Load abroad").wait_for()
    tab.open_tab("Monitors")
    assert page.locator(".jp-Cell").count() == len(CELLS)

    run(1)
    page.get_by_text("seen {'asia': 'yes', 'xray': 'yes'} ['abroad']").wait_for()
    tab.shows({"smoke": bn.Likelihood([1, 0.2]), "dysp": "yes"})
    tab.edit("bronc", "Probabilities")
    tab.dialog.get_by_label("yes, percent").fill("25")
    page.keyboard.press("Enter")
    tab.shows({"smoke": bn.Likelihood([1, 0.2]), "dysp": "yes", "bronc": bn.Probabilities([0.25, 0.75])})
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    tab.shows({"asia": "yes", "xray": "yes"})
    assert len(tab.drawn()) == len(ASIA)
