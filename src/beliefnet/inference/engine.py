"""Answer with the program made once for the network, or with one cut down for the question."""

from functools import cached_property

import numpy as np

from beliefnet.errors import BeliefnetError
from beliefnet.inference.beliefs import Beliefs, Likelihoods
from beliefnet.inference.budget import memory_budget
from beliefnet.inference.layout import Layout
from beliefnet.inference.plan import Plan
from beliefnet.inference.planner import Planner
from beliefnet.inference.program import Program
from beliefnet.model import Network
from beliefnet.model.arrays import Flags, Floats


class Parts:
    """Plans that between them cover the nodes asked about. With none, the evidence is impossible."""

    def __init__(self, plans: list[Plan], tables: Floats) -> None:
        self.plans, self._tables = plans, tables

    def beliefs(self, likelihoods: Likelihoods) -> Beliefs:
        log_probability, logs = -np.inf, np.full(len(likelihoods.values), -np.inf)
        for plan in self.plans:  # one at a time, so that the budget holds for all together
            part = Program(plan, self._tables).beliefs(likelihoods)
            log_probability, logs = part.log_probability, np.maximum(logs, part.logs)
        return Beliefs(log_probability, np.exp(logs), lambda: logs)


class Engine(Planner):
    """Exact inference on one structure and its flat `tables`."""

    @cached_property
    def least_log_probability(self) -> float:
        """A floor under the natural log of every case's probability, other than 0."""
        positive = np.where(self.tables > 0, self.tables, 1)
        return float(np.log(np.minimum.reduceat(positive, self.layout.table_starts[:-1])).sum())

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
        plans = self.plans(likelihoods, targets, total, varying)
        return Program(plans[0], self.tables) if len(plans) == 1 else Parts(plans, self.tables)

    def beliefs_of(self, node: int, likelihoods: Likelihoods) -> Beliefs:
        """Beliefs that are right for one node, and have a probability of zero only if the evidence has."""
        return self.prepare(likelihoods, self.layout.flags([node]), total=False).beliefs(likelihoods)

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
            logs[span] = self.beliefs_of(node, others).logs_in(span)
        return logs

    def families(self, likelihoods: Likelihoods, targets: Flags) -> Floats:
        """The posterior of each cell in the tables of at least `targets`."""
        posteriors = np.zeros(len(self.tables))
        for plan in self.plans(likelihoods, targets):
            part = Program(plan, self.tables, families=True).families(likelihoods)
            posteriors = np.maximum(posteriors, part)
        return posteriors


class NetworkEngine(Engine):
    """An engine that also knows the names in its network."""

    def __init__(self, net: Network) -> None:
        layout = Layout([len(node.states) for node in net.nodes], net.parents, net.order)
        super().__init__(layout, np.concatenate([node.table for node in net.nodes], axis=None))
        self.positions = {name: position for position, name in enumerate(net.names)}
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
