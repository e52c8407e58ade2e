"""From what a file declares to a network, with a line number on whatever is wrong."""

from collections.abc import Callable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from beliefnet.errors import BeliefnetError, FormatError, ModelError, suggest
from beliefnet.formats import limits
from beliefnet.formats.family import Family, Variable
from beliefnet.formats.source import at, excerpt
from beliefnet.model import Network, Node
from beliefnet.model.arrays import Floats

UNNAMED = "unknown"  # what bnlearn and others write for a network without a name


class Definition(NamedTuple):
    """A node's parents, and how to make its table once all their states are known."""

    child: str
    parents: Sequence[str]
    line: int
    table: Callable[[Family], Floats]


def unsupported(line: int, what: str) -> FormatError:
    return at(line, f"{what}. beliefnet reads Bayesian networks whose nodes are discrete and have tables.")


def assemble(variables: Sequence[Variable], definitions: Sequence[Definition], name: str | None) -> Network:
    declared = _declared(variables)
    families = _families(declared, definitions)
    tables = {definition.child: definition.table for definition in definitions}
    arguments = [_arguments(variable) for variable in variables]
    names = {variable.name: given["name"] for variable, given in zip(variables, arguments, strict=True)}
    places = [given.pop("place", len(variables)) for given in arguments]
    nodes = []
    for variable, given in zip(variables, arguments, strict=True):
        family = families[variable.name]
        table = tables[variable.name](family).reshape(*family.cards, family.width)
        try:
            nodes.append(
                Node(table=table, parents=[names[parent.name] for parent in family.parents], **given)
            )
        except ModelError as error:
            raise at(variable.line, str(error)) from None
    try:
        order = sorted(range(len(nodes)), key=places.__getitem__)
        return Network([nodes[k] for k in order], name=name if name and name != UNNAMED else None)
    except ModelError:
        _check_cycles(families)
        raise


def _declared(variables: Sequence[Variable]) -> dict[str, Variable]:
    if not variables:
        raise FormatError("It declares no nodes.")
    limits.check(len(variables), limits.MAX_NODES, "nodes")
    limits.check(sum(len(variable.states) for variable in variables), limits.MAX_ITEMS, "states")
    declared: dict[str, Variable] = {}
    for variable in variables:
        if (first := declared.setdefault(variable.name, variable)) is not variable:
            raise at(variable.line, f"Node {variable.name!r} is declared again, after line {first.line}.")
        if not variable.states:
            raise at(variable.line, f"Node {variable.name!r} has no states.")
        if len(set(variable.states)) < len(variable.states):
            raise at(variable.line, f"Node {variable.name!r} has the same state twice.")
    return declared


def _families(declared: dict[str, Variable], definitions: Sequence[Definition]) -> dict[str, Family]:
    """Checks every size before any table is made."""
    families: dict[str, Family] = {}
    cells = 0
    for child, parents, line, _ in definitions:
        for name in (child, *parents):
            if name not in declared:
                raise at(line, f"Node {excerpt(name)} is not declared. {suggest(name, declared)}")
        if child in families:
            raise at(line, f"The table of node {child!r} is repeated, after line {families[child].line}.")
        if len(parents) > limits.MAX_PARENTS:
            raise at(line, f"Node {child!r} is past the limit of {limits.MAX_PARENTS} parents.")
        families[child] = family = Family(declared[child], [declared[name] for name in parents], line)
        if (cells := cells + family.rows * family.width) > limits.MAX_CELLS:
            raise at(
                line, f"Node {child!r} takes the file past the limit of {limits.MAX_CELLS:,} table cells."
            )
    if lacking := [name for name in declared if name not in families]:
        listed = ", ".join(map(repr, lacking[:5])) + (f" and {len(lacking) - 5} more" if lacking[5:] else "")
        raise at(declared[lacking[0]].line, f"The table of probabilities is missing for {listed}.")
    return families


def _arguments(variable: Variable) -> dict[str, Any]:
    arguments = {
        "name": variable.name,
        "states": variable.states,
        "title": variable.own_title,
        "position": variable.position,
        "values": variable.values,
        "cuts": variable.cuts,
        "variances": variable.variances,
    }
    if variable.annotation:
        from beliefnet.formats.annotations import restored

        try:
            arguments |= restored(variable)
        except BeliefnetError as error:
            raise at(
                variable.line, f"The beliefnet property of {variable.name!r} is damaged. {error}"
            ) from None
    return arguments


def _check_cycles(families: dict[str, Family]) -> None:
    parents = {name: [parent.name for parent in family.parents] for name, family in families.items()}
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        cycle = error.args[1]
        line = max(families[name].line for name in cycle)
        raise at(line, f"The arcs form a cycle: {' -> '.join(map(repr, cycle))}.") from None
