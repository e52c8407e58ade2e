"""What a format has no room for travels in a property of the node, which other programs ignore.

The property also records what was written in its place. Whatever has since been edited elsewhere stays
as edited.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import fields
from typing import Any

from beliefnet.errors import FormatError
from beliefnet.formats import documents
from beliefnet.formats.family import Variable
from beliefnet.formats.native import fields_from_json, fields_to_json
from beliefnet.model import Node

_STAND_INS = ("name", "title", "position")
EXTRAS = tuple(
    field.name for field in fields(Node) if field.name not in (*_STAND_INS, "states", "table", "parents")
)


def annotation(node: Node, written: Variable) -> str | None:
    """The property that turns what is written back into the node, if they differ."""
    seen = _seen(written)
    differing = [key for key in _STAND_INS if seen[key] != _listed(getattr(node, key))]
    entry = fields_to_json(node, (*differing, *EXTRAS))
    if seen["states"] != list(node.states):
        entry["states"] = node.states
    if entry.keys() - _STAND_INS:
        differing.append("states")
    if written.place is not None:
        entry["place"] = written.place
    if not (entry or differing):
        return None
    text = documents.dump(entry | {"written": {key: seen[key] for key in differing}})
    return urlsafe_b64encode(text.encode(errors="backslashreplace")).decode().rstrip("=")


def restored(variable: Variable) -> dict[str, Any]:
    """Arguments for Node, and its `place` in the network, from the variable's property."""
    try:
        text = urlsafe_b64decode(f"{variable.annotation}==").decode()
    except ValueError:
        raise FormatError("Remove it to read the file without it.") from None
    known = (*_STAND_INS, "states", *EXTRAS, "place")
    entry = fields_from_json(documents.with_fields(documents.parse(text), "It", ["written"], known), "it")
    written, seen = documents.with_fields(entry["written"], "It", (), known), _seen(variable)
    kept = {key: entry.get(key) for key in _STAND_INS if key in written and written[key] == seen[key]}
    if written.get("states") == seen["states"]:
        kept |= {key: entry[key] for key in ("states", *EXTRAS) if key in entry}
    return kept | ({"place": entry["place"]} if isinstance(entry.get("place"), int) else {})


def _seen(variable: Variable) -> dict[str, Any]:
    seen = {key: _listed(getattr(variable, key)) for key in ("name", "states", "position")}
    return seen | {"title": variable.own_title}


def _listed(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
