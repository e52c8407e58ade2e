"""What a cell's text may mean: a gap, a number in one of its spellings, a date or a label."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from beliefnet.model.arrays import Floats


class Sort(IntEnum):
    GAP = 0
    MARKER = 1  # NA and its kin: a gap among numbers, but perhaps a label among labels
    NUMBER = 2  # the same under either decimal mark
    POINT = 3  # a number only if the mark is a point
    COMMA = 4
    EITHER_POINT = 5  # 1.234
    EITHER_COMMA = 6  # 1,234
    PADDED = 7  # 007: a code, or else a number
    DATE = 8
    TEXT = 9


class Words(NamedTuple):
    """Distinct cells, tidied, with the `Sort` of each and its number under either decimal mark."""

    text: NDArray[np.object_]
    sort: NDArray[np.uint8]
    point: Floats
    comma: Floats

    def followed_by(self, more: "Words") -> "Words":
        pairs: Any = zip(self, more, strict=True)
        return Words._make(map(np.concatenate, pairs))

    def take(self, positions: Any) -> "Words":
        return Words(self.text[positions], self.sort[positions], self.point[positions], self.comma[positions])

    def recast(self, chosen: NDArray[np.bool_], sort: Sort) -> "Words":
        """The chosen words as a sort that is no number."""
        point, comma = np.where(chosen, np.nan, self.point), np.where(chosen, np.nan, self.comma)
        return Words(self.text, np.where(chosen, np.uint8(sort), self.sort), point, comma)

    def numbers(self, decimal: str = ".") -> Floats:
        """Each word's number or NaN, reading those that could be either with this decimal mark."""
        first, second = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


_GAPS = ["", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"]
_MARKERS = ["na", "n/a", "n.a.", "<na>", "nan", "nat", "null", r"\n", "-", "--", "–", "—", ".", ".."]
_PADDING = " \t\r\n\0\xa0\u2007\u200b\u202f\u3000\ufeff"

FIGURE = r"-?[0-9]+(?:\.[0-9]+)?(?:e[+-][0-9]+)?"  # a number as labels spell it

_PADDED = "0[0-9]{2,}"
_LONG = "[0-9]{16,19}"  # more digits than a float gives back
_EITHER = r"[+-]?[1-9][0-9]{0,2}%s[0-9]{3}"
# Numbers whose text must be kept, since it may be a code (1E5) or have another reading.
NOT_PLAIN = f"^(?:{_PADDED}|{_LONG}|[0-9]+[eE][0-9]+|{_EITHER % '[.]'})$"
_NUMBER = (
    r"^[+-]?(?:(?:[0-9]+|[1-9][0-9]{0,2}(?:%(group)s[0-9]{2})*(?:%(group)s[0-9]{3})+)(?:%(mark)s[0-9]*)?"
    r"|%(mark)s[0-9]+)(?:e[+-]?[0-9]+)?$|^[+-]?inf(?:inity)?$"
)
_MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|apr(?:il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\.?"
)
_DAY = r"(?:[0-2]?[0-9]|3[01])(?:st|nd|rd|th)?"
_YEAR = "(?:1[6-9]|2[01])[0-9]{2}"
_CLOCK = (
    r"[0-9]{1,2}(?::[0-9]{2}|[:.][0-9]{2}[:.][0-9]{2}(?:[.,][0-9]+)?) ?(?:[ap]m)? ?(?:z|utc|gmt|[+-][0-9:]+)?"
)
_CALENDAR = "|".join(
    [
        *(f"{_YEAR}{gap}{_DAY}{gap}{_DAY}|{_DAY}{gap}{_DAY}{gap}(?:{_YEAR}|[0-9]{{2}})" for gap in "-/"),
        rf"{_YEAR}\.{_DAY}\.{_DAY}|{_DAY}\. ?{_DAY}\. ?{_YEAR}|[0-3][0-9]\.[01][0-9]\.[0-9]{{2}}",
        rf"{_DAY}\.?[ /-]?{_MONTH},?[ /-]?[0-9]{{2,4}}|{_MONTH}[ -](?:{_DAY},?[ -])?[0-9]{{2,4}}",
        f"{_YEAR}(?:[-/](?:0[1-9]|1[0-2])|[ -]?q[1-4]|-{_MONTH}-{_DAY}|年{_DAY}月{_DAY}日)|q[1-4][ -]{_YEAR}",
    ]
)
_DATE = f"^(?:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{_CALENDAR})(?:,?[ t]{_CLOCK})?|{_CLOCK})$"
# Whatever escapes this is tidy ASCII that starts with a letter, and no gap, number or date: a plain label.
_MAYBE_NO_LABEL = (
    f"^[^A-Za-z]|[^ -~]| $|(?i:^(?:{'|'.join(map(re.escape, _GAPS + _MARKERS))})$"
    "|^inf(?:inity)?$)|[ -].*[0-9]{2}"
)

# Text that a spreadsheet would run is written behind an apostrophe, which reading takes off again.
FORMULA = r"'*[\t\r ]*[=+\-@]"


def classify(cells: pl.Series, literal: Sequence[str] = (), guarded: bool = False) -> Words:
    """Sort distinct `cells`. Those in `literal` are labels, whatever they look like."""
    sort = np.full(len(cells), Sort.TEXT, np.uint8)
    point, comma = np.full((2, len(cells)), np.nan)
    if not cells.has_nulls() and not cells.str.contains(_MAYBE_NO_LABEL).any():
        return Words(cells.to_numpy(), sort, point, comma)
    tidied = pl.col("text").str.strip_chars(_PADDING).str.normalize("NFC")
    if guarded:
        tidied = tidied.str.replace(f"^'({FORMULA})", "$1")
    frame = cells.to_frame("text").select(tidied.fill_null(""))
    folded = frame["text"].str.normalize("NFKC").str.to_lowercase()
    numeric = folded.str.contains(r"^[\s(+\-−$€£¥₹.,]*(?:[0-9][0-9\s.,'’e+\-%$€£¥₹)]*|inf|infinity)$")
    numeric &= ~frame["text"].str.contains(rf"^{_LONG}$|\p{{No}}")  # folding makes 102 of 10²
    if len(at := np.flatnonzero(numeric.to_numpy())):
        sort[at], point[at], comma[at] = _numbers(folded.gather(at))
    if len(at := np.flatnonzero((sort == Sort.TEXT) & folded.str.contains("[0-9]{2}").to_numpy())):
        sort[at[folded.gather(at).str.contains(_DATE).to_numpy()]] = Sort.DATE
    sort[folded.is_in(_GAPS).to_numpy()] = Sort.GAP
    sort[folded.is_in(_MARKERS).to_numpy()] = Sort.MARKER
    words = Words(frame["text"].to_numpy(), sort, point, comma)
    return words.recast(frame["text"].is_in(literal).to_numpy(), Sort.TEXT) if literal else words


def _numbers(folded: pl.Series) -> tuple[NDArray[Any], Floats, Floats]:
    digits = (
        folded.str.replace_many(["−", "’"], ["-", "'"])
        .str.replace_all(r" ?[$€£¥₹] ?| ?%$", "")
        .str.replace(r"^(?:\((.*[0-9].*)\)|([0-9]+(?:[.,][0-9]+)*)-)$", "-$1$2")
    )
    exponent = pl.select(pl.when(folded.str.ends_with("%")).then(pl.lit("e-2")).otherwise(pl.lit("")))

    def parse(mark: str, other: str) -> Floats:
        valid = digits.str.contains(_NUMBER % {"mark": f"[{mark}]", "group": f"[{other} ']"})
        plain = digits.str.replace_many([other, " ", "'", mark], ["", "", "", "."]) + exponent.to_series()
        return np.where(valid.to_numpy(), plain.cast(pl.Float64, strict=False).to_numpy(), np.nan)

    point, comma = parse(".", ","), parse(",", ".")
    has_comma = digits.str.contains(",", literal=True).to_numpy()
    by_point, by_comma = ~np.isnan(point), ~np.isnan(comma)
    sorts = {
        Sort.PADDED: folded.str.contains(f"^{_PADDED}$").to_numpy(),
        Sort.NUMBER: (point == comma) | (~by_comma & ~has_comma & (point == np.floor(point))),
        Sort.EITHER_COMMA: by_point & by_comma & has_comma,
        Sort.EITHER_POINT: by_point & by_comma,
        Sort.POINT: by_point,
        Sort.COMMA: by_comma,
    }
    return np.select(list(sorts.values()), list(sorts), Sort.TEXT), point, comma


@lru_cache(maxsize=65_536)
def fold(label: str) -> str:
    """What two spellings of one label have in common: no case, no odd spaces, no full stop after a word."""
    folded = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return folded[:-1] if folded[-1:] == "." and folded[-2:-1].isalpha() else folded


def fold_name(name: str) -> str:
    """The same for column names, in which `unit price`, `unit_price` and `UnitPrice` are one."""
    return re.sub(r"[\s_]+", "", fold(name))


def number_label(number: float, digits: int = 12) -> str:
    """One label for 1 and 1.0, and for 0.3 and 0.1 + 0.2."""
    if isinstance(number, int) or (number.is_integer() and abs(number) < 1e16):
        return str(int(number))
    return f"{number:.{digits}g}"


def listing(items: Iterable[str], most: int = 5) -> str:
    """The first few items, quoted and cut short, for a sentence."""
    listed = list(items)
    shown = [repr(item if len(item) <= 40 else item[:39] + "…") for item in listed[:most]]
    last = f"{len(listed) - most:,} more" if len(listed) > most else shown.pop()
    return f"{', '.join(shown)} and {last}" if shown else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
