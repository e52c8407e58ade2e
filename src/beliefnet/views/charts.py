"""Monitors and charts as drawings."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise, zip_longest

from beliefnet.views import wording
from beliefnet.views.blocks import Bars, Curves, Histogram, Monitor
from beliefnet.views.drawing import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PAGE_WIDTH,
    PAPER,
    RULE,
    SERIES,
    TRACK,
    Box,
    Drawing,
    Label,
    Line,
    text_width,
    tint,
)

GUTTER = 14
MONITOR_WIDTH = (PAGE_WIDTH - 2 * GUTTER) / 3
_ROW = 19
_PAD = 11
_MOST_STATES = 24


def monitor_key(monitors: Sequence[Monitor]) -> str:
    """What the marks on these monitors mean."""
    marks = []
    if any(monitor.before is not None for monitor in monitors):
        marks.append("Bars show each state after the findings; black ticks and grey figures, before.")
    if any(monitor.in_data is not None for monitor in monitors):
        marks.append("Orange diamonds show what the rows themselves say.")
    return " ".join(marks)


def draw_monitor(monitor: Monitor) -> Drawing:
    width, inside = MONITOR_WIDTH, MONITOR_WIDTH - 2 * _PAD
    drawing, y = Drawing(width, 0), 18
    drawing.add(Label(_PAD, y, monitor.name, size=13, bold=True, room=inside * 0.93 - 44 * monitor.hidden))
    if monitor.hidden:
        drawing.add(Label(width - _PAD, y, "hidden", "end", MUTED, 11))
    finding = textwrap.wrap(monitor.finding, 46, max_lines=3, placeholder="…")
    for lines, colour in ((finding, GREEN), (wording.moments(monitor), MUTED)):
        for line in lines:
            drawing.add(Label(_PAD, y := y + 16, line, colour=colour, size=11, room=inside))
    likeliest = sorted(range(len(monitor.states)), key=lambda state: -monitor.probabilities[state])
    states = sorted(likeliest[:_MOST_STATES])
    room = min(max(text_width(monitor.states[state], 11) for state in states), 112)
    figures = width - _PAD - (0 if monitor.before is None else 37)
    left = _PAD + room + 5
    length = figures - 42 - left
    y += 3
    for state in states:
        y += _ROW
        probability = monitor.probabilities[state]
        filled = max(probability * length, 1) if probability else 0
        drawing.add(
            Label(_PAD, y, monitor.states[state], size=11, room=room),
            Box(left, y - 5.5, length, 11, TRACK),
            Box(left, y - 5.5, filled, 11, GREEN if monitor.finding else BLUE),
            Label(figures, y, wording.percent(probability), "end", size=11),
        )
        if monitor.before is not None:
            drawing.add(
                Box(left + monitor.before[state] * length - 0.75, y - 7.5, 1.5, 15, INK),
                Label(width - _PAD, y, wording.percent(monitor.before[state]), "end", MUTED, 10),
            )
        if monitor.in_data is not None and math.isfinite(x := left + monitor.in_data[state] * length):
            drawing.add(Line([(x - 5, y), (x, y - 5), (x + 5, y), (x, y + 5), (x - 5, y)], PAPER, 1, ORANGE))
    if rest := len(monitor.states) - len(states):
        drawing.add(Label(_PAD, y := y + _ROW, f"and {rest:,} less probable", colour=MUTED, size=11))
    drawing.height = y + 17
    edge = GREEN if monitor.finding else RULE
    drawing.shapes.insert(0, Box(0.5, 0.5, width - 1, y + 16, PAPER, edge, radius=6, dashed=monitor.hidden))
    return drawing


def draw_chart(chart: Bars | Histogram | Curves, width: float) -> Drawing:
    if isinstance(chart, Bars):
        return _bars(chart, width)
    return _histogram(chart, width) if isinstance(chart, Histogram) else _curves(chart, width)


@dataclass(frozen=True)
class _Axis:
    """Maps the numbers from `low` to `high` onto the pixels from `start` to `stop`."""

    low: float
    high: float
    start: float
    stop: float

    @classmethod
    def around(cls, values: Iterable[float], start: float, stop: float) -> "_Axis":
        finite = list(filter(math.isfinite, values)) or [0]
        low, high = min(finite), max(finite)
        if math.isclose(low, high, abs_tol=1e-12):
            high += abs(high) or 1
        return cls(low, high, start, stop)

    def __call__(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return self.start + share * (self.stop - self.start)

    def ticks(self, gap: float, percent: bool = False) -> list[tuple[float, str]]:
        """The place and text of round numbers at least `gap` pixels apart."""
        least = (self.high - self.low) * gap / abs(self.stop - self.start)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= least)
        places = max(0, -math.floor(math.log10(step) + 1e-9) - 2 * percent)
        spec = f",.{places}{'%' if percent else 'f'}" if 1e-6 < step < 1e7 else ".3g"
        multiples = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(self(multiple * step), wording.cell(multiple * step, spec)) for multiple in multiples]


def _bars(bars: Bars, width: float) -> Drawing:
    room = min(max(map(text_width, bars.labels), default=0), width * 0.45)
    bottom = 6 + 22 * len(bars.values)
    ends = [end for interval in bars.intervals or () for end in interval]
    x = _Axis.around([0, *bars.values, *ends], room + 14, width - 68)
    drawing = Drawing(width, bottom + (40 if bars.unit else 24))
    _rule_across(drawing, x, 0, bottom, bars.unit)
    figures = wording.figures(bars.values)
    for row, (label, value, interval) in enumerate(
        zip_longest(bars.labels, bars.values, bars.intervals or ())
    ):
        y = 14 + 22 * row
        drawing.add(Label(room, y, label, "end", room=room))
        if not math.isnan(value):
            left, right = sorted([x(0), x(value)])
            colour = tint(ORANGE if value < 0 else BLUE, 0.6 if interval else 1)
            drawing.add(
                Box(left, y - 7, right - left, 14, colour),
                Label(width - 1, y, figures[row], "end"),
            )
        if interval and all(map(math.isfinite, interval)):
            drawing.add(Line([(x(end), y) for end in interval], INK, 1.2))
            drawing.add(*(Line([(x(end), y - 4), (x(end), y + 4)], INK, 1.2) for end in interval))
    drawing.add(Line([(x(0), 0), (x(0), bottom)], MUTED))
    return drawing


def _histogram(histogram: Histogram, width: float) -> Drawing:
    shares = [share for series in histogram.series.values() for share in series]
    names = list(histogram.series) if len(histogram.series) > 1 else []
    drawing, x, y = _plot(width, names, histogram.edges, [0, *shares], histogram.unit, None)
    outlines: list[Line] = []
    for colour, series in zip(cycle(SERIES), histogram.series.values()):
        steps = zip(pairwise(histogram.edges), series, strict=True)
        tops = [(x(edge), y(share)) for pair, share in steps for edge in pair]
        points = [(x.start, y.start), *tops, (x.stop, y.start)]
        outlines.append(Line(points, colour, 1.6, "none" if outlines else tint(colour, 0.2)))
    drawing.add(*outlines)
    return drawing


def _curves(curves: Curves, width: float) -> Drawing:
    xs, ys = ([value for series in curves.series.values() for value in series[axis]] for axis in (0, 1))
    drawing, x, y = _plot(width, list(curves.series), xs, ys, curves.x_label, curves.y_label)
    for colour, series in zip(cycle(SERIES), curves.series.values()):
        points = [(x(at), y(value)) for at, value in zip(*series, strict=True) if math.isfinite(at + value)]
        drawing.add(Line(points, colour, 2))
    return drawing


def _plot(
    width: float,
    names: Sequence[str],
    xs: Iterable[float],
    ys: Iterable[float],
    x_label: str,
    y_label: str | None,
) -> tuple[Drawing, _Axis, _Axis]:
    """An empty plot with its axes, and a key beneath it. Without a `y_label`, y is a share."""
    bottom = 210 if width < PAGE_WIDTH else 260
    y = _Axis.around(ys, bottom, 28 if y_label else 10)
    ticks = y.ticks(34, percent=y_label is None)
    x = _Axis.around(xs, 10 + max((text_width(text, 11) for _, text in ticks), default=0), width - 18)
    drawing = Drawing(width, bottom + (40 if x_label else 24))
    drawing.add(Label(0, 9, y_label or "", colour=MUTED, size=11, room=width))
    for place, text in ticks:
        drawing.add(Line([(x.start, place), (x.stop, place)], TRACK))
        drawing.add(Label(x.start - 7, place, text, "end", MUTED, 11))
    _rule_across(drawing, x, y.stop, bottom, x_label)
    left = width
    for colour, name in zip(cycle(SERIES), filter(None, names)):
        needs = min(text_width(name, 11), width / 2)
        if left + 20 + needs > width:
            left, drawing.height = x.start, drawing.height + 18
        middle = drawing.height - 8
        drawing.add(Box(left, middle - 2, 14, 4, colour), Label(left + 20, middle, name, size=11, room=needs))
        left += needs + 38
    return drawing, x, y


def _rule_across(drawing: Drawing, x: _Axis, top: float, bottom: float, label: str) -> None:
    for place, text in x.ticks(52):
        drawing.add(Line([(place, top), (place, bottom)], TRACK))
        drawing.add(Label(place, bottom + 12, text, "middle", MUTED, 11))
    drawing.add(Line([(x.start, bottom), (x.stop, bottom)], RULE))
    drawing.add(Label((x.start + x.stop) / 2, bottom + 30, label, "middle", MUTED, 11, room=x.stop - x.start))
