"""What each kind of result shows.

A result of class `SomeResult` is reported by the module `some_result` here, which is imported on first use:

    document(result) -> Document       what people read: the terminal, a page, a figure
    record(result) -> dict             what JSON holds; values may be frames, arrays and findings
    frame(result) -> polars.DataFrame  what CSV and Parquet hold

Modules import polars inside the functions that need it, so that a plain query never pays for it.
"""

import re
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from beliefnet.errors import BeliefnetError


def report_for(result: object) -> ModuleType:
    """The module that reports this result, by the name of its class or of its nearest base."""
    for kind in type(result).__mro__:
        name = f"{__name__}.{re.sub(r'(?<=[a-z])(?=[A-Z])', '_', kind.__name__).lower()}"
        if find_spec(name):
            return import_module(name)
    raise BeliefnetError(f"There is no report for a {type(result).__name__}.")
