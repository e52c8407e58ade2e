"""The sentences that say what became of the columns."""

from collections.abc import Iterable

from beliefnet.tables.spelling import counted, listing

Note = tuple[str, str]  # a key of the sentences below, and its `detail`

_DETAILS_SHOWN = 3
_SENTENCES = {
    "ignored": "Left out {names}, as asked.",
    "date": "Dates and times label the rows and are not nodes: {names}; keep= makes one a node.",
    "identifier": "Identifiers and free text are not nodes: {names}; keep= makes one a node.",
    "nested": "Left out {names}, whose cells are neither numbers nor text.",
    "empty": "Left out {names}, in which every cell is missing.",
    "binned": "Cut {count} into {detail}: {names}; bins=, binning=, cuts= and discrete= change that.",
    "given": "Cut {names} where asked.",
    "spike": "The common value {detail} has a bin of its own in {names}.",
    "infinite": "Infinities go into the end bins of {names}, and do not count in their means.",
    "scale": "Each number is a state in {count}: {names}; bins= groups them.",
    "constant": "Only one value occurs in {names}.",
    "respelled": "In {names}, merged {detail} with a more usual spelling; keep_case= keeps them apart.",
    "pooled": "In {names}, pooled {detail}; max_states= sets how many states there may be.",
    "prices": (
        "These look like price levels, which drift together by chance: {names}. "
        "Learn from their `returns` instead."
    ),
    "stray": (
        "The value {detail} repeats far outside the rest of {names}. "
        "If it means unknown, pass missing={detail}."
    ),
}


def summarise(notes: Iterable[tuple[str, list[Note]]]) -> list[str]:
    """One sentence for all the columns that share a note."""
    grouped: dict[str, dict[str, list[str]]] = {what: {} for what in _SENTENCES}
    for name, own in notes:
        for what, detail in own:
            grouped[what].setdefault(detail, []).append(name)
    sentences = []
    for what, by_detail in grouped.items():
        found = list(by_detail.items())
        for detail, names in found[:_DETAILS_SHOWN]:
            count = counted(len(names), "column")
            sentences.append(_SENTENCES[what].format(names=listing(names), count=count, detail=detail))
        if rest := [name for _, names in found[_DETAILS_SHOWN:] for name in names]:
            sentences[-1] += f" The like holds for {listing(rest)}."
    return sentences
