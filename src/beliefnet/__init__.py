"""Learn Bayesian networks, enter any evidence, and see in bits whether the findings agree."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Names load on first use, so that importing the package costs neither numba nor polars.
_HOMES = {
    "errors": "BeliefnetError DataError EvidenceError FormatError ImpossibleEvidence ModelError TooComplex",
    "model": "Likelihood Mean Network Node Not OneOf Probabilities",
    "formats": "load load_scenarios save save_scenarios",
    "tables.prices": "returns",
    "inference.posterior": "Posterior",
    "inference.assignments": "most_probable sample",
    "inference.intervention": "intervene",
    "inference.budget": "set_memory_budget",
    "inference.size": "info",
    "learning": "fit learn",
    "analysis.query": "query",
    "analysis.explain": "explain",
    "analysis.forces": "forces",
    "analysis.drivers": "drivers",
    "analysis.score": "score",
    "analysis.evaluate": "evaluate",
    "analysis.predict": "predict",
    "analysis.audit": "audit",
    "explorer": "explore",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'beliefnet' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"beliefnet.{_HOME_OF[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
