"""GeNIe's XDSL. Submodels only group the drawing, so their nodes are read like any others."""

from functools import partial

import numpy as np

from beliefnet.errors import FormatError
from beliefnet.formats import markup
from beliefnet.formats.assembly import Definition, assemble, unsupported
from beliefnet.formats.family import Family, Variable
from beliefnet.formats.numerals import Run
from beliefnet.formats.properties import point
from beliefnet.formats.source import at
from beliefnet.model import Network
from beliefnet.model.arrays import Floats

_KINDS = {
    "decision": "a decision node",
    "utility": "a utility node",
    "mau": "a utility node",
    "equation": "a continuous node with an equation",
    "noisyadder": "a noisy-adder node, which GeNIe can change to a general chance node",
}


def read(data: bytes) -> Network:
    root = markup.parse(data)
    if root.tag != "smile":
        raise FormatError(f"XDSL starts with <smile>, but this starts with <{root.tag}>.")
    drawn = {node.get("id"): node for part in root.iterchildren("extensions") for node in part.iter("node")}
    elements = [node for part in root.iterchildren("nodes") for node in part if isinstance(node.tag, str)]
    for element in (*(node for node in elements if node.get("dynamic")), *root.iterfind("dynamic/*")):
        raise unsupported(markup.line(element), f"Node {element.get('id')!r} is part of a dynamic model")
    variables, definitions = [], []
    for element in elements:
        parts = markup.Parts(element)
        variables.append(variable := _variable(element, parts, drawn.get(element.get("id"))))
        table = partial(_table, element.tag, parts)
        definitions.append(Definition(variable.name, parts.text("parents").split(), parts.line, table))
    genie = root.find("extensions/genie")
    by_agrum = genie is not None and genie.get("app", "").startswith("aGrUM")
    for definition in definitions:
        if by_agrum and len(definition.parents) > 1:
            raise at(
                definition.line,
                f"The table of node {definition.child!r} is ambiguous: aGrUM wrote this file, and has been "
                "seen to order parents the opposite way to GeNIe. Save it from pyAgrum as BIF or BIFXML.",
            )
    return assemble(variables, definitions, (None if genie is None else genie.get("name")) or root.get("id"))


def _variable(element: markup.Element, parts: markup.Parts, drawing: markup.Element | None) -> Variable:
    name = element.get("id", "")
    if element.tag not in ("cpt", "deterministic", "noisymax"):
        kind = _KINDS.get(element.tag, f"of the kind <{element.tag}>")
        raise unsupported(parts.line, f"Node {name!r} is {kind}")
    states = [state.get("id") or str(position) for position, state in enumerate(parts.all("state"))]
    variable = Variable(name, states, parts.line)
    for note in parts.all("property"):
        if note.get("id") == "beliefnet":
            variable.annotation = markup.content(note).strip()
    if drawing is not None:
        look = markup.Parts(drawing, "name", "position")
        variable.title = look.text("name")
        variable.position = point(look.text("position"), corners=2)
    return variable


def _table(kind: str, parts: markup.Parts, family: Family) -> Floats:
    if kind == "cpt":
        return family.listed(parts.run("probabilities"))
    if kind == "noisymax":
        return _noisy_max(family, parts.run("strengths"), parts.run("parameters"))
    results = parts.run("resultingstates")
    return family.certain(
        [family.child.index(state, results.line) for state in results.text.split()], results.line
    )


def _noisy_max(family: Family, strengths: Run, parameters: Run) -> Floats:
    """Each parent and the leak draw a state on their own, and the node takes the earliest of these."""
    name, numbers = family.child.name, parameters.numbers()
    family.check_count(len(numbers), (sum(family.cards) + 1) * family.width, parameters.line)
    effects = family.checked(
        numbers.reshape(-1, family.width),
        lambda row: parameters.line_of(row * family.width),
        lambda row: f"noisy-max row {row + 1} of node {name!r}",
    )
    this_or_later = np.cumsum(effects[:, ::-1], axis=1)[:, ::-1]
    listed = strengths.numbers().tolist() or [state for card in family.cards for state in range(card)]
    joint, start = this_or_later[-1], 0
    for card in family.cards:
        states = listed[start : start + card]
        if sorted(states) != list(range(card)) or len(listed) != sum(family.cards):
            raise at(strengths.line, f"The strengths of node {name!r} must list each parent's states once.")
        joint = joint[..., None, :] * this_or_later[start + np.argsort(states)]
        start += card
    table: Floats = np.abs(np.diff(joint.reshape(family.rows, family.width), axis=1, append=0))
    return table
