"""The Bayesian Interchange Format, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

import re

from beliefnet.formats.assembly import assemble, unsupported
from beliefnet.formats.family import Variable
from beliefnet.formats.properties import apply_property
from beliefnet.formats.rows import PROPERTY, QUOTED, block_name, probability, take_states
from beliefnet.formats.scanner import C_COMMENTS, Scanner
from beliefnet.model import Network

_BLOCK = re.compile(r"(network|variable|probability)\b", re.I)
_CONTINUOUS = re.compile(r"type\s++continuous", re.I)


def read(data: bytes) -> Network:
    scanner = Scanner(data, C_COMMENTS, ("//", "/*"), QUOTED)
    if scanner.text.startswith("<", scanner.position):  # Weka saves XMLBIF under this extension
        from beliefnet.formats import xmlbif

        return xmlbif.read(data)
    name, variables, definitions = None, [], []
    while not scanner.finished:
        kind = scanner.need(_BLOCK, "'network', 'variable' or 'probability'")[1].lower()
        if kind == "probability":
            definitions.append(probability(scanner, numbered=False))
        elif kind == "variable":
            variables.append(_variable(scanner))
        else:
            name = block_name(scanner)
            while not scanner.skip("}"):
                scanner.need(PROPERTY, "a property or '}'")
    return assemble(variables, definitions, name)


def _variable(scanner: Scanner) -> Variable:
    variable = Variable(line=scanner.line, name=block_name(scanner), states=())
    while not scanner.skip("}"):
        if scanner.take(_CONTINUOUS):
            raise unsupported(variable.line, f"Node {variable.name!r} is continuous")
        if not take_states(scanner, variable):
            apply_property(
                variable, scanner.need(PROPERTY, "type discrete [n] {states}, a property or '}'")[1]
            )
    return variable
