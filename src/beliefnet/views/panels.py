"""Which blocks are pictures, and how much of the page each one takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from beliefnet.views.blocks import Bars, Block, Curves, Graph, Histogram
from beliefnet.views.charts import GUTTER, draw_chart
from beliefnet.views.diagram import draw_graph, graph_key
from beliefnet.views.drawing import PAGE_WIDTH, Drawing

_HALF = PAGE_WIDTH / 2 - GUTTER


@dataclass(frozen=True)
class Panel:
    title: str
    drawing: Drawing
    note: str = ""


@dataclass(frozen=True)
class PanelRow:
    panels: Sequence[Panel]


def with_panels(blocks: Sequence[Block]) -> Iterator[Block | PanelRow]:
    """The blocks, with each picture drawn. Charts that follow each other go side by side."""
    for _, run in groupby(blocks, lambda block: isinstance(block, Bars | Histogram | Curves)):
        charts = []
        for block in run:
            if isinstance(block, Graph):
                yield PanelRow([Panel(block.title, draw_graph(block), graph_key(block))])
            elif isinstance(block, Bars | Histogram | Curves):
                charts += [block] if (block.values if isinstance(block, Bars) else block.series) else []
            else:
                yield block
        for start in range(0, len(charts), 2):
            pair = charts[start : start + 2]
            width = PAGE_WIDTH if len(pair) == 1 else _HALF
            yield PanelRow(
                [Panel(chart.title, draw_chart(chart, width), getattr(chart, "note", "")) for chart in pair]
            )
