"""A network together with its size and cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from beliefnet.model import Network
from beliefnet.views.blocks import Document
from beliefnet.views.reports import info, network

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.inference.size import Info


@dataclass(frozen=True)
class Overview:
    net: Network
    size: Info


def document(overview: Overview) -> Document:
    about = network.document(overview.net)
    return Document(about.title, [*info.document(overview.size).blocks, *about.blocks])


def record(overview: Overview) -> dict[str, Any]:
    return info.record(overview.size) | {"network": network.record(overview.net)}


def frame(overview: Overview) -> pl.DataFrame:
    return network.frame(overview.net)
