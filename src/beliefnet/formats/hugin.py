"""Hugin's NET language, which GeNIe, SamIam, UnBBayes and others also write."""

import re
from collections.abc import Sequence

from beliefnet.formats import blocks
from beliefnet.formats.assembly import Definition, assemble, unsupported
from beliefnet.formats.family import Variable
from beliefnet.formats.levels import apply_edges, apply_values
from beliefnet.formats.properties import point
from beliefnet.formats.scanner import Scanner
from beliefnet.formats.source import at, excerpt
from beliefnet.model import Network

_KINDS = {
    "decision": "a decision node",
    "utility": "a utility node",
    "continuous": "continuous",
    "function": "an equation (a function node)",
    "temporal": "part of a dynamic model",
    "instance": "part of an object-oriented model",
}
_FAMILY = re.compile(r"\(\s*+([^\s|()]++)\s*+(?:\|([^|()]*+))?\)")


def read(data: bytes) -> Network:
    name, variables, potentials = None, [], []
    for block in blocks.parse(Scanner(data, r"%[^\n]*+", ("%",))).blocks:
        if block.kind == "net":
            name = block.text("name") or block.text("label")
        elif block.kind == "potential":
            potentials.append(block)
        elif block.kind == "class":
            raise unsupported(block.line, f"{excerpt(block.head)} is a class of an object-oriented model")
        else:
            variables.append(_variable(block))
    flipped = upside_down([variable.position for variable in variables])
    for variable, position in zip(variables, flipped, strict=True):
        variable.position = position
    return assemble(variables, [found for block in potentials if (found := _definition(block))], name)


def upside_down(positions: Sequence[Sequence[float] | None]) -> list[list[float] | None]:
    """Hugin's y runs up the page, and everyone else's down. Doing this twice changes nothing."""
    heights = [position[1] for position in positions if position]
    span = min(heights, default=0) + max(heights, default=0)
    return [[position[0], span - position[1]] if position else None for position in positions]


def _variable(block: blocks.Block) -> Variable:
    *kinds, name = block.kind, *block.head.partition(":")[0].split()
    for kind in kinds:
        if kind in _KINDS:
            raise unsupported(block.line, f"Node {name!r} is {_KINDS[kind]}")
    if kinds not in (["node"], ["discrete", "node"]):
        found = excerpt(f"{block.kind} {block.head}".strip())
        raise at(block.line, f"Expected 'net', 'node NAME' or 'potential', but found {found}.")
    variable = Variable(
        name, block.items("states"), block.line, block.text("label"), point(block.text("position"))
    )
    variable.annotation = "".join(block.text(key) for key in block.fields if key.startswith("beliefnet"))
    subtype, levels = block.text("subtype"), block.run("state_values")
    if levels and levels.words() and subtype in ("number", "interval"):
        (apply_values if subtype == "number" else apply_edges)(variable, levels)
    elif not all(variable.states):
        unnamed = ("false", "true") if subtype == "boolean" else range(len(variable.states))
        variable.states = [
            given or str(usual) for given, usual in zip(variable.states, unnamed, strict=False)
        ]
    return variable


def _definition(block: blocks.Block) -> Definition | None:
    if not (family := _FAMILY.fullmatch(block.head)):
        raise at(block.line, f"Expected (node | parents), but found {excerpt(block.head)}.")
    if numbers := block.run("data"):  # beside an equation, this is the table that Hugin made from it
        return Definition(
            family[1], (family[2] or "").split(), block.line, lambda found: found.listed(numbers)
        )
    if "model_data" in block.fields:
        raise unsupported(block.line, f"Node {family[1]!r} has an equation and no table")
    return None
