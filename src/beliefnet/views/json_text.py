"""Results as JSON that any parser reads."""

import json
import math
from collections.abc import Mapping
from typing import Any

from beliefnet.model import Likelihood, Mean, Not, OneOf, Probabilities


def dumps(record: object) -> str:
    return json.dumps(plain(record), indent=1, ensure_ascii=False, allow_nan=False)


def plain(value: Any) -> Any:
    """`value` in JSON's types. A frame is a list of rows, NaN is null, and infinities are text."""
    if isinstance(value, float):
        if math.isfinite(value):
            return value
        return None if math.isnan(value) else json.dumps(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, OneOf | Not | Likelihood | Probabilities | Mean):
        from beliefnet.formats.scenarios import finding_to_json

        return plain(finding_to_json(value))
    for method in ("to_dicts", "tolist", "to_list", "isoformat"):
        if hasattr(value, method):
            return plain(getattr(value, method)())
    return str(value)
