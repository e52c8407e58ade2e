"""The free-text properties of BIF and XMLBIF, such as `position = (73, 165)`."""

import re

from beliefnet.formats.family import Variable
from beliefnet.formats.numerals import Run

_PROPERTY = re.compile(
    r'"?\s*+(position|label|title|description|beliefnet(?:_\d+)?)\b\s*+=?(.*)', re.I | re.S
)


def point(text: str, corners: int = 1) -> list[float] | None:
    """The middle of one or more corners. A drawing that makes no sense is no reason to refuse a network."""
    try:
        numbers = [float(word) / corners for word in Run(text[:200], 0).words()]
    except ValueError:
        return None
    usable = len(numbers) == 2 * corners and all(abs(number) < 1e300 for number in numbers)
    return [sum(numbers[::2]), sum(numbers[1::2])] if usable else None


def apply_property(variable: Variable, text: str) -> None:
    if match := _PROPERTY.match(text.strip()):
        key, value = match[1].lower(), match[2].strip().strip('"').strip()
        if key == "position":
            variable.position = point(value)
        elif key.startswith("beliefnet"):
            variable.annotation = (variable.annotation or "") + value
        else:
            variable.title = value
