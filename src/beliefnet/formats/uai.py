"""The UAI competition format. It has no names, so nodes and states are named by their numbers."""

import re
from functools import partial

from beliefnet.formats import limits
from beliefnet.formats.assembly import Definition, assemble, unsupported
from beliefnet.formats.family import Family, Variable, numbered_states
from beliefnet.formats.numerals import Run
from beliefnet.formats.scanner import Scanner
from beliefnet.formats.source import at
from beliefnet.model import Network

_KIND = re.compile(r"(BAYES|MARKOV)\b", re.I)
_COUNT = re.compile(r"[0-9]{1,9}(?!\S)")


def read(data: bytes) -> Network:
    scanner = Scanner(data, r"#[^\n]*+", ("#",))
    line = scanner.line
    if scanner.need(_KIND, "'BAYES'")[1].upper() == "MARKOV":
        raise unsupported(line, "This is a Markov network, which has no arcs")
    variables = []
    for number in range(_count(scanner, "the number of nodes", limits.MAX_NODES)):
        line = scanner.line
        labels = numbered_states(scanner.need(_COUNT, "a number of states")[0], line)
        variables.append(Variable(str(number), labels, line))
    scopes = [_scope(scanner) for _ in range(_count(scanner, "the number of tables", limits.MAX_NODES))]
    definitions = []
    for line, (*parents, child) in scopes:
        size = _count(scanner, f"the size of the table of node {child}", limits.MAX_CELLS)
        numbers = Run(line=scanner.line, text=scanner.words(size))
        definitions.append(Definition(child, parents, line, partial(Family.listed, run=numbers)))
    return assemble(variables, definitions, None)  # solvers append evidence, which is not part of the network


def _count(scanner: Scanner, what: str, limit: int) -> int:
    line = scanner.line
    if (count := int(scanner.need(_COUNT, what)[0])) > limit:
        raise at(line, f"At {count:,}, {what} is past the limit of {limit:,}.")
    return count


def _scope(scanner: Scanner) -> tuple[int, list[str]]:
    line = scanner.line
    if not (size := _count(scanner, "the number of nodes in a table", limits.MAX_PARENTS + 1)):
        raise at(line, "This table is for no node.")
    return line, [str(_count(scanner, "a node's number", limits.MAX_NODES)) for _ in range(size)]
