"""The Bayesian Interchange Format, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

import re

from beliefnet.formats.assembly import assemble, unsupported
from beliefnet.formats.family import Variable
from beliefnet.formats.properties import apply_property
from beliefnet.formats.rows import PROPERTY, QUOTED, probability, spaced_labels
from beliefnet.formats.scanner import C_COMMENTS, Scanner
from beliefnet.model import Network

_BLOCK = re.compile(r"(network|variable|probability)\b", re.I)
_NAME = re.compile(rf'({QUOTED}|[^{{}};"\n]*+)\s*+\{{')
_TYPE = re.compile(
    rf'type\s++discrete\s*+\[\s*+(\d{{1,9}})\s*+\]\s*+\{{((?>[^{{}}"]++|{QUOTED})*+)\}}\s*+;?', re.I
)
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
            name = _name(scanner)
            while not scanner.skip("}"):
                scanner.need(PROPERTY, "a property or '}'")
    return assemble(variables, definitions, name)


def _name(scanner: Scanner) -> str:
    return scanner.need(_NAME, "a name and '{'")[1].strip().strip('"')


def _variable(scanner: Scanner) -> Variable:
    variable = Variable(line=scanner.line, name=_name(scanner), states=())
    while not scanner.skip("}"):
        if not variable.states and (declared := scanner.take(_TYPE)):
            count = int(declared[1])
            variable.list_states(spaced_labels(declared[2], count), count)
        elif scanner.take(_CONTINUOUS):
            raise unsupported(variable.line, f"Node {variable.name!r} is continuous")
        else:
            apply_property(
                variable, scanner.need(PROPERTY, "type discrete [n] {states}, a property or '}'")[1]
            )
    return variable
