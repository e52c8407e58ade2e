"""From a column's words to a node's states: one for each label, in order, with rare ones pooled."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from beliefnet.model.arrays import GAP, Codes, Floats
from beliefnet.tables.field import Field
from beliefnet.tables.spelling import FIGURE, Sort, fold, number_label

_RARE_ROWS = 5
_RARE_SHARE = 0.001
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_RANGE = re.compile(
    rf"(?P<side>[<>]?)=? ?[(\[]?(?P<low>{FIGURE}|-inf)(?: ?(?:\.\.|[-–,]|to) ?(?:{FIGURE}|inf)[)\]]?|\+)?"
)


@dataclass(slots=True)
class States:
    """`lookup` gives each word's state, and ends in GAP so that an empty cell's code finds GAP too."""

    labels: list[str]
    weights: list[float]
    lookup: Codes
    values: list[float] | None
    ordered: bool
    respelled: list[str]
    pooled: list[str]


def find_states(column: Field, weights: Floats | None, most: int, keep_case: bool) -> States:
    """The states of a field of words. Past `most`, the rare ones are pooled into a last state."""
    words = column.words
    rows = column.counts().tolist()
    mass = rows if weights is None else column.counts(weights).tolist()
    listed = column.declared == "ordered" and len(rows) <= most
    texts = words.text.tolist()
    used = [at for at, gap in enumerate(column.gaps().tolist()) if not gap and (rows[at] or listed)]
    numbers = {}
    if words.sort.min(initial=Sort.TEXT) < Sort.PADDED.value:
        numbers = _numbers(column, used)
        if listed and len(set(numbers.values())) < len(numbers):  # declared apart, as 1.1 and 1.10 may be
            numbers = {}
        texts = [number_label(numbers[at]) if at in numbers else text for at, text in enumerate(texts)]
    keys = [texts[at] for at in used]
    if not (keep_case or listed):
        keys = _without_case(keys)
    groups: dict[str, list[int]] = {}
    for key, at in zip(keys, used, strict=True):
        groups.setdefault(key, []).append(at)
    members = {
        texts[group[0] if len(group) == 1 else min(group, key=lambda at: (-mass[at], texts[at]))]: group
        for group in groups.values()
    }
    totals = {label: sum([mass[at] for at in group]) for label, group in members.items()}
    respelled = sorted({texts[at] for at in used}.difference(members))
    pooled = _rare(totals, most) if len(members) > most else []
    pool = [at for label in pooled for at in members.pop(label)]
    labels, ordered = (list(members), True) if column.declared == "ordered" else _in_order(tuple(members))
    values = (
        [numbers[members[label][0]] for label in labels] if len(numbers) == len(used) and not pool else None
    )
    if pool:
        name = "other"
        while name in groups or name in members:
            name += "_rare"
        labels, members[name], totals[name] = [*labels, name], pool, sum(mass[at] for at in pool)
    lookup = [GAP] * (len(texts) + 1)
    for state, label in enumerate(labels):
        for at in members[label]:
            lookup[at] = state
    sizes = [totals[label] for label in labels]
    return States(
        list(labels), sizes, np.array(lookup, np.int16), values, ordered and not pool, respelled, pooled
    )


def _numbers(column: Field, used: list[int]) -> dict[int, float]:
    """The words that are finite numbers. Among labels, one such as `1,2` or `5%` stays as it was written."""
    values = np.where(column.words.sort == Sort.PADDED, np.nan, column.words.numbers()).tolist()
    numbers = {at: values[at] for at in used if math.isfinite(values[at]) and abs(values[at]) < 2**53}
    if len(numbers) < len(used) or column.declared:
        texts = column.words.text
        return {at: value for at, value in numbers.items() if re.fullmatch(FIGURE, texts[at])}
    return numbers


def _without_case(texts: list[str]) -> list[str]:
    """Folded, but for labels that only case tells apart: genotypes such as AaBb, or just `A` and `a`."""
    folded = list(map(fold, texts))
    if len(set(folded)) == 1 and len(folded[0]) <= 2:
        return texts
    return [text if _GENOTYPE.fullmatch(key) else key for text, key in zip(texts, folded, strict=True)]


def _rare(totals: dict[str, float], most: int) -> list[str]:
    ranked = sorted(totals, key=lambda label: (-totals[label], label))
    least = max(_RARE_ROWS * min(1, *filter(None, totals.values())), _RARE_SHARE * sum(totals.values()))
    return sorted(ranked[sum(totals[label] >= least for label in ranked[: most - 1]) :])


@lru_cache(maxsize=1024)
def _in_order(labels: tuple[str, ...]) -> tuple[list[str], bool]:
    """Numbers and ranges by size, which makes them ordered; other labels by alphabet, with x2 before x10."""
    ranges = [match for label in labels if (match := _RANGE.fullmatch(label))]
    if len(ranges) == len(labels):
        ranges.sort(key=lambda match: (float(match["low"]), "< >".index(match["side"] or " "), match[0]))
        return [match[0] for match in ranges], True

    def natural(label: str) -> tuple[list[str], str]:
        return [
            part.zfill(20) if part.isdecimal() else part for part in re.split("([0-9]+)", fold(label))
        ], label

    return sorted(labels, key=natural), False
