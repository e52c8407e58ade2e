"""A document as lines of text. Users' text is made printable before any colour is added to it."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size

from beliefnet.views import blocks, wording

BOLD, DIM, RED, GREEN, YELLOW, BLUE = "1", "2", "31", "32", "33", "34"
_TONES = {"neutral": BOLD, "consistent": f"1;{GREEN}", "conflict": f"1;{RED}", "caution": f"1;{YELLOW}"}
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LEVELS = " ▁▂▃▄▅▆▇█"
_BAR = 20
_LABEL = 28
_GAP = "  "


@dataclass(frozen=True)
class Terminal:
    width: int = 100
    colour: bool = False
    full: bool = False
    hint: str = ""  # how to see what was left out

    def render(self, document: blocks.Document) -> str:
        parts = [list(self._prose(document.title, BOLD))]
        parts += [list(self._block(block)) for block in document.blocks]
        return "\n\n".join("\n".join(line.rstrip() for line in part) for part in parts if part)

    def _block(self, block: blocks.Block) -> Iterator[str]:
        match block:
            case blocks.Heading():
                yield self._paint(
                    f"── {wording.printable(block.title)} ".ljust(min(self.width, 80), "─"), BOLD
                )
            case blocks.Verdict():
                yield from self._prose(block.headline, _TONES[block.tone])
                yield from self._sentences(block.sentences)
            case blocks.Text():
                yield from self._titled(block.title, self._sentences(block.sentences))
            case blocks.Commands():
                yield from (self._paint(f"$ {wording.printable(line)}", BLUE) for line in block.lines)
            case blocks.Facts():
                yield from self._titled(block.title, self._facts(block))
            case blocks.Monitors():
                yield from self._titled(block.title, self._monitors(block), block.note)
            case blocks.Table():
                yield from self._titled(block.title, self._table(block), block.note)
            case blocks.Bars():
                yield from self._titled(_with_unit(block.title, block.unit), self._bars(block), block.note)
            case blocks.Histogram():
                yield from self._titled(_with_unit(block.title, block.unit), self._histogram(block))
            case blocks.Curves() | blocks.Graph():
                pass  # these need a page or a figure

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style and text.strip() else text

    def _prose(self, text: str, style: str = "", bullet: str = "") -> Iterator[str]:
        wrapper = textwrap.TextWrapper(self.width, bullet, " " * len(bullet), break_on_hyphens=False)
        return (self._paint(line, style) for line in wrapper.wrap(wording.printable(text)))

    def _sentences(self, sentences: Sequence[str]) -> Iterator[str]:
        for sentence in sentences:
            yield from self._prose(sentence, bullet="• " if wording.is_list(sentences) else "")

    def _titled(self, title: str, body: Iterable[str], note: str = "") -> Iterator[str]:
        if lines := list(body):
            yield from self._prose(title, BOLD)
            yield from lines
            yield from self._prose(note, DIM, _GAP)

    def _rest(self, left_out: int, noun: str) -> Iterator[str]:
        if left_out > 0:
            yield self._paint(f"{_GAP}… and {wording.count(left_out, f'more {noun}')}{self.hint}", DIM)

    def _facts(self, block: blocks.Facts) -> Iterator[str]:
        for label, value in zip(_column(block.items), block.items.values(), strict=True):
            yield f"{_GAP}{label}{_GAP}{self._paint(wording.printable(value), BOLD)}"

    def _monitors(self, block: blocks.Monitors) -> Iterator[str]:
        shown = block.monitors if self.full else block.monitors[: block.brief]
        labels = iter(_column([state for monitor in shown for state in monitor.states], _LABEL))
        for place, monitor in enumerate(shown):
            yield from [""] * bool(place or block.title)
            name = self._paint(wording.printable(monitor.name), BOLD)
            finding = self._paint(wording.printable(monitor.finding), GREEN)
            yield _GAP + " ".join(filter(None, [name, "(hidden)" * monitor.hidden, finding]))
            if monitor.mean is not None:
                yield _GAP * 2 + "; ".join(wording.moments(monitor))
            for state, probability in enumerate(monitor.probabilities):
                bar = self._paint(_bar(probability, _BAR), GREEN if monitor.finding else BLUE)
                beside = [
                    f"{word} {wording.percent(other[state]):>6}"
                    for word, other in (("was", monitor.before), ("data", monitor.in_data))
                    if other is not None
                ]
                share = f"{wording.percent(probability):>6}"
                yield _GAP.join([_GAP, next(labels), share, bar, self._paint(_GAP.join(beside), DIM)])
        if len(shown) < len(block.monitors):
            yield ""
            yield from self._rest(len(block.monitors) - len(shown), "node")

    def _table(self, block: blocks.Table) -> Iterator[str]:
        if not block.rows:
            return
        shown = block.rows if self.full else min(block.rows, block.brief)
        numbers = block.numeric
        cells = {heading: wording.cells(block, heading, shown) for heading in block.columns}
        texts = [[heading, *column] for heading, column in cells.items() if any(column)] or [list(cells)[:1]]
        numeric = [column[0] in numbers for column in texts]
        needs = [max(cell_len(wording.printable(text)) for text in column) for column in texts]
        most = math.inf if self.full else _widest_text(needs, numeric, self.width)
        columns = [
            _column(column, math.inf if right else most, right)
            for column, right in zip(texts, numeric, strict=True)
        ]
        fitting = len(columns) if self.full else _fitting(columns, self.width)
        for row, line in enumerate(zip(*columns[:fitting], strict=True)):
            yield _GAP + self._paint(_GAP.join(line).rstrip(), "" if row else DIM)
        yield from self._rest(block.rows - shown, "row")
        yield from self._rest(len(columns) - fitting, "column")

    def _bars(self, block: blocks.Bars) -> Iterator[str]:
        finite = [0, *filter(math.isfinite, block.values)]
        low, high = min(finite), max(finite)
        scale = 30 / (high - low or 1)
        left = round(-low * scale)
        figures = _column(wording.figures(block.values), right=True)
        spec = wording.column_spec(block.values)
        rows = zip_longest(_column(block.labels, _LABEL), figures, block.values, block.intervals or ())
        for label, figure, value, interval in rows:
            reach = 0 if math.isnan(value) else min(max(value, low), high) * scale
            bar = self._paint(("█" * round(-reach)).rjust(left), RED) + "│"
            bar += self._paint(_bar(max(reach, 0) / (30 - left or 1), 30 - left), BLUE)
            span = " to ".join(wording.cell(end, spec) for end in interval or ())
            yield _GAP.join(["", label, figure, bar, self._paint(span, DIM)])

    def _histogram(self, block: blocks.Histogram) -> Iterator[str]:
        top = max((share for shares in block.series.values() for share in shares), default=0) or 1
        repeat = max(1, 40 // len(block.edges))
        low, high = wording.number(block.edges[0]), wording.number(block.edges[-1])
        for label, shares in zip(_column(block.series, _LABEL), block.series.values(), strict=True):
            outline = "".join(_LEVELS[math.ceil(share / top * 8)] * repeat for share in shares)
            yield f"{_GAP}{label}{_GAP}{low} {self._paint(outline, BLUE)} {high}"


def _with_unit(title: str, unit: str) -> str:
    return f"{title} ({unit})" if unit else title


def _bar(share: float, cells: int) -> str:
    """A bar of `cells` characters, in which anything above zero leaves a mark."""
    whole, part = divmod(max(round(share * cells * 8), 1) if share > 0 else 0, 8)
    return ("█" * whole + _EIGHTHS[part].strip()).ljust(cells)


def _column(texts: Iterable[str], most: float = math.inf, right: bool = False) -> list[str]:
    """Printable texts, padded or cut to one width."""
    safe = [wording.printable(text) for text in texts]
    width = int(min(most, max(map(cell_len, safe), default=0)))

    def fit(text: str) -> str:
        spare = width - cell_len(text)
        if spare < 0:
            return set_cell_size(text, width - 1) + "…"
        return " " * spare + text if right else text + " " * spare

    return list(map(fit, safe))


def _widest_text(needs: Sequence[int], numeric: Sequence[bool], width: int) -> int:
    """How wide a column of text may be if the table is to fit. Numbers are never cut."""
    for most in range(width, 14, -1):
        widths = (need if whole else min(need, most) for need, whole in zip(needs, numeric, strict=True))
        if sum(widths) + len(_GAP) * len(needs) <= width:
            return most
    return 14


def _fitting(columns: Sequence[Sequence[str]], width: int) -> int:
    """How many of the columns fit side by side."""
    for count, column in enumerate(columns):
        width -= cell_len(column[0]) + len(_GAP)
        if width < 0:
            return max(count, 1)
    return len(columns)
