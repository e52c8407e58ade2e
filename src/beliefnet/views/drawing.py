"""Pictures as plain shapes in pixels, y downwards, so that a page and a figure draw them alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rich.cells import cell_len

from beliefnet.views.wording import shortened

INK, MUTED, RULE, TRACK, PAPER = "#1c2530", "#5d6875", "#d9dee4", "#eef1f4", "#ffffff"
BLUE, ORANGE, GREEN, ARC = "#3572b0", "#d1632b", "#2a8763", "#8793a1"
SERIES = (BLUE, ORANGE, GREEN, "#8a5fb0", "#b8921a", "#2b9cb3", "#c2527f", MUTED)
PAGE_WIDTH = 880

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str
    stroke: str = "none"
    thickness: float = 1
    radius: float = 0
    dashed: bool = False


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    stroke: str
    thickness: float = 1
    fill: str = "none"


@dataclass(frozen=True)
class Label:
    """Text centred vertically on `y`. It is shortened to `room` pixels."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = INK
    size: float = 12
    bold: bool = False
    room: float = PAGE_WIDTH

    @property
    def shown(self) -> str:
        text = shortened(self.text, int(self.room / 3) + 8)
        while len(text) > 2 and text_width(text, self.size) > self.room:
            text = shortened(self.text, len(text) - 1)
        return text


@dataclass
class Drawing:
    width: float
    height: float
    shapes: list[Box | Line | Label] = field(default_factory=list)
    scale: float = 1  # how much the shapes shrink to fit the width and height

    def add(self, *shapes: Box | Line | Label) -> None:
        self.shapes += shapes


def text_width(text: str, size: float = 12) -> float:
    """Roughly the pixels that a text takes in a sans-serif type."""
    wide = sum(map(str.isupper, text)) + 2 * sum(map(text.count, "mwMW%…")) + sum(map(text.count, "GOQ")) / 2
    narrow = sum(map(text.count, "iljtfrI.,:;'() -"))
    return size * (0.56 * cell_len(text) + 0.14 * wide - 0.24 * narrow)


def tint(colour: str, strength: float) -> str:
    """`colour` mixed with white, from none of it at 0 to all of it at 1."""
    return "#" + bytes(round(255 + (part - 255) * strength) for part in bytes.fromhex(colour[1:])).hex()
