"""How much memory an answer may take."""

import re

from beliefnet.errors import BeliefnetError, TooComplex

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
_budget = 4 * _UNITS["g"]


def memory_budget() -> int:
    return _budget


def set_memory_budget(amount: float | str) -> int:
    """Let each answer use this many bytes, or an amount such as "8GB". Returns the budget it replaces."""
    global _budget
    match = re.fullmatch(r"(\d+\.?\d*(?:e\+?\d\d?)?) ?([kmgt]?)b?", str(amount).strip().lower())
    if not match or not float(match[1]):
        raise BeliefnetError(
            f"A memory budget is a number of bytes or an amount such as 8GB, not {amount!r}."
        )
    previous, _budget = _budget, int(float(match[1]) * _UNITS[match[2]])
    return previous


def in_units(size: float) -> str:
    """A number of bytes as people write it."""
    prefix = next((prefix for prefix in "tgmk" if size >= _UNITS[prefix]), "")
    return f"{float(f'{size / _UNITS[prefix]:.3g}'):g} {prefix.upper()}B"


def too_complex(memory: float, largest_table: float, at_least: bool = False) -> TooComplex:
    return TooComplex(
        f"An exact answer needs {'more than' if at_least else 'about'} {in_units(memory)}, with "
        f"{largest_table:.2g} cells in one table, and the memory budget is {in_units(_budget)}. "
        "Ask about fewer nodes (nodes=, --nodes), observe nodes that link many others, or raise the budget "
        "(set_memory_budget, --memory)."
    )
