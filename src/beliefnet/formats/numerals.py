"""Runs of numbers, parsed in one call and traced back to a line only when something is wrong."""

import re
from itertools import islice
from typing import NamedTuple

import numpy as np

from beliefnet.formats import limits
from beliefnet.formats.source import at, excerpt
from beliefnet.model.arrays import Floats

_WORD = re.compile(r"[^\s,()]+")
_NUMBER = r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|(?i:inf(?:inity)?|nan))"
_UNTIL_FAULT = re.compile(rf"(?>[\s,()]++|{_NUMBER}(?![^\s,()]))*+([^\s,()]*)")
_PIECE = 2**18  # characters parsed at a time, which bounds the memory and lets a limit stop the work early


def floats(text: str) -> Floats | None:
    """The numbers among spaces, commas and brackets, or None if anything else is there."""
    for mark in ",()\n\r\t":
        text = text.replace(mark, " ")
    pieces, start, count = [], 0, 0
    while start < len(text):
        end = max(text.find(" ", start + _PIECE), 0) or len(text)
        if not (piece := text[start:end]).isspace():
            try:
                pieces.append(np.loadtxt([piece], comments=None, ndmin=1))
            except ValueError:
                return None
            limits.check(count := count + len(pieces[-1]), limits.MAX_CELLS, "table cells")
        start = end
    return pieces[0] if len(pieces) == 1 else np.concatenate([np.empty(0), *pieces])


class Run(NamedTuple):
    """Words or numbers among spaces, commas and brackets, and the line on which they start."""

    text: str
    line: int

    def words(self) -> list[str]:
        return _WORD.findall(self.text)

    def numbers(self) -> Floats:
        if (found := floats(self.text)) is not None:
            return found
        fault = next(_UNTIL_FAULT.finditer(self.text))
        line = self.line + self.text.count("\n", 0, fault.start(1))
        raise at(line, f"Expected a number, but found {excerpt(fault[1] or self.text)}.")

    def line_of(self, index: int) -> int:
        """The line of the word at this position."""
        word = next(islice(_WORD.finditer(self.text), index, None), None)
        return self.line + self.text.count("\n", 0, word.start() if word else 0)
