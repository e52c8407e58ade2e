"""BIF, in the plain form that every reader accepts: bare names and one labelled row to a line."""

import re
from itertools import product

from beliefnet.formats import limits
from beliefnet.formats.writers.export import (
    Dialect,
    Export,
    annotation_fields,
    coordinates,
    identifier,
    rows,
    unaccented,
    without,
)
from beliefnet.model import Network

_RESERVED = ("network", "variable", "probability", "property", "type", "discrete", "default", "table")


def _name(text: str) -> str:
    # pgmpy takes the end of a name like `vegetable2` for the start of a table.
    return re.sub(r"(table|default)(?=[\deE])", r"\1_", identifier(text, "n", _RESERVED))


def _state(text: str) -> str:
    return text if re.fullmatch(r"\d{1,9}", text, re.A) else identifier(text, "s", _RESERVED)


def _title(text: str) -> str:
    return without(r'[;"\\{}]')(unaccented(text))


_DIALECT = Dialect("BIF", _name, _state, _title)


def write(net: Network) -> tuple[str, list[str]]:
    limits.check(sum(node.table[..., 0].size + 10 for node in net), limits.MAX_ITEMS, "statements")
    export = Export(net, _DIALECT)
    # pgmpy would also take these words, in the network's name, for the start of a block.
    export.name = re.sub("variable|probability", lambda word: word[0].capitalize(), export.name)
    lines = [f'network "{export.name}" {{', "}"]
    for _, written in export:
        lines += [
            f"variable {written.name} {{",
            f"  type discrete [ {len(written.states)} ] {{ {', '.join(written.states)} }};",
        ]
        properties = {
            "label": written.title,
            "position": written.position and f"({coordinates(written.position, ', ')})",
            **annotation_fields(written),
        }
        lines += [f'  property {key} = "{value}";' for key, value in properties.items() if value]
        lines.append("}")
    for node, written in export:
        if node.parents:
            cases = product(*(export.variables[parent].states for parent in node.parents))
            lines.append(f"probability ( {written.name} | {', '.join(export.parents(node))} ) {{")
            lines += [
                f"  ({', '.join(case)}) {row};" for case, row in zip(cases, rows(node, ", "), strict=True)
            ]
        else:
            lines += [f"probability ( {written.name} ) {{", f"  table {rows(node, ', ')[0]};"]
        lines.append("}")
    return "\n".join(lines) + "\n", export.notes()
