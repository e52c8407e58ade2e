"""A posterior with weighted sums, or with what the data says beside it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from beliefnet.analysis.options import require_data, require_whole
from beliefnet.analysis.sums import Sum, Sums, terms_of
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Evidence, Network

if TYPE_CHECKING:
    import polars as pl

    from beliefnet.analysis.data_check import DataCheck
    from beliefnet.tables import ReadOptions


class Answer(Posterior):
    """`sums` holds each named sum, and `data` what the rows say, if a table was given."""

    def __init__(
        self,
        net: Network,
        evidence: Evidence | None,
        nodes: Iterable[str] | None,
        data: object,
        sums: Sums | None,
        seed: int,
        **options: Unpack[ReadOptions],
    ) -> None:
        require_whole("seed", seed, 0)
        require_data("query", data, options)
        super().__init__(net, evidence, nodes)
        terms = {} if sums is None else terms_of(net, sums)
        self.sums = {name: Sum(self, its_terms, seed) for name, its_terms in terms.items()}
        self.data: DataCheck | None = None
        if data is not None:
            from beliefnet.analysis import data_check, records

            self.data = data_check.DataCheck(self, records.Records(net, data, **options))

    def to_frame(self) -> pl.DataFrame:
        """With data, also each state's share `in_data` and the `effective_rows` behind it."""
        import polars as pl

        frame = super().to_frame()
        if self.data is None:
            return frame
        cells: list[tuple[float | None, float]] = []
        for name in self.nodes:
            if seen := self.data[name]:
                cells += [(share, seen.effective_rows) for share in seen.probabilities.tolist()]
            else:
                cells += [(None, 0.0)] * len(self.network[name].states)
        return frame.hstack(pl.DataFrame(cells, {"in_data": float, "effective_rows": float}, orient="row"))
