"""The `beliefnet` command.

Each verb is the function of that name in the module of that name here, imported only when it is run.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from beliefnet import __version__
from beliefnet.errors import BeliefnetError, suggest

SECTIONS = {
    "Start here": {
        "demo": "Learn a simulated market and put questions to it",
        "explore": "Open live monitors in the browser",
    },
    "Build a network": {
        "returns": "Turn a table of prices into log-returns",
        "learn": "Learn a network from a table",
        "fit": "Give a network new probabilities from a table",
        "intervene": "Force nodes, cutting the arcs into them",
        "convert": "Save a network in another format",
    },
    "Enter evidence": {
        "query": "Show what follows from findings",
        "explain": "Show whether findings conflict, and why",
        "most-probable": "Find the most probable state of all nodes together",
        "sample": "Draw cases, given any findings",
    },
    "Understand a network": {
        "info": "Show its size and what a query will cost",
        "forces": "Rank its arcs and nodes by strength",
        "drivers": "Rank what moves with a target",
    },
    "Score a table": {
        "score": "Give each row its log-loss and Information Gain",
        "evaluate": "Judge how well networks fit a table",
        "predict": "Predict columns, or fill gaps",
        "audit": "List the cells that are probably wrong",
    },
}
VERBS = {verb: purpose for section in SECTIONS.values() for verb, purpose in section.items()}

REFUSED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class UsageError(BeliefnetError):
    """The command line itself is wrong."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
        # The process is ours, and collecting while it imports and as it exits is a fifth of a short query.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    try:
        _dispatch(*arguments)
        sys.stdout.flush()
    except BeliefnetError as error:
        return _fail(str(error), MISUSED if isinstance(error, UsageError) else REFUSED)
    except MemoryError:
        return _fail("This machine ran out of memory.", REFUSED)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return PIPE_CLOSED
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), REFUSED)
    return 0


def _dispatch(verb: str = "--help", *arguments: str) -> None:
    if verb == "help" and arguments:
        _dispatch(arguments[0], "--help")
    elif verb in ("--help", "-h", "help"):
        print(_overview())  # without cyclopts, which takes longer to import than this may take in all
    elif verb == "--version":
        print(__version__)
    elif (verb := verb.replace("_", "-")) in VERBS:  # as Python spells it, too
        from beliefnet.cli.running import run

        run(verb, arguments)
    else:
        raise UsageError(f"There is no command {verb!r}. {suggest(verb, VERBS)}")


def _overview() -> str:
    lines = ["Usage: beliefnet COMMAND [ARGUMENTS]"]
    for title, verbs in SECTIONS.items():
        lines += ["", title, *(f"  {verb:<15}{purpose}" for verb, purpose in verbs.items())]
    example = "  beliefnet query market.json JNJ:mean=0.015 KMB:mean=-0.015,fix=mean"
    return "\n".join(
        [*lines, "", "For example", example, "", "`beliefnet COMMAND --help` lists its options."]
    )


def _fail(message: str, status: int) -> int:
    from beliefnet.cli.console import say

    say(f"Error: {message}")
    return status
