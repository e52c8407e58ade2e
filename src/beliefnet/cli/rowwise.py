"""What the commands that score a table share."""

import sys
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from beliefnet import views
from beliefnet.cli import console
from beliefnet.cli.options import Output, Reading

if TYPE_CHECKING:
    from pathlib import Path

    from beliefnet.analysis.rowwise import RowVerb

Scheduler = Annotated[
    str | None, Parameter(help="Share the work out on this Dask cluster, such as tcp://127.0.0.1:8786.")
]


def deliver_answers(
    verb: "RowVerb", table: "Path", scheduler: str | None, reading: Reading, output: Output
) -> None:
    """Stream the rows to a table if one was named, and print their summary. A pipe gets the rows as CSV."""
    from beliefnet.views.problems import problem_sentences

    output.expect((*views.FRAME_ENDINGS, ".html", ".json"))
    if output.path and views.ending_of(output.path) in views.FRAME_ENDINGS:
        output.print(verb.summarise(table, output.path, scheduler, **reading.options))
        output.confirm()
        return
    summary = verb.summarise(table, None, scheduler, **reading.options)
    if output.path or output.json or sys.stdout.isatty():
        output.deliver(summary)
        return
    for sentence in problem_sentences(summary.problems):
        console.say(sentence)
    output.deliver_rows(summary.frame)
