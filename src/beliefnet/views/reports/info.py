"""A network's size, and what a query on it will cost."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beliefnet.inference.budget import in_units
from beliefnet.views import wording
from beliefnet.views.blocks import Block, Document, Facts, Verdict
from beliefnet.views.reports import network

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.size import Info

_FIELDS = ("nodes", "arcs", "states", "parameters", "cells", "largest_table", "terms", "memory", "budget")


def document(info: Info) -> Document:
    size = {"States": info.states, "Parameters": info.parameters}
    cost = {"Table cells": info.cells, "Largest table": info.largest_table, "Terms summed": info.terms}
    memory = {"Memory": in_units(info.memory), "Memory budget": in_units(info.budget)}
    blocks: list[Block] = [
        Facts(_figures(size), "Size"),
        Facts(_figures(cost) | memory, "Cost of a query on every node, before any findings"),
    ]
    if info.memory > info.budget:
        remedy = "Ask about a few nodes, enter more findings, or raise the memory budget."
        blocks.insert(0, Verdict("Too large to query whole", [remedy], "caution"))
    about = network.document(info.network)
    return Document(about.title, [*blocks, *about.blocks])


def record(info: Info) -> dict[str, Any]:
    return {field: getattr(info, field) for field in _FIELDS} | {"network": network.record(info.network)}


def frame(info: Info) -> pl.DataFrame:
    return network.frame(info.network)


def _figures(amounts: dict[str, Any]) -> dict[str, str]:
    return {label: wording.number(float(amount)) for label, amount in amounts.items()}
