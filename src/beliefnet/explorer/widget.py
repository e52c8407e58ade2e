"""Carries messages between a notebook's output and the core."""

from collections.abc import Callable
from types import MappingProxyType
from typing import Any

import traitlets
from anywidget import AnyWidget

from beliefnet.explorer.assets import assets
from beliefnet.explorer.core import Core, evidence_from, scenarios_from
from beliefnet.inference.posterior import Posterior
from beliefnet.model import Evidence, Finding


class ExplorerWidget(AnyWidget):
    """The explorer in a notebook. Clicks change `evidence`, and setting `evidence` changes the monitors."""

    _esm = assets()["widget.js"]
    _sources = traitlets.Dict(assets()).tag(sync=True)
    _evidence: traitlets.List[Any] = traitlets.List().tag(sync=True)
    _kept = traitlets.Dict().tag(sync=True)  # the rest of the page's work
    _height = traitlets.Int().tag(sync=True)

    def __init__(self, core: Core, height: int) -> None:
        super().__init__(_evidence=core.evidence, _kept={"scenarios": core.scenarios}, _height=height)
        self._core = core
        self.on_msg(self._answer)

    @property
    def evidence(self) -> Evidence:
        """The findings on show, in order. To change them, assign a new mapping."""
        return MappingProxyType(evidence_from(self._evidence))

    @evidence.setter
    def evidence(self, evidence: Evidence | None) -> None:
        self._evidence = self._core.checked(evidence)

    @property
    def posterior(self) -> Posterior:
        """The answer to the findings on show."""
        return Posterior(self._core.net, self.evidence)

    @property
    def scenarios(self) -> dict[str, dict[str, Finding]]:
        """The scenarios that have been named, as `save_scenarios` takes them."""
        return scenarios_from(self._kept["scenarios"])

    def on_evidence(self, callback: Callable[[Evidence], object]) -> None:
        """Call `callback(evidence)` whenever the findings change."""
        self.observe(lambda _: callback(self.evidence), "_evidence")

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        reply = {"error": "The kernel failed to answer. Its log has the details."}
        try:
            reply = self._core.reply(request["message"])
        finally:  # the page waits for a reply before it does anything else
            self.send({"id": request["id"], "reply": reply})

    def __repr__(self) -> str:
        return f"<Explorer of {self._core.net!r}>"
