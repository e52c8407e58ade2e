"""A network's size, and what a query on it will cost."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Facts, Verdict

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.size import Info

_FIELDS = ("nodes", "arcs", "states", "parameters", "cells", "largest_table", "terms", "memory", "budget")


def document(info: Info) -> Document:
    size = {"Nodes": info.nodes, "Arcs": info.arcs, "States": info.states, "Parameters": info.parameters}
    cost = {"Table cells": info.cells, "Largest table": info.largest_table, "Terms summed": info.terms}
    memory = {"Memory": wording.size(info.memory), "Memory budget": wording.size(info.budget)}
    blocks: list[Block] = [
        Facts(_figures(size), "Size"),
        Facts(_figures(cost) | memory, "Cost of a query on every node, before any findings"),
    ]
    if info.memory > info.budget:
        remedy = "Ask about a few nodes, enter more findings, or raise the memory budget."
        blocks.insert(0, Verdict("Too large to query whole", [remedy], "caution"))
    return Document("Size and cost", blocks)


def record(info: Info) -> dict[str, Any]:
    return {field: getattr(info, field) for field in _FIELDS}


def frame(info: Info) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame({"measure": _FIELDS, "value": list(map(float, record(info).values()))})


def _figures(amounts: dict[str, Any]) -> dict[str, str]:
    return {label: wording.number(float(amount)) for label, amount in amounts.items()}
