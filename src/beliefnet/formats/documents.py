"""What beliefnet's JSON files share: a format and version, and no field that goes unread."""

import json
from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np

from beliefnet.errors import FormatError, suggest
from beliefnet.formats import limits
from beliefnet.formats.source import at, excerpt

VERSION = 1


def parse(text: str) -> Any:
    limits.check(text.count("{") + text.count('"') // 2, limits.MAX_ITEMS, "objects and strings")
    limits.check(text.count("["), limits.MAX_CELLS // 2, "JSON lists")
    limits.check(text.count(","), limits.MAX_CELLS + 2 * limits.MAX_ITEMS, "JSON values")
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise at(error.lineno, f"This is not valid JSON: {error.msg} (column {error.colno}).") from None
    except RecursionError:
        raise limits.too_deep() from None
    except ValueError:
        raise FormatError("It holds a number with too many digits.") from None


def dump(value: object, indent: int | None = None) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent, default=_plain)
    except (TypeError, ValueError) as error:
        raise FormatError(f"Cannot write this as JSON: {error}.") from None


def header(kind: str) -> dict[str, Any]:
    return {"format": f"beliefnet-{kind}", "version": VERSION}


def opened(document: Any, kind: str, required: Collection[str], optional: Collection[str] = ()) -> Any:
    """The document, once it is known to be of this kind and of a version that can be read."""
    found = document.get("format") if isinstance(document, dict) else None
    if found != (wanted := header(kind)["format"]):
        raise FormatError(
            f'Its "format" should be {wanted!r}, but is {excerpt(found) if found else "absent"}.'
        )
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise FormatError(f'Its "version" should be a whole number from 1, not {excerpt(version)}.')
    if version > VERSION:
        raise FormatError(
            f"It is in version {version} of the format, from a newer beliefnet; this one reads up to "
            f"version {VERSION}. Upgrade beliefnet."
        )
    return with_fields(document, "The file", [*header(kind), *required], optional)


def with_fields(value: Any, what: str, required: Collection[str], optional: Collection[str] = ()) -> Any:
    """The value, once it is known to be an object with the required fields and no unknown one."""
    if not isinstance(value, dict):
        raise FormatError(f"{what} should be a JSON object, not {excerpt(value)}.")
    for field in value:
        if field not in required and field not in optional:
            choices = suggest(field, [*required, *optional])
            raise FormatError(f"{what} has the unknown field {excerpt(field)}. {choices}")
    for field in required:
        if field not in value:
            raise FormatError(f"{what} lacks the field {field!r}.")
    return value


def check_nesting(value: object) -> None:
    level = [value]
    for _ in range(limits.MAX_NESTING + 1):
        holders = (item for item in level if isinstance(item, dict | list))
        level = [inner for item in holders for inner in (item.values() if isinstance(item, dict) else item)]
        if not level:
            return
    raise limits.too_deep()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise FormatError(f"{excerpt(repeated)} is given twice in one JSON object.")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"{excerpt(value)} is not a JSON value")
