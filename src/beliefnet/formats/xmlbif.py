"""XMLBIF: version 0.3 with DEFINITION, and the older form with PROBABILITY."""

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
    networks = list(root.iter("network"))
    if len(networks) != 1:
        raise FormatError(
            f"XMLBIF has one <NETWORK> inside <BIF>, but this has {len(networks)} in <{root.tag}>."
        )
    variables = [_variable(element) for element in networks[0].iterchildren("variable")]
    definitions = [
        _definition(element) for element in networks[0] if element.tag in ("definition", "probability")
    ]
    return assemble(variables, definitions, markup.text(networks[0], "name"))


def _variable(element: markup.Element) -> Variable:
    variable = Variable(
        markup.text(element, "name"), markup.texts(element, "outcome", "value"), markup.line(element)
    )
    kind = (element.get("TYPE") or element.get("type") or markup.text(element, "type") or "nature").lower()
    if kind not in ("nature", "chance", "discrete"):
        raise unsupported(variable.line, f"Node {variable.name!r} is a {kind} node")
    for text in markup.texts(element, "property"):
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
    child, line = markup.text(element, "for"), markup.line(element)
    if any(part.tag in ("entry", "default") for part in element):
        raise at(line, f"Node {child!r} has ENTRY or DEFAULT rows, which are not read. Give it one TABLE.")
    table = partial(
        Family.listed, run=markup.run(element, "table"), child_slowest=element.tag == "probability"
    )
    return Definition(child, markup.texts(element, "given"), line, table)
