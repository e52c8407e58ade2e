"""Make the plans for a question, leaving out the states and nodes that it can do without."""

from functools import cached_property

import numpy as np

from beliefnet.inference.beliefs import Likelihoods
from beliefnet.inference.layout import Layout
from beliefnet.inference.plan import Plan
from beliefnet.kernels.pruning import rule_out_states
from beliefnet.model.arrays import Flags, Floats, Ints

_SPLIT_FROM = 12  # plans; a propagation must cost this many before dividing it is tried
_SPLIT_GAIN = 1.2  # and the halves must cost this many times less


class Planner:
    """Plans for one structure and its flat `tables`. They depend on the question, never on earlier ones."""

    def __init__(self, layout: Layout, tables: Floats) -> None:
        self.layout, self.tables = layout, tables
        self.neutral = np.ones(layout.starts[-1])
        self.everything = np.ones(len(layout), np.bool_)
        self.has_zeros = np.minimum.reduceat(tables, layout.table_starts[:-1]) == 0
        # Making a plan takes about as long as multiplying this many terms.
        self.planning_terms = 200_000 + 1_500 * len(layout) + 3 * len(tables)

    @cached_property
    def possible(self) -> Flags:
        """The states that the tables alone do not rule out."""
        return self._narrowed(self.neutral > 0, self.everything, self.everything)

    @cached_property
    def whole(self) -> Plan:
        return Plan(self.layout, self.possible, self.everything, lasting=True)

    @cached_property
    def is_quick(self) -> bool:
        """Whether running the whole plan takes about as long as planning again would."""
        return self.whole.cost.terms <= 2 * self.planning_terms

    def plan(self, likelihoods: Likelihoods, targets: Flags) -> Plan:
        """One plan for all `targets` together, under evidence that is known to be possible."""
        return Plan(self.layout, *self._cut(likelihoods, targets))

    def _observed(self, likelihoods: Likelihoods) -> Flags:
        return self.layout.count(likelihoods.values != 1) > 0

    def _cut(self, likelihoods: Likelihoods, targets: Flags) -> tuple[Flags, Flags]:
        """The states that may hold, and the nodes that matter: the rest are barren."""
        relevant = self.layout.with_ancestors(self._observed(likelihoods) | targets)
        excluded = self.possible & (likelihoods.values == 0)
        return self._narrowed(self.possible & ~excluded, relevant, self.layout.count(excluded) > 0), relevant

    def _narrowed(self, alive: Flags, relevant: Flags, changed: Flags) -> Flags:
        layout = self.layout
        nodes = layout.order[(self.has_zeros & relevant)[layout.order]]
        if len(nodes):
            rule_out_states(
                nodes,
                layout.starts,
                layout.family_starts,
                layout.families,
                layout.table_starts,
                self.tables,
                alive,
                changed.astype(np.int64),
                np.zeros(len(layout), np.int64),
                np.empty_like(alive),
                np.empty_like(layout.families),
            )
        return alive

    def plans(
        self, likelihoods: Likelihoods, targets: Flags, total: bool = True, varying: bool = False
    ) -> list[Plan]:
        """The cheapest plans found that together cover `targets`; none if the evidence is impossible."""
        layout = self.layout
        alive, relevant = self._cut(likelihoods, targets)
        if not layout.count(alive).all():
            return []
        plan = Plan(layout, alive, relevant)
        if plan.fits and plan.cost.terms < _SPLIT_FROM * self.planning_terms:
            return [plan]
        needed = relevant if total else self._bearing_on(targets, alive, relevant)
        base = relevant if varying else layout.with_ancestors(self._observed(likelihoods))
        ends = relevant & ~base
        ends[layout.families[np.repeat(relevant, np.diff(layout.family_starts)) & layout.is_parent]] = False
        if (needed != relevant).any():
            plan = Plan(layout, alive, needed)
        return self._divided(plan, base, needed, layout.order[ends[layout.order]])

    def _divided(self, plan: Plan, base: Flags, needed: Flags, ends: Ints) -> list[Plan]:
        """`plan`, or if it is cheaper, plans for groups of its `ends`.

        An end has no finding at or below it, so it links its parents only in a plan that holds it.
        """
        if len(ends) < 2 or (plan.fits and plan.cost.terms < _SPLIT_FROM * self.planning_terms):
            plan.require_fit()
            return [plan]
        groups = np.array_split(ends, 2)
        halves = [
            Plan(
                self.layout,
                plan.alive,
                needed & (base | self.layout.with_ancestors(self.layout.flags(group))),
            )
            for group in groups
        ]
        if plan.fits and _SPLIT_GAIN * sum(half.cost.terms for half in halves) > plan.cost.terms:
            return [plan]
        return [
            part
            for half, group in zip(halves, groups, strict=True)
            for part in self._divided(half, base, needed, group)
        ]

    def _bearing_on(self, targets: Flags, alive: Flags, relevant: Flags) -> Flags:
        """The tables that free nodes link to a target, or to a zero, which could refute the evidence."""
        layout = self.layout
        free, lengths = layout.count(alive) > 1, np.diff(layout.family_starts)
        needed: Flags = relevant & (targets | self.has_zeros)
        while True:
            reached = layout.flags(layout.families[np.repeat(needed, lengths)]) & free
            grown = needed | relevant & (layout.over_families(np.add, reached.astype(np.int64)) > 0)
            if (grown == needed).all():
                return needed
            needed = grown
