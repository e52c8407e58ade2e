"""Choose how to answer: with the plan made once for the network, or with one cut down for the question."""

from functools import cached_property

import numpy as np

from beliefnet.errors import BeliefnetError
from beliefnet.inference.budget import memory_budget
from beliefnet.inference.layout import Layout
from beliefnet.inference.plan import Plan
from beliefnet.inference.program import Beliefs, Likelihoods, Program
from beliefnet.kernels.pruning import rule_out_states
from beliefnet.model import Network
from beliefnet.model.arrays import Flags, Floats, Ints

_SPLIT_FROM = 12  # plans; a propagation must cost this many before dividing it is tried
_SPLIT_GAIN = 1.2  # and the halves must cost this many times less


class Parts:
    """Plans that between them cover the nodes asked about. With none, the evidence is impossible."""

    def __init__(self, plans: list[Plan], tables: Floats, states: int) -> None:
        self.plans, self._tables, self._states = plans, tables, states

    def beliefs(self, likelihoods: Likelihoods) -> Beliefs:
        log_probability, logs = -np.inf, np.full(self._states, -np.inf)
        for plan in self.plans:  # one at a time, so that the budget holds for all together
            part = Program(plan, self._tables).beliefs(likelihoods)
            log_probability, logs = part.log_probability, np.maximum(logs, part.logs)
        return Beliefs(log_probability, np.exp(logs), logs)


class Engine:
    """Exact inference on one structure and its flat `tables`. The choice never depends on earlier calls."""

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
    def least_log_probability(self) -> float:
        """A floor under the natural log of every case's probability, other than 0."""
        positive = np.where(self.tables > 0, self.tables, 1)
        return float(np.log(np.minimum.reduceat(positive, self.layout.table_starts[:-1])).sum())

    @cached_property
    def whole(self) -> Plan:
        return Plan(self.layout, self.possible, self.everything, lasting=True)

    @cached_property
    def is_quick(self) -> bool:
        """Whether running the whole plan takes about as long as planning again would."""
        return self.whole.cost.terms <= 2 * self.planning_terms

    @property
    def standing(self) -> Program | None:
        """The program that answers every question, if the network is quick."""
        return self._standing if self.is_quick and self.whole.cost.memory <= memory_budget() else None

    @cached_property
    def _standing(self) -> Program:
        return Program(self.whole, self.tables)

    def prepare(
        self, likelihoods: Likelihoods, targets: Flags, *, total: bool = True, varying: bool = False
    ) -> Program | Parts:
        """What answers for `targets` under these likelihoods.

        Without `total`, findings that cannot bear on the targets may be left out of P(evidence). With
        `varying`, the targets' likelihoods may change later, except for their zeros.
        """
        if standing := self.standing:
            return standing
        plans = self._plans(likelihoods, targets, total, varying)
        return (
            Program(plans[0], self.tables)
            if len(plans) == 1
            else Parts(plans, self.tables, len(self.neutral))
        )

    def prior(self, targets: Flags | None = None) -> Beliefs:
        """The beliefs without evidence, for at least `targets`."""
        if targets is None or self.standing or "_prior" in vars(self):
            return self._prior
        likelihoods = Likelihoods(self.neutral)
        return self.prepare(likelihoods, targets).beliefs(likelihoods)

    @cached_property
    def _prior(self) -> Beliefs:
        likelihoods = Likelihoods(self.neutral)
        beliefs = self.prepare(likelihoods, self.everything).beliefs(likelihoods)
        beliefs.marginals.flags.writeable = False
        return beliefs

    def given_others(self, likelihoods: Likelihoods, nodes: Flags) -> Floats:
        """For each of `nodes`, the log of its distribution given the other nodes' likelihoods."""
        if self.standing:
            return self.standing.given_others(likelihoods)
        relevant = self.layout.with_ancestors(nodes | self._observed(likelihoods))
        cut_terms = self.plan(likelihoods, nodes).cost.terms + self.planning_terms
        uncut = Plan(self.layout, self.possible, relevant, lasting=True)
        if uncut.fits and uncut.cost.terms < cut_terms * nodes.sum():
            return Program(uncut, self.tables).given_others(likelihoods)
        logs = np.full(len(self.neutral), -np.inf)
        for node in np.flatnonzero(nodes).tolist():
            span, others = self.layout.spans[node], likelihoods.copy()
            others.set_logs(span, 0.0)
            logs[span] = (
                self.prepare(others, self.layout.flags([node]), total=False).beliefs(others).logs[span]
            )
        return logs

    def families(self, likelihoods: Likelihoods, targets: Flags) -> Floats:
        """The posterior of each cell in the tables of at least `targets`."""
        posteriors = np.zeros(len(self.tables))
        for plan in self._plans(likelihoods, targets):
            posteriors = np.maximum(
                posteriors, Program(plan, self.tables, families=True).families(likelihoods)
            )
        return posteriors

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

    def _plans(
        self, likelihoods: Likelihoods, targets: Flags, total: bool = True, varying: bool = False
    ) -> list[Plan]:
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
        """`plan`, or plans for groups of its barren `ends` if that is cheaper: these link their parents only
        in a plan that holds them."""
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
        """The tables that free nodes link to a target, or to a zero that could make the evidence impossible."""
        layout = self.layout
        free, lengths = layout.count(alive) > 1, np.diff(layout.family_starts)
        needed = relevant & (targets | self.has_zeros)
        while True:
            reached = layout.flags(layout.families[np.repeat(needed, lengths)]) & free
            grown = needed | relevant & (layout.over_families(np.add, reached.astype(np.int64)) > 0)
            if (grown == needed).all():
                return needed
            needed = grown


class NetworkEngine(Engine):
    """An engine that also knows the names in its network."""

    def __init__(self, net: Network) -> None:
        parents = [map(net.index, node.parents) for node in net.nodes]
        layout = Layout([len(node.states) for node in net.nodes], parents, net.order)
        super().__init__(layout, np.concatenate([node.table for node in net.nodes], axis=None))
        self.places = {node.name: (node, span) for node, span in zip(net.nodes, layout.spans, strict=True)}
        self.known_labels: dict[object, tuple[slice, Floats]] = {}  # hard findings met so far, as likelihoods


def engine_for(net: Network) -> NetworkEngine:
    """The network's engine, made on first use."""
    try:
        engine: NetworkEngine = net._derived["engine"]
    except AttributeError:
        raise BeliefnetError(
            f"Expected a Network, from learn() or load(), not {type(net).__name__}."
        ) from None
    except KeyError:
        engine = net._derived.setdefault("engine", NetworkEngine(net))
    return engine
