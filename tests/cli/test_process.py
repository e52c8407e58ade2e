"""What only a real process shows: its imports, signals, pipes and terminal."""

import os
import signal
import subprocess
import sys

import pytest

from beliefnet import progress

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def with_info_doing(body):
    """A command line that runs `body` in place of the verb `info`."""
    setup = (
        "import select, sys, time; from beliefnet import cli, files, progress; from beliefnet.cli import info"
    )
    return [
        sys.executable,
        "-c",
        f"{setup}\ndef work():\n {body}\ninfo.info = work\nsys.exit(cli.main(['info']))",
    ]


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", "numpy numba polars cyclopts rich"),
        ("query --help", "numba polars"),
        (
            "query asia.json smoke=yes",
            "polars jinja2 matplotlib lxml scipy.optimize scipy.sparse rich.console",
        ),
    ],
)
def test_a_command_imports_only_what_it_uses(shell, line, unwanted):
    script = "import sys; from beliefnet.cli import main; assert not main(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script, *line.split()], check=True, **PIPES).stdout
    assert not set(unwanted.split()) & set(loaded.splitlines()[-1].split())


def test_a_closed_pipe_ends_quietly(shell):
    with subprocess.Popen([sys.executable, "-m", "beliefnet", "--help"], **PIPES) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_ctrl_c_leaves_no_partial_file(tmp_path):
    body = "with files.replacing('out.csv'): print('ready', flush=True); time.sleep(60)"
    with subprocess.Popen(with_info_doing(body), cwd=tmp_path, **PIPES) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("Interrupted.\n", 130)
    assert not list(tmp_path.iterdir())


def test_a_log_hears_of_compiling_once_and_of_no_other_progress():
    body = "for stage in (progress.COMPILING, 'Working') * 2: progress.report(stage); time.sleep(0.2)"
    assert subprocess.run(with_info_doing(body), **PIPES).stderr == f"{progress.COMPILING}...\n"


def test_a_terminal_shows_progress():
    ours, theirs = os.openpty()
    body = "progress.report('Sorting [red]', 1, 4); select.select([0], [], [], 20)"
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(with_info_doing(body), stdin=subprocess.PIPE, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        while b"%" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert b"Sorting [red]" in shown
    assert b"25%" in shown
