"""The sentences that open an Evidence Analysis Report."""

from __future__ import annotations

import math
from collections.abc import Iterator
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from beliefnet.model import Likelihood, Mean, Not, Probabilities
from beliefnet.views import wording
from beliefnet.views.blocks import Verdict
from beliefnet.views.monitors import is_event
from beliefnet.views.wording import bits, number, percent

if TYPE_CHECKING:
    from beliefnet.analysis.explain import Check, Explanation
    from beliefnet.analysis.target import Effect
    from beliefnet.inference.marginal import Marginal
    from beliefnet.inference.posterior import Posterior

_PLAUSIBLE = 0.2  # a resolving state less probable than this is no explanation
_UNUSUAL = 0.01
_UNMOVED = 5e-4


def verdict(result: Explanation, *, quick: bool = False) -> Verdict:
    """`quick` leaves out what takes more than a few propagations: pairs of findings and sampled cases."""
    findings, gain = len(result.posterior.evidence), result.information_gain
    headline, tone = wording.headline(gain), wording.tone_of(gain)
    if findings == 0:
        headline, sentences = "No findings have been entered", []
    elif findings == 1:
        headline, sentences = f"One finding: {_named(result, result.checks[0].node)}", [_alone(result)]
    elif tone == "conflict":
        sentences = [_overall(result), *_conflict(result, quick)]
    elif _stands_out(worst := result.checks[0], findings):
        headline, tone = f"The findings do not conflict overall, but {worst.node} stands out", "caution"
        sentences = [_overall(result), _worst(result, result.without(worst.node, [worst.node]))]
    elif tone == "consistent":
        sentences = [_overall(result), _agreement(result)]
    else:
        sentences = [_overall(result)]
    if result.target is None:
        sentences += _consequence(result) if tone != "conflict" else []
    else:
        sentences += _target(result, result.target)
    return Verdict(headline, sentences, tone)


def _named(result: Explanation, name: str) -> str:
    """A finding as a phrase that can stand anywhere in a sentence."""
    match finding := result.posterior.evidence[name]:
        case Likelihood():
            return f"the likelihood on {name}"
        case Probabilities():
            return f"the distribution set for {name}"
        case Mean(change=change) if change is not None:
            return f"{name} {'falling' if change < 0 else 'rising'} by {abs(change):g}"
        case Mean():
            return f"{name} averaging {finding.m:g}"
        case Not():
            return f"{name} ≠ {wording.describe(finding).removeprefix('is not ')}"
    return _is(name, wording.describe(finding).removeprefix("is "))


def _is(name: str, state: str) -> str:
    """A bin such as >0.01 brings its own sign."""
    return f"{name} {state}" if state.startswith(("<", ">")) else f"{name} = {state}"


def _alone(result: Explanation) -> str:
    check = result.checks[0]
    how_likely = f"Its probability is {_chance(check.probability)}. " * is_event(result.posterior, check.node)
    return how_likely + wording.ALONE


def _overall(result: Explanation) -> str:
    gain, findings = result.information_gain, len(result.posterior.evidence)
    if wording.tone_of(gain) == "neutral":
        how = "about as likely as"
    elif abs(gain) > 30:
        how = f"over a billion times {'less' if gain < 0 else 'more'} likely than"
    elif abs(gain) >= 1:
        how = f"{_roughly(2 ** abs(gain))} times {'less' if gain < 0 else 'more'} likely than"
    else:
        change = abs(2**gain - 1)
        how = f"{change:.{0 if change >= 0.01 else 1}%} {'less' if gain < 0 else 'more'} likely than"
    return (
        f"Together, the {'two' if findings == 2 else f'{findings:,}'} findings are {how} if they were "
        f"unrelated: an Information Gain of {bits(gain, signed=True)}, where negative means conflict."
    )


def _stands_out(check: Check, findings: int) -> bool:
    """By chance a support is below -s at most once in 2^s cases, so most scenarios have none this low."""
    return check.support < -math.log2(2 * findings)


def _conflict(result: Explanation, quick: bool) -> Iterator[str]:
    checks = result.checks
    if len(checks) == 2:  # their supports are equal, so neither is more to blame
        first, second = result.posterior.evidence
        expectation = _expectation(result, second, result.without(second, [second]))
        yield f"On its own, {_named(result, first)} {expectation}."
    else:
        gain = (rest := result.without(checks[0].node, [checks[0].node])).information_gain
        after = {"conflict": "still conflict", "consistent": "be consistent", "neutral": "not conflict"}
        yield (
            f"{_worst(result, rest)} "
            f"Without it, the rest would {after[wording.tone_of(gain)]} ({bits(gain, signed=True)})."
        )
        if not quick:
            yield from _pairs(result)
    yield _resolution(result)
    if not quick and (rarity := result.rarity):
        sampled = f"{rarity.cases:,} cases sampled from the network"
        if not rarity.as_conflicting:
            yield f"Not one of {sampled} conflicts this much."
        elif rarity.share < _UNUSUAL:
            yield f"Such a conflict is rare: it arose in {rarity.as_conflicting:,} of {sampled}."
        else:
            yield f"A conflict this strong arises by chance in {percent(rarity.share)} of {sampled}."


def _worst(result: Explanation, rest: Posterior) -> str:
    (name, support), (_, *tied) = result.checks[0][:2], _least_supported(result)
    tie = wording.level_with(tied)
    return (
        f"The finding that fits least is {_named(result, name)} (support {bits(support, signed=True)}{tie}): "
        f"the others {_expectation(result, name, rest)}."
    )


def _least_supported(result: Explanation) -> list[str]:
    lowest = result.checks[0].support
    return [check.node for check in result.checks if wording.tone_of(check.support - lowest) == "neutral"]


def _expectation(result: Explanation, name: str, rest: Posterior) -> str:
    """What the `rest` would say of a finding's node, as a clause that they are the subject of."""
    shown, expected, weights = result.posterior[name], rest[name], result.posterior.likelihoods[name]
    if not is_event(result.posterior, name):
        if _mean(expected) != _mean(shown):
            return f"would put the mean of {name} at {_mean(expected)}, not {_mean(shown)}"
        what = f"{_is(name, shown.states[weights.argmax()])}, which the finding favours,"
        weights = np.eye(len(weights))[weights.argmax()]
    else:
        what = _named(result, name) if len(result.checks) == 2 else "it"
        if shown.node.cuts and isinstance(result.posterior.evidence[name], Real):
            what = (
                f"the range of {name} that holds {'it' if what == 'it' else result.posterior.evidence[name]}"
            )
    drop = (
        f"would give {what} a probability of {_chance(float(expected.probabilities @ weights))}, "
        f"against {_chance(float(shown.prior @ weights))} in general"
    )
    usual = int(expected.probabilities.argmax())
    if shown.node.cuts and expected.mean is not None:
        return f"{drop}, and put the mean of {name} at {_mean(expected)}"
    if len(weights) == 2 or weights[usual]:
        return drop
    return f"{drop}, and point to {_is(name, shown.states[usual])} ({percent(expected.probabilities[usual])})"


def _chance(probability: float) -> str:
    if not 0 < probability < 0.001:
        return percent(probability)
    return f"1 in {_roughly(1 / probability)}" if probability > 1e-12 else _roughly(probability)


def _roughly(factor: float) -> str:
    return number(float(f"{factor:.2g}"))


def _mean(marginal: Marginal, mean: float | None = None) -> str:
    """To the digits that the node's spread makes worth reading, or empty without values."""
    return wording.cell(marginal.mean if mean is None else mean, wording.common_spec(marginal.prior_std or 1))


def _pairs(result: Explanation) -> Iterator[str]:
    clashes = result.clashes
    if clashes.pairs and wording.tone_of(clashes.pairs[0].information_gain) == "conflict":
        first, second, gain = clashes.pairs[0]
        yield (
            f"The sharpest clash{'' if clashes.complete else ' found'} is between {_named(result, first)} "
            f"and {_named(result, second)} ({bits(gain, signed=True)})."
        )
    elif clashes.complete:
        yield "No two findings clash on their own; the conflict arises only in combination."


def _resolution(result: Explanation) -> str:
    start = (
        f", starting with {wording.listing(_least_supported(result), 3)}" if len(result.checks) > 2 else ""
    )
    if not result.resolving:
        return f"No single unobserved state would resolve the conflict, so check the entries{start}."
    best = result.resolving[0]
    state = _is(best.node, best.state)
    if best.posterior < _PLAUSIBLE:
        return (
            f"The state that would best resolve the conflict, {state}, stays improbable "
            f"({_chance(best.posterior)}, up from {_chance(best.prior)}), so check the entries{start}."
        )
    return (
        f"This may be an unusual case rather than a wrong entry: {state} would resolve the conflict, "
        f"and the findings raise its probability from {_chance(best.prior)} to {percent(best.posterior)}."
    ) + f" Observing {best.node} would help to tell." * (
        not result.network[best.node].hidden and best.posterior < 0.99
    )


def _agreement(result: Explanation) -> str:
    worst, best = result.checks[0], result.checks[-1]
    if len(result.checks) == 2:
        return (
            f"They are {_named(result, worst.node)} and {_named(result, best.node)}; each supports the other."
        )
    if wording.tone_of(worst.support) == "conflict":
        return (
            f"The one that fits least is {_named(result, worst.node)} "
            f"(support {bits(worst.support, signed=True)}), but not by enough to stand out."
        )
    return (
        f"No finding goes against the others, and the best supported is {_named(result, best.node)} "
        f"({bits(best.support, signed=True)})."
    )


def _consequence(result: Explanation) -> list[str]:
    post, layout = result.posterior, result.posterior.layout
    shown = np.array([not node.hidden and node.name not in post.evidence for node in result.network])
    moved = layout.totals(np.abs(post.flat - post.flat_prior)) / 2 * shown
    if moved.max() < _UNMOVED:
        return []
    name = result.network.names[moved.argmax()]
    return [f"The largest effect is on {name}, {_movement(post[name])}."]


def _movement(marginal: Marginal) -> str:
    """By its mean if that shows, or else by the state that gains most."""
    before, after = _mean(marginal, marginal.prior_mean), _mean(marginal)
    if marginal.change and before != after:
        return f"whose mean {'rises' if marginal.change > 0 else 'falls'} from {before} to {after}"
    state = int((marginal.probabilities - marginal.prior).round(12).argmax())
    return (
        f"where the probability of {marginal.states[state]} rises from {percent(marginal.prior[state])} "
        f"to {percent(marginal.probabilities[state])}"
    )


def _mover(result: Explanation, marginal: Marginal) -> Iterator[str]:
    most, *others = result.effects
    rest = result.without(most.node, [marginal.name])[marginal.name]
    if _mean(rest) != _mean(marginal):
        without = f"the mean would be {_mean(rest)}"
    elif abs(rest[most.state] - marginal[most.state]) >= _UNMOVED:
        without = f"the probability of {most.state} would be {percent(rest[most.state])}"
    else:
        return
    tie = wording.level_with([other.node for other in others if math.isclose(_size(other), _size(most))])
    yield f"The finding that moves it most is {_named(result, most.node)}{tie}: without that, {without}."


def _size(effect: Effect) -> float:
    return abs(effect.mean_change or effect.shift)


def _target(result: Explanation, target: str) -> Iterator[str]:
    marginal = result.posterior[target]
    if np.abs(marginal.probabilities - marginal.prior).max() >= _UNMOVED:
        yield f"The target is {target}, {_movement(marginal)}."
    elif result.effects:
        yield f"On balance, the evidence leaves the target, {target}, where it was."
    if len(result.effects) > 1 and result.effects[0].shift >= _UNMOVED:
        yield from _mover(result, marginal)
    if result.leads and (lead := result.leads[0]).share >= 0.001:
        yield (
            f"The most informative node to observe next is {lead.node}, which would remove "
            f"{percent(lead.share)} of the remaining uncertainty about {target}."
        )
    elif result.leads:
        yield f"No single further observation would say much about {target}."
