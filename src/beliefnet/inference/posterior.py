"""What follows from the evidence."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from beliefnet.display import Displayable
from beliefnet.errors import EvidenceError
from beliefnet.inference import cases
from beliefnet.inference.beliefs import LN2, Beliefs, Likelihoods
from beliefnet.inference.budget import memory_budget, too_complex
from beliefnet.inference.engine import Engine, engine_for
from beliefnet.inference.layout import Layout
from beliefnet.inference.marginal import Marginal
from beliefnet.inference.program import Program
from beliefnet.inference.resolving import refuse, resolve
from beliefnet.model import Evidence, Finding, Network
from beliefnet.model.arrays import Codes, Flags, Floats

if TYPE_CHECKING:
    import polars as pl


class Posterior(Displayable):
    """`posterior[name]` is a node's distribution given the evidence. All measures are in bits.

    The `flat` arrays have an entry for each state of each node, placed by `layout`; they hold answers only
    for `nodes`. Any other node is worked out when it is asked for.
    """

    def __init__(
        self, net: Network, evidence: Evidence | None = None, nodes: Iterable[str] | None = None
    ) -> None:
        self._engine = engine = engine_for(net)
        self.network, self.layout, self._spans = net, engine.layout, engine.layout.spans
        self.evidence = evidence = evidence.copy() if type(evidence) is dict else checked_evidence(evidence)
        if nodes is None:
            self.nodes, self._asked, self._answered = net.names, engine.everything, engine.positions
        else:
            self.nodes = tuple(net.names[position] for position in dict.fromkeys(_positions(net, nodes)))
            self._asked = self._flags(self.nodes)
            self._answered = {name: net.index(name) for name in self.nodes}
        self._likelihoods = likelihoods = resolve(net, engine, evidence)
        self._beliefs = beliefs = engine.prepare(likelihoods, self._asked, total=nodes is None).beliefs(
            likelihoods
        )
        if beliefs.log_probability == -math.inf:
            refuse(net, engine, evidence)
        self.flat = beliefs.marginals

    def __getitem__(self, name: str) -> Marginal:
        try:
            position, flat = self._answered[name], self.flat
        except (KeyError, TypeError):
            position = self.network.index(name)
            flat = self._engine.beliefs_of(position, self._likelihoods).marginals
        marginal = Marginal()
        marginal.posterior, marginal.node = self, self.network.nodes[position]
        marginal.probabilities = flat[self._spans[position]]
        return marginal

    def __iter__(self) -> Iterator[str]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __contains__(self, name: object) -> bool:
        return name in self.nodes

    def __repr__(self) -> str:
        return f"<Posterior of {len(self.nodes)} nodes given {len(self.evidence)} findings>"

    @cached_property
    def log_loss(self) -> float:
        """-log P(evidence)."""
        beliefs, engine = self._beliefs, self._engine
        if not self.evidence:
            return 0.0
        if not (engine.standing or self._asked is engine.everything):
            beliefs = engine.prepare(self._likelihoods, ~engine.everything).beliefs(self._likelihoods)
        return max(0.0, -beliefs.log_probability)

    @property
    def probability(self) -> float:
        """P(evidence), which is 0.0 when it is too small for a float; `log_loss` never is."""
        return math.exp2(-self.log_loss)

    @cached_property
    def straw_log_loss(self) -> float:
        """The log-loss if the findings' nodes were independent."""
        return max(0.0, -float(self._log_alone.sum()))

    @property
    def information_gain(self) -> float:
        """Negative if the findings conflict, positive if they are consistent."""
        gain = self.straw_log_loss - self.log_loss if len(self.evidence) > 1 else 0.0
        return gain if abs(gain) > 1e-13 * (1 + self.log_loss) else 0.0  # rounding is not a conflict

    @cached_property
    def likelihoods(self) -> dict[str, Floats]:
        """The λ that each finding came to, scaled to a largest entry of 1."""
        return self._by_finding(self._likelihoods.values.copy())

    @property
    def flat_prior(self) -> Floats:
        return self._prior.marginals

    @cached_property
    def flat_bayes_factors(self) -> Floats:
        """-inf for a state that the evidence rules out, and NaN for one that was never possible."""
        prior = self._prior.logs
        return (self._beliefs.logs - np.where(prior > -np.inf, prior, np.nan)) / LN2

    def prior_of(self, name: str) -> Floats:
        position = self.network.index(name)
        prior = self._prior if self._asked[position] else self._engine.prior(self._flags([name]))
        return prior.marginals[self._spans[position]]

    def given_others(self) -> dict[str, Floats]:
        """What each finding's node would show given the other findings' likelihoods."""
        return self._by_finding(np.exp(self._log_given_others))

    def support(self) -> dict[str, float]:
        """How much Information Gain each finding adds to that of the others."""
        gains = self._log_expected(self._log_given_others) - self._log_alone
        return dict(zip(self.evidence, np.where(np.abs(gains) > 1e-13, gains, 0).tolist(), strict=True))

    def joint(self, names: Sequence[str]) -> Floats:
        """The distribution of a few nodes together, with an axis for each."""
        layout = self.layout
        positions = _positions(self.network, names)
        if not positions or len(set(positions)) < len(positions):
            raise EvidenceError("A joint distribution needs one or more nodes, each named once.")
        cells = math.prod(layout.cards[positions].tolist())
        if 64 * cells > memory_budget():
            raise too_complex(64.0 * cells, cells)
        # The joint is the family of a child of these nodes that has a single state.
        wider = Layout([*layout.cards, 1], [*layout.parents, positions], [*layout.order, len(layout)])
        engine = Engine(wider, np.append(self._engine.tables, np.ones(cells)))
        likelihoods = Likelihoods(
            np.append(self._likelihoods.values, 1), np.append(self._likelihoods.logs, 0)
        )
        return wider.table(engine.families(likelihoods, wider.flags([len(layout)])), len(layout))[
            ..., 0
        ].copy()

    def families(self) -> list[Floats]:
        """For each node, the distribution of its parents and itself, shaped like its table."""
        flat = self._engine.families(self._likelihoods, self._engine.everything)
        return [self.layout.table(flat, node) for node in range(len(self.layout))]

    def sum_moments(self, amounts: Mapping[str, ArrayLike]) -> tuple[float, float]:
        """The exact mean and variance of a sum, to which each named node adds an amount for its state."""
        engine, flat = self._engine, np.zeros(len(self.flat))
        for name, by_state in amounts.items():
            flat[self._spans[self.network.index(name)]] = by_state
        program = engine.standing or Program(
            engine.plan(self._likelihoods, self._flags(amounts)), engine.tables
        )
        return program.sum_moments(self._likelihoods, flat)

    def sample_codes(self, n: int, seed: int | None = 0) -> Codes:
        """`n` exact, independent cases given the evidence."""
        return cases.draw(self._engine, self._likelihoods, n, seed)

    def best_case(self) -> tuple[Codes, float]:
        """The most probable case, and the log of its probability given the evidence."""
        codes, log_probability = cases.best(self._engine, self._likelihoods)
        return codes, min(0.0, log_probability + self.log_loss)

    def to_frame(self) -> "pl.DataFrame":
        """A row for each state: node, state, value, prior and posterior."""
        import polars as pl

        positions = [self.network.index(name) for name in self.nodes]
        nodes = [self.network.nodes[position] for position in positions]
        states = self.layout.states_of(np.array(positions, np.int64))
        columns: dict[str, Any] = {
            "node": pl.Series([node.name for node in nodes for _ in node.states], dtype=pl.String),
            "state": pl.Series([state for node in nodes for state in node.states], dtype=pl.String),
            "value": pl.Series(
                [v for node in nodes for v in node.values or [None] * len(node.states)], dtype=pl.Float64
            ),
            "prior": self.flat_prior[states],
            "posterior": self.flat[states],
        }
        return pl.DataFrame(columns)

    def _flags(self, names: Iterable[str]) -> Flags:
        return self.layout.flags([self.network.index(name) for name in names])

    def _by_finding(self, flat: Floats) -> dict[str, Floats]:
        return {name: flat[self._spans[node]] for name, node in zip(self.evidence, self._found, strict=True)}

    def _log_expected(self, log_p: Floats) -> Floats:
        """For each finding, the log of its likelihood's mean under p."""
        sums = np.logaddexp.reduceat(log_p + self._likelihoods.logs, self.layout.starts[:-1])
        return sums[self._found] / LN2

    @cached_property
    def _found(self) -> list[int]:
        return [self.network.index(name) for name in self.evidence]

    @cached_property
    def _prior(self) -> Beliefs:
        return self._engine.prior(None if self._asked.all() else self._asked)

    @cached_property
    def _log_alone(self) -> Floats:
        return self._log_expected(self._engine.prior(self.layout.flags(self._found)).logs)

    @cached_property
    def _log_given_others(self) -> Floats:
        return self._engine.given_others(self._likelihoods, self.layout.flags(self._found))


def checked_evidence(evidence: Evidence | None) -> dict[str, Finding]:
    """A copy, which later changes to the caller's mapping do not reach."""
    if evidence is not None and not hasattr(evidence, "items"):
        raise EvidenceError(f"Evidence maps node names to findings, as a dict does; this is {evidence!r}.")
    return {} if evidence is None else dict(evidence)


def _positions(net: Network, names: Iterable[str]) -> list[int]:
    """Of several nodes, or of one given without a list."""
    is_list = isinstance(names, Iterable) and not isinstance(names, str)
    return [net.index(name) for name in (names if is_list else [names])]  # type: ignore[arg-type]
