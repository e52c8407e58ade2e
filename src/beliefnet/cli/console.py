"""The terminal: results go to stdout, and everything else to stderr."""

from __future__ import annotations

import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from beliefnet import progress, views
from beliefnet.views.blocks import Text

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.5  # seconds before a progress bar appears
_PIPE_WIDTH = 110
_KEYWORD = re.compile(
    r"(?<= )(missing|literal|sheet|skip|separator|decimal|encoding"
    r"|bins|binning|cuts|discrete|keep|ignore|keep_case|max_states)=(?=([-\w'])?)"
)


def say(message: str) -> None:
    """Tell the user something that is not the result."""
    from beliefnet.views.wording import printable

    _bar.hide()
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)


def emit(text: str) -> None:
    """Print part of the result, as it is."""
    _bar.hide()
    print(text, flush=True)


def show(result: object, full: bool = False, hint: str = "") -> None:
    """Print the report of a result, or a document."""
    terminal = sys.stdout.isatty()
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    width = max(shutil.get_terminal_size((_PIPE_WIDTH, 0)).columns, 40)
    document = views.to_document(result)
    blocks = [
        replace(block, sentences=list(map(with_flags, block.sentences))) if isinstance(block, Text) else block
        for block in document.blocks
    ]
    emit(views.to_text(replace(document, blocks=blocks), full=full, colour=colour, width=width, hint=hint))


def with_flags(advice: str) -> str:
    """Advice on reading a table, with Python's keywords spelled as the shell's options."""
    return _KEYWORD.sub(lambda found: f"--{found[1].replace('_', '-')}{' ' * bool(found[2])}", advice)


@contextmanager
def showing_progress() -> Iterator[None]:
    try:
        with progress.listening(_bar.hear):
            yield
    finally:
        _bar.hide()


class _Bar:
    """One line of progress on a terminal, which appears only once a stage has taken a while."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self._display: Progress | None = None
        self._latest: tuple[str, float, float | None] = ("", 0, None)
        self._said_compiling = False

    def hear(self, stage: str, done: float, total: float | None) -> None:
        with self._lock:
            if stage == progress.COMPILING:
                if not self._said_compiling:
                    self._said_compiling = True
                    say(f"{stage}...")
                return
            if not sys.stderr.isatty():
                return
            self._latest = stage, done, total
            if self._display:
                self._update(self._display)
            elif not self._timer:
                self._timer = threading.Timer(_PATIENCE, self._appear)
                self._timer.daemon = True
                self._timer.start()

    def hide(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._display:
                self._display.stop()
            self._timer = self._display = None

    def _appear(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        with self._lock:
            if self._timer is threading.current_thread():
                stage = TextColumn("{task.description}", markup=False)
                columns = stage, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
                self._display = Progress(
                    *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
                )
                self._update(self._display)
                self._display.start()

    def _update(self, display: Progress) -> None:
        from beliefnet.views.wording import printable

        stage, done, total = self._latest
        task = display.tasks[0] if display.tasks else None
        if task and (task.description, task.total) == (printable(stage), total):
            display.update(task.id, completed=done)
            return
        if task:
            display.remove_task(task.id)
        display.add_task(printable(stage), total=total, completed=int(done))


_bar = _Bar()
