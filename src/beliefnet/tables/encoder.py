"""Reading a table's cells as the states of a network that already exists."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Unpack

import numpy as np
import polars as pl

from beliefnet.errors import DataError
from beliefnet.model import Network, Node
from beliefnet.model.arrays import GAP, Codes
from beliefnet.tables import roles
from beliefnet.tables.binning import bin_codes
from beliefnet.tables.field import Field
from beliefnet.tables.kinds import blank
from beliefnet.tables.options import ReadOptions
from beliefnet.tables.reader import read
from beliefnet.tables.spelling import Sort, classify, fold, fold_name, listing, number_label
from beliefnet.tables.table import Table

_UNSEEN = -2
_UNSEEN_SCHEMA = {"row": pl.Int64, "column": pl.String, "value": pl.String}
_TRUTHS = {"true": "1", "false": "0"}


@dataclass(frozen=True, eq=False)
class Encoded:
    """A table as state numbers, with a row of `codes` for each node of the network.

    `unseen` lists the cells that name no state, which count as gaps. In `table`, each column that was
    matched to a node has that node's name.
    """

    codes: Codes
    missing_columns: tuple[str, ...]
    unseen: pl.DataFrame
    table: Table
    _labels: Sequence[Field]

    @property
    def frame(self) -> pl.DataFrame:
        return self.table.frame

    @cached_property
    def labels(self) -> pl.DataFrame:
        """The columns that are no nodes and may tell rows apart: dates, identifiers and text."""
        return pl.DataFrame([column.as_given() for column in self._labels])


def encode(net: Network, table: object, **options: Unpack[ReadOptions]) -> Encoded:
    """Match columns to nodes by name, and read raw values or state labels as they were read in learning."""
    whole = read(table, **options)
    fields = list(whole.fields)
    matched = _match(net, whole.names)
    observed = [node for node in net.nodes if not node.hidden]
    if not any(node.name in matched for node in observed):
        raise DataError(
            f"No column is named after a node. The table has {listing(whole.names)}, and the network "
            f"{listing(node.name for node in observed or net.nodes)}."
        )
    codes = np.empty((len(net), len(whole)), np.int16)
    unseen = [pl.DataFrame(schema=_UNSEEN_SCHEMA)]
    for node, row in zip(net.nodes, codes, strict=True):
        if node.hidden or node.name not in matched:
            row.fill(GAP)
            continue
        column = fields[matched[node.name]]
        if node.column and not set(node.column.missing) <= set(column.markers):
            column = blank(column, node.column.missing)
        fields[matched[node.name]] = column = (
            column if column.name == node.name else replace(column, name=node.name)
        )
        if (strangers := _fill(node, column, row)) is not None:
            unseen.append(strangers)
    used = set(matched.values())
    return Encoded(
        codes,
        tuple(node.name for node in observed if node.name not in matched),
        pl.concat(unseen).sort("row", maintain_order=True) if len(unseen) > 1 else unseen[0],
        Table(fields, whole.decisions),
        [
            column
            for position, column in enumerate(fields)
            if position not in used and _is_label(column, position)
        ],
    )


def _match(net: Network, names: Sequence[str]) -> dict[str, int]:
    """Each node's column: the one of its name, or else the only one that differs just in case or spacing."""
    matched = {name: position for position, name in enumerate(names) if name in net}
    loose: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        if name not in matched:
            loose.setdefault(fold_name(name), []).append(position)
    for name in net.names if loose else ():
        if name not in matched and len(loose.get(fold_name(name), ())) == 1:
            matched[name] = loose.pop(fold_name(name))[0]
    return matched


def _is_label(column: Field, position: int) -> bool:
    """Judged by name and type alone, so that every batch of a file has the same labels."""
    if column.series is None or column.kind != "number":
        return column.kind != "other"
    is_first_count = position == 0 and (column.whole or column.series.dtype.is_integer())
    return is_first_count or roles.has_id_name(column.name) or roles.has_date_name(column.name)


def _fill(node: Node, column: Field, codes: Codes) -> pl.DataFrame | None:
    """Write the column's state numbers into `codes`, and give the cells that name no state."""
    if column.kind == "other":
        raise DataError(f"The cells of column {column.name!r} are neither numbers nor text.")
    if node.cuts is not None and column.kind == "number":
        bin_codes(column.numbers(), node.cuts, codes)
        if column.codes is None:
            return None
        lookup = _lookup(node, column)
        np.copyto(codes, lookup.take(column.codes), where=column.codes >= 0)
    else:
        column = column if column.series is None else column.as_text()
        lookup = _lookup(node, column)
        if lookup[:-1].tolist() == list(range(len(lookup) - 1)):  # the words are the states, in order
            codes[:] = column.word_codes
            return None
        lookup.take(column.word_codes, out=codes, mode="wrap")
    if lookup.min() > _UNSEEN or not len(rows := np.flatnonzero(codes == _UNSEEN)):
        return None
    codes[rows] = GAP
    values = column.words.text[column.word_codes[rows]].tolist()
    return pl.DataFrame({"row": rows, "column": [node.name] * len(rows), "value": values}, _UNSEEN_SCHEMA)


def _lookup(node: Node, column: Field) -> Codes:
    """Each word's state, and then GAP for the empty cells."""
    exact = {label: state for state, label in enumerate(node.states)}
    texts = column.words.text.tolist()
    found = [exact.get(text, _UNSEEN) for text in texts]
    if _UNSEEN in found:
        loose = _spellings(node, exact)
        numbers = column.words.numbers().tolist()
        numeric = node.values is not None or column.kind == "number"
        gaps = (column.words.sort <= Sort.MARKER) if numeric else column.gaps()
        for at in [at for at, state in enumerate(found) if state == _UNSEEN]:
            if gaps[at]:
                found[at] = GAP
            elif math.isnan(numbers[at]):
                found[at] = loose.get(texts[at], loose.get(fold(texts[at]), _UNSEEN))
            elif node.cuts is not None:
                found[at] = node.index(numbers[at])
            else:
                found[at] = loose.get(fold(texts[at]), loose.get(number_label(numbers[at]), _UNSEEN))
        if node.cuts is None and any(found[at] == _UNSEEN for at in np.flatnonzero(~np.isnan(numbers))):
            # A label such as 5% or 1,000 is read as a number where its column has no other words.
            spelled = classify(pl.Series(node.states)).numbers().tolist()
            by_number = {
                number_label(number): state for state, number in enumerate(spelled) if number == number
            }
            found = [
                by_number.get(number_label(number), state) if state == _UNSEEN else state
                for state, number in zip(found, numbers, strict=True)
            ]
    return np.array([*found, GAP], np.int16)


def _spellings(node: Node, exact: dict[str, int]) -> dict[str, int]:
    """Other ways to write each state. The later ones here win."""
    spellings = {number_label(value): state for state, value in enumerate(node.values or ())}
    aliases = {
        alias: exact[label] for alias, label in (node.column.aliases if node.column else ()) if label in exact
    }
    for label, state in (*aliases.items(), *reversed(exact.items())):
        with suppress(ValueError):
            spellings[number_label(float(label))] = state
        spellings[fold(label)] = state
    truths = {word: spellings[digit] for word, digit in _TRUTHS.items() if digit in spellings}
    digits = {digit: spellings[word] for word, digit in _TRUTHS.items() if word in spellings}
    return truths | digits | spellings | aliases
