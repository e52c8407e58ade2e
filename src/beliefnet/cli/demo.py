from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from beliefnet import views
from beliefnet.cli import console
from beliefnet.cli.findings import parse_findings
from beliefnet.cli.options import Seed
from beliefnet.errors import BeliefnetError
from beliefnet.model import Network
from beliefnet.views.blocks import Block, Commands, Document, Heading, Monitors, Text
from beliefnet.views.wording import listing

_TITLE = "beliefnet demo: a simulated market"
_FILES = ("prices.csv", "returns.csv", "market.json")
_CONFLICT = "OILA:mean=0.015,fix=mean OILB:mean=-0.015,fix=mean"
# Each step: its heading, what it shows, the findings and the nodes to watch.
_STEPS = (
    (
        "1. Hard evidence",
        "The bank BNKA gains 4%, which puts it in its top bin. Other banks follow it, and utilities less so.",
        "BNKA=0.04",
        "BNKB,UTLA",
    ),
    (
        "2. A target mean",
        "Suppose only that the oil company OILA gains 1.5% on average. The nearest distribution with that "
        "mean is entered.",
        "OILA:mean=0.015",
        "OILB,MINA",
    ),
    (
        "3. Two findings that conflict",
        "Now one oil company rises while another falls. Each is ordinary alone, but together they are rare.",
        _CONFLICT,
        "OILC",
    ),
)


def demo(
    *,
    seed: Seed = 0,
    save_to: Annotated[Path | None, Parameter(help=f"Also save {', '.join(_FILES)} in this folder.")] = None,
    output: Annotated[Path, Parameter(alias="-o", help="The page to write.")] = Path("beliefnet-demo.html"),
) -> None:
    """Learn a simulated market, then show hard evidence, a target mean, a conflict and its report."""
    from beliefnet.cli.market import SECTORS, simulated_prices
    from beliefnet.formats import save
    from beliefnet.learning import learn
    from beliefnet.tables.prices import returns

    views.ending_of(output, (".html",))
    kept = [save_to / name for name in _FILES] if save_to else []
    if taken := [path for path in kept if path.exists()]:
        raise BeliefnetError(f"{taken[0]} is there already. Give --save-to another folder.")
    prices = simulated_prices(seed)
    notice = Text(
        [
            f"The prices are simulated: {prices.height:,} days of {prices.width - 1} made-up tickers in "
            f"{len(SECTORS)} sectors. They say nothing about any real market."
        ]
    )
    console.show(Document(_TITLE, [notice]))
    net = learn(table := returns(prices), seed=seed)
    blocks: list[Block] = [notice]
    for part in _tour(net):
        console.emit("")
        console.show(Document("", part))
        blocks += part
    views.write(Document(_TITLE, blocks), output)
    console.say(f"\nWrote {output}. To click through the same market, run: beliefnet explore")
    if save_to:
        save_to.mkdir(parents=True, exist_ok=True)
        views.write(prices, kept[0])
        views.write(table, kept[1])
        save(net, kept[2])
        console.say(f"Saved {listing(map(str, kept))}.")


def _tour(net: Network) -> Iterator[list[Block]]:
    from beliefnet.analysis.explain import explain
    from beliefnet.analysis.query import query
    from beliefnet.views.monitors import monitor
    from beliefnet.views.reports.network import title
    from beliefnet.views.reports.posterior import opening

    learning = ["beliefnet returns prices.csv -o returns.csv", "beliefnet learn returns.csv -o market.json"]
    yield [Heading(title(net)), Text((net.learned or {}).get("summary", ())), Commands(learning)]
    for heading, story, findings, watched in _STEPS:
        evidence = parse_findings(net, findings.split())
        answer = query(net, evidence, nodes=[*evidence, *watched.split(",")])
        yield [
            Heading(heading),
            Text([story]),
            Commands([f"beliefnet query market.json {findings} --nodes {','.join(answer.nodes)}"]),
            *(opening(answer) if len(evidence) > 1 else ()),
            Monitors("", [monitor(answer, name) for name in answer.nodes]),
        ]
    report = views.to_document(explain(net, parse_findings(net, _CONFLICT.split())))
    yield [
        Heading("4. The Evidence Analysis Report"),
        Text(["It says how strong the conflict is, and whether any unobserved state would explain it."]),
        Commands([f"beliefnet explain market.json {_CONFLICT}"]),
        *(block for block in report.blocks if not isinstance(block, Monitors)),
    ]
