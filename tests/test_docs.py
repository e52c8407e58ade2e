"""Runs the manual's examples, page by page, in a folder that holds the files they mention."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import beliefnet as bn
from beliefnet.cli import main
from beliefnet.inference.budget import memory_budget

from support import known_network

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNS_UNTIL_STOPPED = re.compile(r"beliefnet explore|bn\.explore\(")


@pytest.fixture(scope="module")
def demo_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert main(["demo", "--save-to", str(folder), "-o", str(folder / "demo.html")]) == 0
    bn.save(known_network("asia"), folder / "asia.bif")
    return folder


@pytest.fixture
def workshop(demo_files, tmp_path, monkeypatch):
    shutil.copytree(demo_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    budget = memory_budget()
    yield
    bn.set_memory_budget(budget)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda p: p.name
)
def test_examples_run(page, workshop):
    names = {}
    for language, code in EXAMPLE.findall(page.read_text()):
        if language == "python" and not RUNS_UNTIL_STOPPED.search(code):
            exec(compile(code, str(page), "exec"), names)
        for line in code.replace("\\\n", " ").splitlines() if language == "sh" else ():
            if line.startswith("beliefnet ") and not RUNS_UNTIL_STOPPED.match(line):
                assert main(shlex.split(line, comments=True)[1:]) == 0, line


def test_the_notebook_runs(workshop):
    cells, names = json.loads((ROOT / "docs" / "tour.ipynb").read_text())["cells"], {}
    for cell in cells:
        if cell["cell_type"] == "code" and not RUNS_UNTIL_STOPPED.search("".join(cell["source"])):
            exec("".join(cell["source"]), names)
    assert names["report"].information_gain < 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", EXAMPLE.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_names_everything_public():
    reference = (ROOT / "docs" / "reference.md").read_text()
    assert [name for name in bn.__all__ if not re.search(rf"`{name}\b", reference)] == []
