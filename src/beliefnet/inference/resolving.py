"""Enter findings in order, each as a likelihood on its node."""

from collections.abc import Mapping
from typing import NamedTuple, NoReturn

import numpy as np

from beliefnet.errors import EvidenceError, ImpossibleEvidence, TooComplex
from beliefnet.inference.beliefs import Likelihoods, safe_log
from beliefnet.inference.engine import Engine, NetworkEngine
from beliefnet.inference.holding import Hold, meet
from beliefnet.inference.means import log_distribution_with_mean, snapped
from beliefnet.model import Evidence, Finding, Likelihood, Mean, Network, Node, Not, OneOf, Probabilities
from beliefnet.model.arrays import Floats
from beliefnet.model.findings import Weights

_NAMES_SHOWN = 12


class _Entry(NamedTuple):
    node: int
    logs: Floats
    hold: Hold | None = None


def resolve(net: Network, engine: NetworkEngine, evidence: Evidence) -> Likelihoods:
    """The likelihoods that the findings come to. Whether they are possible together may be left unchecked."""
    values, known = engine.neutral.copy(), engine.known_labels
    for item in evidence.items():
        if type(item[1]) is not str:
            break
        try:
            span, weights = known[item]
        except KeyError:
            weights = weights_of(net[item[0]], item[1])
            span, weights = known[item] = engine.layout.spans[net.index(item[0])], weights
        values[span] = weights
    else:
        return Likelihoods(values)
    scenario = _Scenario(net, engine, evidence)
    scenario.settle()
    return scenario.likelihoods


def refuse(net: Network, engine: Engine, evidence: Evidence) -> NoReturn:
    """Raise ImpossibleEvidence for evidence whose probability turned out to be zero."""
    _Scenario(net, engine, evidence).refuse()


class _Scenario:
    """Findings entered so far. Holds are solved only when a finding, or the answer, depends on them."""

    def __init__(self, net: Network, engine: Engine, evidence: Evidence) -> None:
        self.net, self.engine = net, engine
        self.likelihoods = Likelihoods.neutral(len(engine.neutral))
        self.entries: list[_Entry] = []
        self.holds: list[Hold] = []
        self.is_settled, self.has_zeros = True, bool(engine.has_zeros.any())
        for name, finding in evidence.items():
            position = net.index(name)
            node = net.nodes[position]
            if isinstance(finding, Mean):
                self._enter_mean(position, node, finding)
            elif isinstance(finding, Probabilities):
                q = _in_state_order(node, finding.q)
                self._show(position, safe_log(q / q.sum()), finding.fixed)
            else:
                self._add(_Entry(position, safe_log(weights_of(node, finding))))

    def settle(self) -> None:
        if not self.is_settled and not meet(self.engine, self.likelihoods, self.holds):
            self.refuse()
        self.is_settled = True

    def _add(self, entry: _Entry) -> None:
        self.entries.append(entry)
        self.likelihoods.set_logs(self.engine.layout.spans[entry.node], entry.logs)
        if entry.hold:
            self.holds.append(entry.hold)
        self.is_settled = not self.holds

    def _current(self, position: int, *, settled: bool = True) -> Floats:
        """The log of what the node shows. Unsettled, only its zeros are right."""
        if settled:
            self.settle()
        beliefs = self.engine.beliefs_of(position, self.likelihoods)
        if beliefs.log_probability == -np.inf:
            self.refuse()
        return beliefs.logs_in(self.engine.layout.spans[position])

    def _enter_mean(self, position: int, node: Node, finding: Mean) -> None:
        if node.values is None:
            raise EvidenceError(f"Node {node.name!r} has no mean, because its states have no values.")
        values = np.array(node.values)
        if finding.fix == "mean" and finding.method == "minxent" and finding.m is not None:
            # Its q/p is itself a tilt, which solving replaces, so p matters only through its zeros.
            possible = (
                self._current(position, settled=False) > -np.inf if self.has_zeros else np.isfinite(values)
            )
            within = values[possible]
            m = snapped(within, finding.m, repr(node.name))
            if within.min() < m < within.max():
                self._add(_Entry(position, np.where(possible, 0, -np.inf), Hold(position, gaps=values - m)))
                return
        log_p = self._current(position)
        m = float(np.exp(log_p) @ values) + (finding.change or 0) if finding.m is None else finding.m
        log_q = log_distribution_with_mean(log_p, values, m, finding.method, repr(node.name))
        if finding.fix == "mean" and np.ptp(values[log_q > -np.inf]):
            self._add(_Entry(position, _log_ratio(log_q, log_p), Hold(position, gaps=values - m)))
        else:
            self._show(position, log_q, finding.fix == "probabilities", log_p)

    def _show(self, position: int, log_q: Floats, fixed: bool, log_p: Floats | None = None) -> None:
        """Make the node show q, now or always."""
        shown = log_q > -np.inf
        only_shown = np.where(shown, 0, -np.inf)
        held = _Entry(position, only_shown, Hold(position, q=np.exp(log_q)) if shown.sum() > 1 else None)
        if fixed or not held.hold:
            self._add(held)
            return
        if log_p is None:
            log_p = self._current(position, settled=False)
        if (log_p[shown] == -np.inf).any():
            self._add(held)
            self.refuse()
        self._add(held._replace(logs=_log_ratio(log_q, log_p), hold=held.hold if self.holds else None))
        if self.holds:  # held while the others are solved again, then let go
            self.settle()
            self.holds.pop()
            self.entries[-1] = _Entry(
                position, self.likelihoods.logs[self.engine.layout.spans[position]].copy()
            )

    def refuse(self) -> NoReturn:
        clash = sorted(self._clash([], list(range(len(self.entries)))))
        names = [self.net.names[self.entries[index].node] for index in clash]
        listed = ", ".join(map(repr, names[:_NAMES_SHOWN]))
        if len(names) > _NAMES_SHOWN:
            listed += f" and {len(names) - _NAMES_SHOWN} more"
        if len(names) == 1:
            message = f"The finding on {listed} is impossible: it needs a state that has probability zero."
        elif any(self.entries[index].hold for index in clash):
            message = f"The findings on {listed} cannot all be met. Retract or loosen one of them."
        else:
            message = f"The findings on {listed} are impossible together. Retract one of them."
        raise ImpossibleEvidence(message, names)

    def _clash(self, kept: list[int], candidates: list[int]) -> list[int]:
        """A part of `candidates`, none of it spare, that `kept` cannot hold with, as it cannot with all."""
        if len(candidates) == 1:
            return candidates
        first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        if not self._can_hold(kept + first):
            return self._clash(kept, first)
        from_second = self._clash(kept + first, second)
        if not self._can_hold(kept + from_second):
            return from_second
        return self._clash(kept + from_second, first) + from_second

    def _can_hold(self, indices: list[int]) -> bool:
        engine, likelihoods = self.engine, Likelihoods.neutral(len(self.engine.neutral))
        entries = [self.entries[index] for index in indices]
        for entry in entries:
            likelihoods.set_logs(engine.layout.spans[entry.node], entry.logs)
        try:
            if holds := [entry.hold for entry in entries if entry.hold]:
                return meet(engine, likelihoods, holds)
            program = engine.prepare(likelihoods, ~engine.everything, total=False)
        except TooComplex:  # fewer findings can be harder; the set named is then larger than it need be
            return True
        return program.beliefs(likelihoods).log_probability > -np.inf


def _log_ratio(log_q: Floats, log_p: Floats) -> Floats:
    logs = log_q - np.where(log_q > -np.inf, log_p, 0)
    return logs - np.max(logs)


def weights_of(node: Node, finding: Finding) -> Floats:
    """The likelihood of a finding that needs no inference."""
    if isinstance(finding, Likelihood):
        weights = _in_state_order(node, finding.weights)
        return weights / np.max(weights)
    if isinstance(finding, list | tuple | set | Mapping | np.ndarray):
        raise EvidenceError(
            f"The finding on {node.name!r} is a {type(finding).__name__}. "
            "Say what it means with OneOf(...), Likelihood(...) or Probabilities(...)."
        )
    named = np.zeros(len(node.states))
    for state in finding.states if isinstance(finding, OneOf | Not) else [finding]:
        named[node.index(state)] = 1
    if isinstance(finding, Not) and named.all():
        raise ImpossibleEvidence(f"The finding on {node.name!r} rules out all of its states.", [node.name])
    return 1 - named if isinstance(finding, Not) else named


def _in_state_order(node: Node, weights: Weights) -> Floats:
    if not isinstance(weights, Mapping):
        if len(weights) != len(node.states):
            raise EvidenceError(
                f"Node {node.name!r} has {len(node.states)} states, "
                f"but its finding gives {len(weights)} numbers."
            )
        return np.array(weights)
    states = [node.index(state) for state in weights]
    if len(set(states)) < len(states):
        raise EvidenceError(f"The finding on {node.name!r} names one state twice.")
    ordered = np.zeros(len(node.states))
    ordered[states] = list(weights.values())
    return ordered
