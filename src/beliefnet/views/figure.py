"""A document's monitors and charts as a matplotlib figure, laid out as on the page."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.patches import FancyBboxPatch, Polygon

from beliefnet.errors import BeliefnetError
from beliefnet.views.blocks import Document, Heading, Monitors, Verdict
from beliefnet.views.charts import GUTTER, draw_monitor, monitor_key
from beliefnet.views.drawing import INK, MUTED, PAGE_WIDTH, Box, Drawing, Label, Line
from beliefnet.views.panels import Panel, PanelRow, with_panels

_PIXELS_PER_INCH = 96
_POINTS_PER_PIXEL = 72 / _PIXELS_PER_INCH
_TYPE_SCALE = 0.87  # matplotlib's default type is wider than the page's
_MARGIN = 20
_TALLEST = 30_000
_WIDE_TYPES = ("Noto Sans CJK JP", "Hiragino Sans", "PingFang SC", "Microsoft YaHei", "Malgun Gothic")
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}

Row = list[tuple[float, Drawing]]  # drawings side by side, each with its distance from the left


class ReportFigure(Figure):
    def _repr_png_(self) -> bytes:
        """Shows in a notebook even if pyplot was never imported."""
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def figure(document: Document) -> Figure:
    rows = [_text(document.title, 20, bold=True), *_rows(document)]
    heights = [max(drawing.height for _, drawing in row) + GUTTER / 2 for row in rows]
    width, height = PAGE_WIDTH + 2 * _MARGIN, sum(heights) + 2 * _MARGIN
    if height > _TALLEST:
        raise BeliefnetError("This report is too long for one figure. Save it as .html, or ask for less.")
    result = ReportFigure((width / _PIXELS_PER_INCH, height / _PIXELS_PER_INCH), facecolor="white")
    top = float(_MARGIN)
    for row, row_height in zip(rows, heights, strict=True):
        for left, drawing in row:
            corner = (left + _MARGIN) / width, 1 - (top + drawing.height) / height
            _paint(result.add_axes((*corner, drawing.width / width, drawing.height / height)), drawing)
        top += row_height
    return result


def _rows(document: Document) -> Iterator[Row]:
    pictures = 0
    for block in with_panels(document.blocks):
        if isinstance(block, Heading | Verdict):
            yield _text(block.title if isinstance(block, Heading) else block.headline, 16, bold=True)
        elif isinstance(block, Monitors) and block.monitors:
            pictures += 1
            yield _text(block.title, 14, bold=True)
            cards = [draw_monitor(monitor) for monitor in block.monitors[: block.brief]]
            for start in range(0, len(cards), 3):
                yield [
                    (place * (card.width + GUTTER), card)
                    for place, card in enumerate(cards[start : start + 3])
                ]
            yield _text(f"{block.note} {monitor_key(block.monitors)}", 11, MUTED)
        elif isinstance(block, PanelRow):
            pictures += 1
            yield from _panels(block.panels)
    if not pictures:
        raise BeliefnetError("This result has no monitors or charts to plot. Save it as .html or .csv.")


def _panels(panels: Sequence[Panel]) -> Iterator[Row]:
    room = (PAGE_WIDTH + 2 * GUTTER) / len(panels) - 2 * GUTTER
    placed = [(place * (room + 2 * GUTTER), panel) for place, panel in enumerate(panels)]
    yield [(left, _words(panel.title, 14, INK, True, room)) for left, panel in placed]
    yield [
        (left + max(room - panel.drawing.width, 0) / 2, _fitted(panel.drawing, room))
        for left, panel in placed
    ]
    yield [(left, _words(panel.note, 11, MUTED, False, room)) for left, panel in placed]


def _fitted(drawing: Drawing, room: float) -> Drawing:
    shrink = min(1, room / drawing.width)
    return replace(drawing, width=drawing.width * shrink, height=drawing.height * shrink, scale=shrink)


def _text(text: str, size: float, colour: str = INK, bold: bool = False) -> Row:
    return [(0, _words(text, size, colour, bold, PAGE_WIDTH))]


def _words(text: str, size: float, colour: str, bold: bool, room: float) -> Drawing:
    lines = textwrap.wrap(text.strip(), int(room / size / 0.54))
    labels = [
        Label(0, size * (1 + 1.4 * row), line, "start", colour, size, bold) for row, line in enumerate(lines)
    ]
    return Drawing(room, size * (0.3 + 1.4 * len(lines)), list(labels))


def _paint(axes: Axes, drawing: Drawing) -> None:
    axes.set(xlim=(0, drawing.width / drawing.scale), ylim=(drawing.height / drawing.scale, 0))
    axes.set_axis_off()
    points = _POINTS_PER_PIXEL * drawing.scale
    for depth, shape in enumerate(drawing.shapes):
        if isinstance(shape, Label):
            axes.text(
                shape.x,
                shape.y + 0.35 * shape.size,
                shape.shown,
                color=shape.colour,
                size=shape.size * points * _TYPE_SCALE,
                weight="bold" if shape.bold else "normal",
                ha=_ALIGNMENTS[shape.anchor],
                zorder=depth,
                family=_families(),
                parse_math=False,
                usetex=False,
            )
        elif isinstance(shape, Box) or shape.points:
            patch = _patch(shape)
            patch.set(facecolor=shape.fill, edgecolor=shape.stroke, linewidth=shape.thickness * points)
            patch.set(zorder=depth, clip_on=False)
            axes.add_artist(patch)


@cache
def _families() -> list[str]:
    """The default type, then any installed one that has the Chinese, Japanese and Korean that it lacks."""
    return ["sans-serif", *(name for name in _WIDE_TYPES if name in fontManager.get_font_names())]


def _patch(shape: Box | Line) -> FancyBboxPatch | Polygon:
    if isinstance(shape, Line):
        return Polygon(shape.points, closed=False, joinstyle="round")
    style, dashes = f"round,pad=0,rounding_size={shape.radius}", "--" if shape.dashed else "-"
    return FancyBboxPatch((shape.x, shape.y), shape.width, shape.height, style, linestyle=dashes)
