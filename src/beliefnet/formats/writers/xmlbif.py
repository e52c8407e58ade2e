"""XMLBIF 0.3, which can hold almost any label."""

from html import escape

from beliefnet.formats.writers.export import Dialect, Export, coordinates, rows, without
from beliefnet.model import Network

_DIALECT = Dialect(
    "XMLBIF", without(), without(), without('[="]'), fold_case=False
)  # pgmpy splits a property at =


def write(net: Network) -> tuple[str, list[str]]:
    export = Export(net, _DIALECT)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<BIF VERSION="0.3">',
        "<NETWORK>",
        *_tags("NAME", export.name),
    ]
    for _, written in export:
        properties = {
            "description": written.title,
            "position": written.position and f"({coordinates(written.position, ', ')})",
            "beliefnet": written.annotation,
        }
        lines += [
            '<VARIABLE TYPE="nature">',
            *_tags("NAME", written.name),
            *_tags("OUTCOME", *written.states),
            *_tags("PROPERTY", *(f"{key} = {value}" for key, value in properties.items() if value)),
            "</VARIABLE>",
        ]
    for node, written in export:
        lines += [
            "<DEFINITION>",
            *_tags("FOR", written.name),
            *_tags("GIVEN", *export.parents(node)),
            *_tags("TABLE", "\n    ".join(rows(node, " "))),
            "</DEFINITION>",
        ]
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""]), export.notes()


def _tags(tag: str, *texts: str) -> list[str]:
    return [f"  <{tag}>{escape(text, quote=False)}</{tag}>" for text in texts]
