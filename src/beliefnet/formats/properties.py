"""The free-text properties of BIF and XMLBIF, such as `position = (73, 165)`."""

import re

import numpy as np

from beliefnet.formats.family import Variable
from beliefnet.formats.numerals import floats

_PROPERTY = re.compile(r'"?\s*+(position|label|title|description|beliefnet)\b\s*+=?(.*)', re.I | re.S)


def point(text: str) -> list[float] | None:
    """Two coordinates. A drawing that makes no sense is no reason to refuse a network."""
    numbers = floats(text)
    return (
        numbers.tolist() if numbers is not None and len(numbers) == 2 and np.isfinite(numbers).all() else None
    )


def apply_property(variable: Variable, text: str) -> None:
    if match := _PROPERTY.match(text.strip()):
        key, value = match[1].lower(), match[2].strip().strip('"').strip()
        if key == "position":
            variable.position = point(value)
        elif key == "beliefnet":
            variable.annotation = value
        else:
            variable.title = value
