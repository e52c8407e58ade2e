"""Turns a model into nodes, giving each factor a name, ordered states and values from its members."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from os.path import commonprefix

import numpy as np

from beliefnet.learning.cases import is_ordered
from beliefnet.learning.parameters import Model
from beliefnet.model import Column, Node
from beliefnet.model.arrays import Floats, Ints
from beliefnet.tables.spelling import listing

_LEVELS = ("lowest", "very low", "low", "fairly low", "middle", "fairly high", "high", "very high", "highest")
_NAME_LENGTH = 24


def named_nodes(columns: Sequence[Node], model: Model) -> list[Node]:
    """`columns` with the model's parents and tables, and then its factors."""
    nodes, tables = dict(enumerate(columns)), list(model.tables)
    children: list[list[int]] = [[] for _ in tables]
    for child, parents in enumerate(model.parents):
        for parent in parents:
            children[parent].append(child)
    above = {factor: model.parents[factor] for factor in range(len(columns), len(tables))}
    orders: list[Ints | slice] = [slice(None)] * len(tables)
    for factor in reversed([*TopologicalSorter(above).static_order()]):
        members = [child for child in children[factor] if child < len(columns)] or children[factor]
        joints = [_joint(model, factor, member)[:, orders[member]] for member in members]
        ranked = sorted(range(len(members)), key=lambda member: -_dependence(joints[member]))
        values = _values([nodes[member] for member in members], joints)
        if values is not None:
            orders[factor] = np.argsort(values, kind="stable")
        below = {*children[factor], *(node for child in children[factor] for node in children[child])}
        is_overall = factor == len(columns) and len(below) > len(columns) / 2
        taken = {node.name for node in nodes.values()}
        names = [nodes[members[member]].name for member in ranked]
        nodes[factor] = _factor(names, is_overall, taken, tables[factor].shape[-1], values)
    for factor in above:
        for node in (factor, *children[factor]):
            axis = (*model.parents[node], node).index(factor)
            tables[node] = tables[node][(slice(None),) * axis + (orders[factor],)]
    return [
        replace(nodes[node], parents=tuple(nodes[parent].name for parent in parents), table=tables[node])
        for node, parents in enumerate(model.parents)
    ]


def _joint(model: Model, factor: int, member: int) -> Floats:
    joint = model.tables[member] * (model.counts[member].sum(axis=-1, keepdims=True) + 1e-9)
    return np.asarray(
        np.einsum(joint, range(joint.ndim), [model.parents[member].index(factor), joint.ndim - 1])
    )


def _dependence(joint: Floats) -> float:
    return float((joint**2 / (np.outer(joint.sum(axis=1), joint.sum(axis=0)) + 1e-300)).sum())


def _values(members: list[Node], joints: list[Floats]) -> Floats | None:
    """The members' mean by state: in their unit if they seem to share one, else in standard scores."""
    curves, centres, spreads = [], [], []
    for node, joint in zip(members, joints, strict=True):
        values, shares = np.array(node.values or range(len(node.states))), joint.sum(axis=0) / joint.sum()
        centre = (shares * values).sum()
        if (
            is_ordered(node)
            and (node.values or not node.hidden)
            and (spread := np.sqrt((shares * (values - centre) ** 2).sum())) > 0
        ):
            curves.append((joint * values).sum(axis=1) / joint.sum(axis=1))
            centres.append(centre)
            spreads.append(spread)
    if len(curves) <= len(members) / 2:
        return None
    scores = (np.array(curves) - np.c_[centres]) / np.c_[spreads]
    signs = np.where((scores * (np.arange(scores.shape[1]) * joints[0].sum(axis=1))).sum(axis=1) < 0, -1, 1)
    in_one_unit = max(spreads) < 10 * min(spreads) and np.ptp(centres) < 3 * np.median(spreads)
    if in_one_unit and abs(signs.mean()) > 0.9:
        return np.asarray(np.mean(curves, axis=0))
    return np.asarray((scores * np.c_[signs]).mean(axis=0))


def _factor(members: list[str], is_overall: bool, taken: set[str], count: int, values: Floats | None) -> Node:
    stem = "all" if is_overall else commonprefix(members).rstrip("0123456789_-. ")  # noqa: RUF071
    if len(stem) < 3:
        fitting = [n for n in (2, 3) if len("_".join(members[:n])) <= _NAME_LENGTH]
        stem = "_".join(members[: max(fitting, default=1)]).removeprefix("factor_")
    name, repeat = f"factor_{stem}", 1
    while name in taken:
        name = f"factor_{stem}_{(repeat := repeat + 1)}"
    levels = [level for level in _LEVELS if count == len(_LEVELS) or "fairly" not in level]
    return Node(
        name,
        [f"class {state + 1}" for state in range(count)] if values is None else levels,
        np.full(count, 1 / count),
        values=None if values is None else np.sort(values),
        hidden=True,
        title=f"Common to {listing(members)}",
        column=Column(ordered=True),
    )
