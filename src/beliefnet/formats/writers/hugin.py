"""Hugin's NET language."""

import re

from beliefnet.formats.hugin import upside_down
from beliefnet.formats.writers.export import (
    Dialect,
    Export,
    annotation_fields,
    coordinates,
    identifier,
    rows,
    without,
)
from beliefnet.model import Network, Node

_RESERVED = (
    *("net", "node", "potential", "data", "experience", "fading", "class", "instance", "temporal"),
    *("discrete", "continuous", "decision", "utility", "function", "model_nodes", "model_data"),
)


def _state(text: str) -> str:
    # Hugin allows any text. pyAgrum drops what is not ASCII, and pgmpy splits at spaces, commas and brackets.
    if not text.isascii():
        return identifier(text, "s")
    return re.sub(r'(?:[^!-~]|["\\(),%;{}]|//|/\*)+', "_", text) or "_"


def _title(text: str) -> str:
    # pgmpy looks for comments and declarations even inside quotes.
    return re.sub(r"node (?= *[\w-])", "node_", without(r'["\\{}=%;]|/(?=[/*])')(text))


_DIALECT = Dialect("NET", lambda text: identifier(text, "n", _RESERVED), _state, _title)


def write(net: Network) -> tuple[str, list[str]]:
    positions = [node.position and [round(number) for number in node.position] for node in net]
    export = Export(net, _DIALECT, positions)
    lines = ["net", "{", f"  name = {_quoted(export.name)};", "}"]
    for (_, written), position in zip(export, upside_down(positions), strict=True):
        fields = {
            "states": f"( {' '.join(map(_quoted, written.states))} )",
            "label": written.title and _quoted(written.title),
            "position": position and f"({coordinates(position, ' ')})",
            **{key: _quoted(piece) for key, piece in annotation_fields(written).items()},
        }
        lines += [
            f"node {written.name}",
            "{",
            *(f"  {key} = {text};" for key, text in fields.items() if text),
            "}",
        ]
    for node, written in export:
        family = " ".join([written.name, "|", *export.parents(node)]).removesuffix(" |")
        family = re.sub(r"node (?=\w)", "node\n  ", family)  # or pgmpy sees a declaration
        lines += [f"potential ( {family} )", "{", f"  data = {_nested(node)};", "}"]
    return "\n".join(lines) + "\n", export.notes()


def _quoted(text: str) -> str:
    return f'"{text}"'


def _nested(node: Node) -> str:
    groups = [f"({row})" for row in rows(node, " ")]
    for card in reversed(node.table.shape[:-1]):
        groups = ["(" + "\n    ".join(groups[k : k + card]) + ")" for k in range(0, len(groups), card)]
    return groups[0]
