"""XMLBIF: version 0.3 with DEFINITION, and the older form with PROBABILITY."""

import re
from functools import partial

from beliefnet.errors import FormatError
from beliefnet.formats import markup
from beliefnet.formats.assembly import Definition, assemble, unsupported
from beliefnet.formats.family import Family, Variable
from beliefnet.formats.levels import apply_edges, apply_values
from beliefnet.formats.numerals import Run, floats
from beliefnet.formats.properties import apply_property
from beliefnet.formats.source import at
from beliefnet.model import Network


def read(data: bytes) -> Network:
    root = markup.parse(data)
    if root.tag == "smile":  # .xml says little about what is inside
        from beliefnet.formats import xdsl

        return xdsl.read(data)
    if root.tag != "BIF":  # some programs use a namespace, or lower case
        for element in root.iter("{*}*"):
            element.tag = re.sub(r"\W", "_", element.tag.rpartition("}")[2], flags=re.A).upper()
    networks = list(root.iter("NETWORK"))
    if len(networks) != 1:
        raise FormatError(f"XMLBIF has one <NETWORK> in <BIF>, but this has {len(networks)} in <{root.tag}>.")
    network = markup.Parts(networks[0])
    variables = [_variable(element) for element in network.all("VARIABLE")]
    definitions = [_definition(element) for element in network.all("DEFINITION") + network.all("PROBABILITY")]
    return assemble(variables, definitions, network.text("NAME"))


def _variable(element: markup.Element) -> Variable:
    parts = markup.Parts(element)
    variable = Variable(parts.text("NAME"), parts.texts("OUTCOME") or parts.texts("VALUE"), parts.line)
    kind = (element.get("TYPE") or element.get("type") or parts.text("TYPE") or "nature").lower()
    if kind not in ("nature", "chance", "discrete"):
        raise unsupported(variable.line, f"Node {variable.name!r} is a {kind} node")
    for text in parts.texts("PROPERTY"):
        if text.startswith(prefix := f"fast = {variable.name}"):
            _apply_agrum_type(variable, text.removeprefix(prefix))
        else:
            apply_property(variable, text)
    return variable


def _apply_agrum_type(variable: Variable, notation: str) -> None:
    """aGrUM notes bins as [0,2.5,5], a range of whole numbers as [1,5] and other numbers as {1|2.5}."""
    numbers = floats(inside := notation.strip("+[]{}").replace("|", " "))
    values = floats(labels := " ".join(variable.states))
    if numbers is None:
        return
    if values is not None and len(values) == len(variable.states):
        apply_values(variable, Run(labels, variable.line))
    elif len(numbers) == len(variable.states) + 1:
        apply_edges(variable, Run(inside, variable.line))


def _definition(element: markup.Element) -> Definition:
    parts = markup.Parts(element)
    child = parts.text("FOR")
    if parts.all("ENTRY") or parts.all("DEFAULT"):
        raise at(
            parts.line, f"Node {child!r} has ENTRY or DEFAULT rows, which are not read. Give it a TABLE."
        )
    table = partial(Family.listed, run=parts.run("TABLE"), child_slowest=element.tag == "PROBABILITY")
    return Definition(child, parts.texts("GIVEN"), parts.line, table)
