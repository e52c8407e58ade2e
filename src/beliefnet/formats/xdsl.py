"""GeNIe's XDSL. Submodels only group the drawing, so their nodes are read like any others."""

from functools import partial

import numpy as np

from beliefnet.errors import FormatError
from beliefnet.formats import markup
from beliefnet.formats.assembly import Definition, assemble, unsupported
from beliefnet.formats.family import Family, Variable
from beliefnet.formats.numerals import Run, floats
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
    variables = [_variable(element, drawn.get(element.get("id"))) for element in elements]
    definitions = [
        Definition(
            variable.name, markup.text(element, "parents").split(), variable.line, partial(_table, element)
        )
        for variable, element in zip(variables, elements, strict=True)
    ]
    genie = root.find("extensions/genie")
    return assemble(variables, definitions, (None if genie is None else genie.get("name")) or root.get("id"))


def _variable(element: markup.Element, drawing: markup.Element | None) -> Variable:
    name, line = element.get("id", ""), markup.line(element)
    if element.tag not in ("cpt", "deterministic", "noisymax"):
        raise unsupported(line, f"Node {name!r} is {_KINDS.get(element.tag, f'of the kind <{element.tag}>')}")
    states = [
        state.get("id") or str(position) for position, state in enumerate(element.iterchildren("state"))
    ]
    variable = Variable(name, states, line)
    for note in element.iterchildren("property"):
        if note.get("id") == "beliefnet":
            variable.annotation = markup.content(note).strip()
    if drawing is not None:
        variable.title = markup.text(drawing, "name")
        box = floats(markup.text(drawing, "position"))
        if box is not None and len(box) == 4 and np.isfinite(box).all():
            variable.position = (box[:2] / 2 + box[2:] / 2).tolist()
    return variable


def _table(element: markup.Element, family: Family) -> Floats:
    if element.tag == "cpt":
        return family.listed(markup.run(element, "probabilities"))
    if element.tag == "noisymax":
        return _noisy_max(family, markup.run(element, "strengths"), markup.run(element, "parameters"))
    results = markup.run(element, "resultingstates")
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
    return np.maximum(0, -np.diff(joint.reshape(family.rows, family.width), axis=1, append=0)) + 0.0
