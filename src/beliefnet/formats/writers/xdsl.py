"""GeNIe's XDSL, which wants parents before their children and a place on the page for every node."""

from collections import Counter
from html import escape

from beliefnet.formats.writers.export import Dialect, Export, identifier, rows, without
from beliefnet.model import Network

_DIALECT = Dialect(
    "XDSL",
    lambda text: identifier(text, "n"),
    lambda text: identifier(text, "s"),
    without(),
    titles_name_nodes=True,
)
_HALF_WIDTH, _HALF_HEIGHT = 45, 20


def write(net: Network) -> tuple[str, list[str]]:
    reordered = any(net.index(parent) > net.index(child) for parent, child in net.arcs)
    positions = _positions(net)
    export = Export(net, _DIALECT, positions, reordered)
    nodes, drawings = [], []
    for place in net.order if reordered else range(len(net)):
        node = net.nodes[place]
        written, (x, y) = export.variables[node.name], positions[place]
        nodes += [
            f'    <cpt id="{written.name}">',
            *(f'      <state id="{state}" />' for state in written.states),
        ]
        if node.parents:
            nodes.append(f"      <parents>{' '.join(export.parents(node))}</parents>")
        nodes.append(f"      <probabilities>{' '.join(rows(node, ' '))}</probabilities>")
        if written.annotation:
            nodes.append(f'      <property id="beliefnet">{written.annotation}</property>')
        nodes.append("    </cpt>")
        box = f"{x - _HALF_WIDTH} {y - _HALF_HEIGHT} {x + _HALF_WIDTH} {y + _HALF_HEIGHT}"
        drawings += [
            f'      <node id="{written.name}">',
            f"        <name>{escape(written.title or written.name, quote=False)}</name>",
            '        <interior color="e5f6f7" />',
            '        <outline color="000080" />',
            '        <font color="000000" name="Arial" size="8" />',
            f"        <position>{box}</position>",
            "      </node>",
        ]
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<smile version="1.0" id="{identifier(export.name, "n")}" numsamples="10000">',
        *("  <nodes>", *nodes, "  </nodes>", "  <extensions>"),
        f'    <genie version="1.0" app="beliefnet" name="{escape(export.name)}">',
        *(*drawings, "    </genie>", "  </extensions>", "</smile>", ""),
    ]
    return "\n".join(lines), export.notes()


def _positions(net: Network) -> list[list[int]]:
    """Whole coordinates. A node that has none goes in a row below its parents."""
    depths: dict[str, int] = {}
    for place in net.order:
        node = net.nodes[place]
        depths[node.name] = 1 + max((depths[parent] for parent in node.parents), default=0)
    filled: Counter[int] = Counter()
    positions = []
    for node in net:
        filled[depth := depths[node.name]] += 1
        spare = (3 * _HALF_WIDTH * filled[depth], 4 * _HALF_HEIGHT * depth)
        positions.append([round(number) for number in node.position or spare])
    return positions
