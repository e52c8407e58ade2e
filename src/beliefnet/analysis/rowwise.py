"""What `score` and `predict` share: an answer for each row, as a frame or streamed to a file."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import polars as pl

from beliefnet import tables
from beliefnet.analysis import cells, cluster
from beliefnet.analysis.batches import EXAMPLES, Batch, Problems, beside, is_dask, over_batches
from beliefnet.display import Displayable
from beliefnet.errors import BeliefnetError
from beliefnet.files import PathLike
from beliefnet.model import Network
from beliefnet.tables import ReadOptions, Table
from beliefnet.tables.frames import is_pandas

Totals = Mapping[Any, float]


class Answers(NamedTuple):
    """One batch's result: the `given` columns that it keeps, its own, and sums for the summary."""

    given: pl.DataFrame
    own: pl.DataFrame
    problems: Problems
    totals: Totals

    @property
    def frame(self) -> pl.DataFrame:
        return pl.DataFrame([*beside(self.given, self.own), *self.own])


@dataclass(frozen=True, eq=False)
class RowSummary(Displayable):
    """The counts of a whole table. `frame` holds its answers, or the first few if they went to a file."""

    title: str
    frame: pl.DataFrame
    problems: Problems
    figures: dict[str, Any]
    answer_names: list[str]


@dataclass(frozen=True)
class RowVerb:
    title: str
    net: Network
    answer: Callable[[Batch], Answers]
    figures: Callable[[Totals], dict[str, Any]]

    def __call__(self, table: Table, first_row: int) -> Answers:
        return self.answer(Batch.starting_at(self.net, table, first_row))

    def run(self, table: Any, output: PathLike | None, scheduler: str | None, options: ReadOptions) -> Any:
        """The answers in the table's own kind of frame or, if they go to `output`, their summary."""
        if is_dask(table):
            if output is not None or scheduler is not None:
                raise BeliefnetError(
                    "A Dask frame gives a Dask frame: compute it with your own client, or save it with "
                    "to_parquet(), in place of scheduler= and output=."
                )
            return self._lazily(table, options)
        summary = self.summarise(table, output, scheduler, **options)
        if output is not None:
            return summary
        summary.problems.warn()
        return _like(table, summary.frame, self._passed(table, summary.frame, summary.answer_names))

    def summarise(
        self, table: Any, output: PathLike | None, scheduler: str | None, **options: Unpack[ReadOptions]
    ) -> RowSummary:
        _check_output(table, output)
        frames: list[pl.DataFrame] = []
        problems, totals = None, Counter[Any]()
        with nullcontext(frames.append) if output is None else tables.writing(output) as append:
            for answers in over_batches(self, table, "Reading rows", scheduler, options):
                append(frame := answers.frame)
                if not frames:
                    frames.append(frame.head(EXAMPLES))
                problems = answers.problems if problems is None else problems + answers.problems
                totals.update(answers.totals)
        assert problems is not None  # the reader refuses a table without rows
        return RowSummary(self.title, pl.concat(frames), problems, self.figures(totals), answers.own.columns)

    def _passed(self, table: Any, frame: pl.DataFrame, answer_names: list[str]) -> list[str]:
        """The columns of `frame` that just come along, and so are taken from a source frame unread."""
        given = Counter(table.columns if is_pandas(table) or isinstance(table, pl.DataFrame) else ())
        return [
            name
            for name in frame.columns
            if given[name] == 1 and name not in self.net and name not in answer_names
        ]

    def _lazily(self, table: Any, options: ReadOptions) -> Any:
        """The first rows settle the columns and their types."""
        first = cluster.first_rows(table)
        answers = self(tables.read(first, **options), 0)
        answers.problems.warn(depth=5)
        schema = answers.frame.schema
        passed = self._passed(first, answers.frame, answers.own.columns)
        types = {
            name: "Int64" if kind.is_integer() else "string"
            for name, kind in schema.items()
            if name not in passed and (kind.is_integer() or kind == pl.String)
        }
        convert = partial(_as_partition, list(schema), passed, types)
        empty = convert(first, answers.frame).iloc[:0]

        def answer(part: Any) -> Any:
            return convert(part, self(tables.read(part, **options), 0).frame) if len(part) else empty

        return table.map_partitions(answer, meta=empty)


def _as_partition(
    names: list[str], passed: list[str], types: dict[str, str], part: Any, frame: pl.DataFrame
) -> Any:
    return _like(part, frame, passed).astype(types)[names]


def _like(table: Any, frame: pl.DataFrame, passed: list[str]) -> Any:
    if not is_pandas(table):
        return frame.with_columns(table[name] for name in passed) if passed else frame
    made = tables.like(table, frame.drop(passed, strict=False))
    for name in passed:
        made[name] = table[name].array
    return made[list(dict.fromkeys([*frame.columns, *passed]))]


def problem_column(flagged: pl.DataFrame, rows: int) -> pl.Series:
    return cells.spread_out(flagged["problem"].to_list(), flagged["row"].to_numpy(), rows).alias("problem")


def _check_output(table: object, output: object) -> None:
    if output is None:
        return
    if not isinstance(output, str | os.PathLike):
        raise BeliefnetError(f"The output must be a path, not {output!r}.")
    if isinstance(table, str | os.PathLike):
        source, target = Path(table).expanduser(), Path(output).expanduser()
        if source.exists() and target.exists() and target.samefile(source):
            raise BeliefnetError(f"Cannot write {output}: it is also the input. Choose another name.")
