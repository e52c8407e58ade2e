"""What happens around every verb: parsing, guarding its inputs, the memory budget and progress."""

import io
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from cyclopts import App, CycloptsError, Parameter

from beliefnet.cli import UsageError
from beliefnet.cli.console import say, showing_progress, with_flags
from beliefnet.cli.options import Output
from beliefnet.errors import BeliefnetError, DataError


def run(verb: str, arguments: Sequence[str]) -> None:
    _accept_any_text()
    name = verb.replace("-", "_")
    app = App(
        name=f"beliefnet {verb}",
        default_command=getattr(import_module(f"beliefnet.cli.{name}"), name),
        default_parameter=Parameter(
            negative_iterable=(), negative_none=(), consume_multiple=False, show_default=_worth_showing
        ),
        help_format="plaintext",
        version_flags=(),
    )
    app["--help"].show = False
    try:
        command, bound, _ = app.parse_args(list(arguments), print_error=False, exit_on_error=False)
    except CycloptsError as error:
        error.verbose = False
        raise UsageError(f"{error} See `beliefnet {verb} --help`.") from None
    _check_output(bound.arguments)
    if memory := bound.arguments.get("memory"):
        from beliefnet.inference.budget import set_memory_budget

        set_memory_budget(memory)
    try:
        with showing_progress(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
            command(*bound.args, **bound.kwargs)
    except DataError as error:
        raise DataError(with_flags(str(error))) from None


def _worth_showing(default: object) -> str | None:
    return None if default is None or default is False or default == () else str(default)


def _accept_any_text() -> None:
    """Files and pipes get UTF-8; a terminal that lacks a character shows a stand-in."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")


def _check_output(arguments: Mapping[str, Any]) -> None:
    """Before any work: the parameter `output` must be writable, and not one of the other paths."""
    output = arguments.get("output")
    path = output.path if isinstance(output, Output) else output
    if path is None:
        return
    target = path.expanduser()
    if target.is_dir():
        raise BeliefnetError(f"Cannot write {path}: it is a folder.")
    if not target.parent.is_dir():
        raise BeliefnetError(f"Cannot write {path}: there is no folder {path.parent}.")
    for source in _paths([value for name, value in arguments.items() if name != "output"]):
        with suppress(OSError, RuntimeError):  # one of the two is not a file
            if target.samefile(source.expanduser()):
                raise BeliefnetError(f"Cannot write {path}: it is also an input. Choose another name.")


def _paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path | str):  # text may name a file too, as in --sum weights.csv
        yield Path(value)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _paths(item)
    elif hasattr(value, "__dataclass_fields__"):
        yield from _paths(list(vars(value).values()))
