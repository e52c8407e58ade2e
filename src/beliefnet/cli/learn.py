from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from beliefnet.cli import UsageError
from beliefnet.cli.options import OUTPUT, READING, Output, Reading, Seed, TableFile

Smoothing = Annotated[
    float | None, Parameter(help="Rows added to each line of each table. 0 is maximum likelihood.")
]
Weights = Annotated[str | None, Parameter(help="The column that holds each row's weight.")]


def _repeatable(text: str) -> Parameter:
    return Parameter(help=f"{text} Repeatable.", allow_leading_hyphen=True)


@Parameter(name="*", group=Group("Columns and their states", sort_key=0), show_default=False)
@dataclass(frozen=True)
class States:
    bins: Annotated[tuple[str, ...], _repeatable("How many bins: 5, or age=8 for one column.")] = ()
    binning: Annotated[tuple[str, ...], _repeatable("kmeans, frequency or width, or age=width.")] = ()
    cuts: Annotated[tuple[str, ...], _repeatable("Where to cut: age=18,65, or -0.01,0.01 for all.")] = ()
    discrete: Annotated[tuple[str, ...], _repeatable("Make each number of these columns a state.")] = ()
    keep: Annotated[tuple[str, ...], _repeatable("Keep columns that look like dates or identifiers.")] = ()
    ignore: Annotated[tuple[str, ...], _repeatable("Leave out these columns, as A,B,C.")] = ()
    keep_case: Annotated[tuple[str, ...], _repeatable("Tell Yes from yes in these columns.")] = ()
    max_states: Annotated[int | None, Parameter(help="Pool the rarest labels beyond this many.")] = None

    def options(self, columns: tuple[str, ...]) -> dict[str, Any]:
        try:
            bins = {name: int(text) for name, text in _by_column(self.bins).items()}
            cuts = {name: list(map(float, text.split(","))) for name, text in _by_column(self.cuts).items()}
        except ValueError:
            raise UsageError(
                "--bins takes a whole number and --cuts numbers, as in --bins age=8 --cuts age=18,65."
            ) from None
        lists = {
            option: [name for text in getattr(self, option) for name in _names(text, columns)]
            for option in ("discrete", "keep", "ignore", "keep_case")
        }
        binning = _by_column(self.binning)
        return {"bins": bins, "binning": binning, "cuts": cuts, "max_states": self.max_states, **lists}


@Parameter(name="*", group=Group("What you know of the arcs", sort_key=0.5), show_default=False)
@dataclass(frozen=True)
class Knowledge:
    required: Annotated[tuple[str, ...], _repeatable("An arc that must be there, as PARENT:CHILD.")] = ()
    forbidden: Annotated[tuple[str, ...], _repeatable("An arc that must not be, as PARENT:CHILD.")] = ()
    tier: Annotated[tuple[str, ...], _repeatable("Columns, as A,B. No arc leads to an earlier tier.")] = ()
    start: Annotated[Path | None, Parameter(help="Begin the search with this network's arcs.")] = None

    def options(self, columns: tuple[str, ...]) -> dict[str, Any]:
        from beliefnet.formats import load

        return {
            "required": [_arc(text, columns) for text in self.required],
            "forbidden": [_arc(text, columns) for text in self.forbidden],
            "tiers": [_names(text, columns) for text in self.tier],
            "start": load(self.start) if self.start else None,
        }


STATES, KNOWLEDGE = States(), Knowledge()


def learn(
    table: TableFile,
    /,
    *,
    method: Annotated[
        Literal["auto", "tree", "tabu"],
        Parameter(help="auto combines hidden factors and direct arcs, chosen on held-out rows."),
    ] = "auto",
    hidden: Annotated[bool, Parameter(help="Whether auto may add hidden factors.")] = True,
    score: Annotated[Literal["mdl", "bic"], Parameter(help="What an arc must pay for.")] = "mdl",
    coefficient: Annotated[float, Parameter(help="Scales the price of an arc: lower gives more.")] = 1.0,
    smoothing: Smoothing = None,
    budget: Annotated[
        float | None, Parameter(help="The most cells inference may need; inf lifts it.")
    ] = None,
    weights: Weights = None,
    seed: Seed = 0,
    states: States = STATES,
    knowledge: Knowledge = KNOWLEDGE,
    reading: Reading = READING,
    output: Output = OUTPUT,
) -> None:
    """Learn a network from a table, and say what was decided. Save it with -o network.json."""
    from beliefnet import formats, learning, tables

    if output.path:
        formats.check_writable(output.path)
    whole = tables.read(table, **reading.options)
    net = learning.learn(
        whole,
        method,
        hidden=hidden,
        score=score,
        coefficient=coefficient,
        smoothing=smoothing,
        budget=budget,
        weights=weights,
        seed=seed,
        **states.options(whole.names),
        **knowledge.options(whole.names),
    )
    output.deliver_network(net)


def _by_column(texts: tuple[str, ...]) -> dict[str, str]:
    return {name or "*": value for name, _, value in (text.rpartition("=") for text in texts)}


def _names(text: str, columns: tuple[str, ...]) -> list[str]:
    return [text] if text in columns else text.split(",")


def _arc(text: str, columns: tuple[str, ...]) -> tuple[str, str]:
    """A name may hold a colon, so the split that gives two columns wins."""
    splits = [(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == ":"]
    if not splits:
        raise UsageError(f"Write an arc as PARENT:CHILD, not {text!r}.")
    return max(splits, key=lambda arc: sum(name in columns for name in arc))
