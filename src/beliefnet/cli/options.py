"""The arguments that verbs share, so that each is spelled and explained once.

A verb's parameter named `output` is what it writes, and is checked against its other paths before it runs.
Its parameter named `memory` sets the memory budget.
"""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from cyclopts import Group, Parameter

from beliefnet import views
from beliefnet.cli import UsageError, console

ROW_ENDINGS = (*views.FRAME_ENDINGS, ".json")

NetworkFile = Annotated[
    Path, Parameter(help="A network: .json, .bif, .net, .xdsl, .dne, .xml, .dsc or .uai.")
]
TableFile = Annotated[Path, Parameter(help="A table: .csv, .tsv, .xlsx or .parquet.")]
Findings = Annotated[
    str,
    Parameter(
        help="In order: smoke=yes, age=42, size=M,L (one of), size:not=S, xray:likelihood=0.8,0.2, "
        "rain:probabilities=yes:0.7,no:0.3, JNJ:mean=0.015, JNJ:change=0.01. Add ,fix=mean or "
        ",fix=probabilities to hold one, and ,method=binary or ,method=shift to a mean. Type _ for a space."
    ),
]
ScenarioFile = Annotated[
    Path | None, Parameter(help="Run each scenario in this file, followed by any findings given here.")
]
Memory = Annotated[str | None, Parameter(help="The most memory that inference may use, such as 4GB.")]
Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]


@Parameter(name="*", group=Group("Output", sort_key=2), negative=(), show_default=False)
@dataclass(frozen=True)
class Output:
    path: Annotated[
        Path | None, Parameter(name=["--output", "-o"], help="Write this file. Its ending picks the format.")
    ] = None
    json: Annotated[bool, Parameter(help="Print everything as JSON.")] = False
    all: Annotated[bool, Parameter(help="Print every node and row, not just the first few.")] = False

    def expect(self, endings: tuple[str, ...] = views.ENDINGS) -> None:
        """Refuse a format that cannot be written, before the work rather than after it."""
        if self.path:
            views.ending_of(self.path, endings)

    def print(self, result: object) -> None:
        if self.json:
            console.emit(views.to_json(result))
        else:
            console.show(result, self.all, hint=" (see --all)")

    def deliver(self, result: object) -> None:
        """Write a result's report, if a file was named, and print it."""
        if self.path:
            views.write(result, self.path)
        try:
            self.print(result)
        finally:
            self.confirm()

    def deliver_rows(self, rows: object) -> None:
        """The same for a frame, except that a pipe gets all of it as CSV."""
        if self.path or self.json or sys.stdout.isatty():
            self.deliver(rows)
            return
        with TemporaryDirectory() as folder:
            views.write(rows, path := Path(folder, "rows.csv"))
            with path.open(encoding="utf-8", newline="") as text:
                shutil.copyfileobj(text, sys.stdout)

    def deliver_network(self, net: Any) -> None:
        """Save a network, if a file was named, with what its format cannot carry, and print it."""
        from beliefnet.formats import save

        lost = save(net, self.path) if self.path else ()
        self.print(net)
        for sentence in lost:
            console.say(sentence)
        self.confirm()

    def confirm(self) -> None:
        if self.path:
            console.say(f"Wrote {self.path}.")


@Parameter(name="*", group=Group("Reading tables", sort_key=1), show_default=False)
@dataclass(frozen=True)
class Reading:
    header: Annotated[bool, Parameter(help="Whether the first row names the columns.")] = True
    missing: Annotated[
        tuple[str, ...],
        Parameter(
            help="Another marker of a gap: -200, or COLUMN=-200. Repeatable.", allow_leading_hyphen=True
        ),
    ] = ()
    literal: Annotated[
        tuple[str, ...],
        Parameter(help="A marker, such as NA, that is a label here. Repeatable.", allow_leading_hyphen=True),
    ] = ()
    sheet: Annotated[str | None, Parameter(help="The sheet of a workbook.")] = None
    skip: Annotated[int | None, Parameter(help="How many rows stand above the table.")] = None
    separator: Annotated[str | None, Parameter(help="The character between cells, or tab.")] = None
    decimal: Annotated[str | None, Parameter(help="The decimal mark: a point or a comma.")] = None
    encoding: Annotated[str | None, Parameter(help="The text encoding, such as cp1251.")] = None

    @property
    def options(self) -> dict[str, Any]:
        """The options that were given, as keywords for any verb that reads a table."""
        given = {name: value for name, value in vars(self).items() if value != getattr(READING, name)}
        if self.missing:
            given["missing"] = {}
            for column, _, marker in (text.rpartition("=") for text in self.missing):
                given["missing"].setdefault(column or "*", []).append(marker)
        return given

    def table(self, data: Path | None) -> Any:
        """The table that --data names, if it was given."""
        if data is None:
            if self.options:
                raise UsageError("Options for reading a table need --data.")
            return None
        from beliefnet.tables import read

        return read(data, **self.options)


OUTPUT, READING = Output(), Reading()
