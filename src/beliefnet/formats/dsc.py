"""Microsoft's DSC, as bnlearn and GeNIe write it."""

import re

from beliefnet.formats.assembly import assemble, unsupported
from beliefnet.formats.family import Variable
from beliefnet.formats.properties import point
from beliefnet.formats.rows import QUOTED, block_name, probability, take_states
from beliefnet.formats.scanner import C_COMMENTS, Scanner
from beliefnet.model import Network

_HEADER = re.compile(rf"(?:belief\s++)?network\b[ \t]*+({QUOTED}|[^\s{{]*+)")
_IGNORED = re.compile(rf'(?:properties\s*+)?\{{(?>[^{{}}"]++|{QUOTED})*+\}}')
_BLOCK = re.compile(r"(node|probability)\b")
_FIELD = re.compile(rf'(\w++)\s*+[:=]\s*+((?>[^;{{}}"]++|{QUOTED})*+);')


def read(data: bytes) -> Network:
    scanner = Scanner(data, C_COMMENTS, ("//", "/*"), QUOTED)
    name = scanner.need(_HEADER, "'belief network'")[1].strip('"')
    variables, definitions = [], []
    while not scanner.finished:
        if scanner.take(_IGNORED):
            continue
        if scanner.need(_BLOCK, "'node' or 'probability'")[1] == "node":
            variables.append(_variable(scanner))
        else:
            definitions.append(probability(scanner, numbered=True))
    return assemble(variables, definitions, name)


def _variable(scanner: Scanner) -> Variable:
    line = scanner.line
    variable = Variable(block_name(scanner), (), line)
    while not scanner.skip("}"):
        if take_states(scanner, variable):
            continue
        key, value = scanner.need(_FIELD, "'type : discrete [n] = {states};', a field or '}'").groups()
        if key == "type":
            raise unsupported(line, f"Node {variable.name!r} is of the type {value!r}")
        if key == "name":
            variable.title = value.strip().strip('"')
        elif key == "position":
            variable.position = point(value)
    return variable
