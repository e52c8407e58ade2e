"""Netica's DNE (DNET-1)."""

import re
from bisect import bisect_left
from functools import partial

import numpy as np

from beliefnet.errors import FormatError
from beliefnet.formats import blocks
from beliefnet.formats.assembly import Definition, assemble, unsupported
from beliefnet.formats.family import Family, Variable, numbered_states
from beliefnet.formats.levels import apply_edges, apply_values
from beliefnet.formats.numerals import Run, floats
from beliefnet.formats.properties import point
from beliefnet.formats.scanner import C_COMMENTS, Scanner
from beliefnet.formats.source import at, excerpt
from beliefnet.model import Network
from beliefnet.model.arrays import Floats

_HEAD = re.compile(r"(\w++)\s*+(?:\(([^()]*+)\))?")
_UNDEFINED = re.compile(r"\*|@\w+")
_ROW = re.compile(r"\(([^()]*+)\)")


def read(data: bytes) -> Network:
    top = blocks.parse(Scanner(data, C_COMMENTS, ("//", "/*"))).blocks
    nets = [block for block in top if block.kind == "bnet"]
    if len(nets) != 1:
        raise FormatError(f"It should hold one 'bnet' block, but holds {len(nets)}.")
    classes: dict[str, blocks.Block] = {}
    variables, definitions = [], []
    for block in (*top, *nets[0].blocks):
        if block.kind == "define" and block.head.startswith("node"):
            block.head = block.head.removeprefix("node").strip()
            classes[block.head] = _inherited(block, classes)
        elif block.kind == "node":
            node = _inherited(block, classes)
            if node.text("kind") not in ("CONSTANT", "ASSUME"):  # notes and the parameters of equations
                variables.append(_variable(node))
                definitions += _definition(node)
    return assemble(variables, definitions, nets[0].text("title") or nets[0].head)


def _inherited(block: blocks.Block, classes: dict[str, blocks.Block]) -> blocks.Block:
    """The node under its bare name, with the fields that it takes from the classes named after that."""
    if not (head := _HEAD.fullmatch(block.head)):
        raise at(block.line, f"Expected a node's name, but found {excerpt(block.head)}.")
    block.head = head[1]
    fields: dict[str, list[Run]] = {}
    for name in Run(head[2] or "", block.line).words():
        if name not in classes:
            raise at(block.line, f"Node {block.head!r} inherits from {name!r}, which is not defined.")
        fields |= classes[name].fields
    block.fields = fields | block.fields
    return block


def _variable(node: blocks.Block) -> Variable:
    name = node.head
    if (kind := node.text("kind") or "NATURE") != "NATURE":
        raise unsupported(node.line, f"Node {name!r} is a {kind.lower()} node")
    if re.search("[1-9]", node.text("delays")) or "persist" in node.fields:
        raise unsupported(node.line, f"Node {name!r} is part of a dynamic model")
    if "equation" in node.fields and not node.fields.keys() & {"probs", "functable"}:
        raise unsupported(node.line, f"Node {name!r} has an equation and no table")
    variable = Variable(
        name, node.items("states") or node.items("statetitles"), node.line, node.text("title")
    )
    variable.position = next(
        (point(view.text("center")) for view in node.blocks if view.kind == "visual"), None
    )
    continuous = node.text("discrete") == "FALSE"
    if (levels := node.run("levels")) and levels.words():
        (apply_edges if continuous else apply_values)(variable, levels)
    elif continuous and not variable.states:
        raise unsupported(node.line, f"Node {name!r} is continuous and has no bins")
    elif not variable.states and "numstates" in node.fields:
        variable.states = numbered_states(node.text("numstates"), node.line)
    return variable


def _definition(node: blocks.Block) -> list[Definition]:
    for field, table in (("probs", _probabilities), ("functable", _function)):
        if run := node.run(field):
            if gap := _UNDEFINED.search(run.text):
                line = run.line + run.text.count("\n", 0, gap.start())
                raise at(line, f"A row of node {node.head!r} is missing: it is marked {gap[0]!r}.")
            return [Definition(node.head, node.items("parents"), node.line, partial(table, run))]
    return []


def _probabilities(run: Run, family: Family) -> Floats:
    given = family.width - 1
    # Each row may leave out its last column. Only brackets tell that from whole rows with some missing.
    first = _ROW.search(run.text)
    if not given or not first or len(Run(first[1], run.line).numbers()) != given:
        return family.listed(run)
    family.check_count(len(numbers := run.numbers()), family.rows * given, run.line)
    if any(len(Run(row, run.line).words()) != given for row in _ROW.findall(run.text)):
        raise at(run.line, f"The rows of node {family.child.name!r} differ in length.")
    table = np.zeros((family.rows, family.width))
    table[:, :-1] = numbers.reshape(family.rows, given)
    table[:, -1] = np.maximum(0, 1 - table.clip(0, 1).sum(axis=1))
    return family.checked(table, lambda row: run.line_of(row * given))


def _function(run: Run, family: Family) -> Floats:
    words = run.words()
    outcomes = {word: _outcome(word, family.child, run) for word in dict.fromkeys(words)}
    return family.certain([outcomes[word] for word in words], run.line)


def _outcome(word: str, child: Variable, run: Run) -> int:
    """A function's result is a state's name, `#position`, or a number that a bin or a state stands for."""
    if re.fullmatch(r"#\d{1,5}", word) and int(word[1:]) < len(child.states):
        return int(word[1:])
    if (number := floats(word)) is not None and len(number) and not np.isnan(number[0]):
        if child.cuts is not None:
            return bisect_left(child.cuts, number[0])
        if child.values and number[0] in child.values:
            return child.values.index(number[0])
    return child.index(word, run.line)
