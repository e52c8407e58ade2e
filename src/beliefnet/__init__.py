"""Learn Bayesian networks, enter any evidence, and see in bits whether the findings agree."""

import re as _re
from importlib import import_module as _import_module
from pathlib import Path as _Path

__version__ = "0.1.0"

# The stub beside this file lists the public names, for editors and for us. Each loads on first use, so that
# importing the package costs neither numba nor polars.
_STUB = _Path(__file__).with_suffix(".pyi").read_text()
_HOMES = {name: home for home, name in _re.findall(r"^from (\S+) import (\w+)", _STUB, _re.MULTILINE)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'beliefnet' has no attribute {name!r}")
    globals()[name] = getattr(_import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
