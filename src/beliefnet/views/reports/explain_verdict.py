"""The sentences that open an Evidence Analysis Report."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from beliefnet.model import Likelihood, Probabilities
from beliefnet.views import wording
from beliefnet.views.blocks import Tone, Verdict
from beliefnet.views.wording import bits, number, percent

if TYPE_CHECKING:
    from beliefnet.analysis.explain import Check, Explanation

_SLIGHT_BITS = 0.25
_PLAUSIBLE = 0.2  # a resolving state less probable than this is no explanation
_UNUSUAL = 0.01
_UNMOVED = 5e-4


def verdict(result: Explanation, *, quick: bool = False) -> Verdict:
    """`quick` leaves out what takes more than a few propagations: pairs of findings and sampled cases."""
    findings, gain = len(result.posterior.evidence), result.information_gain
    tone: Tone = wording.tone_of(gain)
    slightly = abs(gain) < _SLIGHT_BITS
    if findings == 0:
        headline, sentences = "No findings have been entered", []
    elif findings == 1:
        headline, sentences = f"One finding: {named(result, result.checks[0].node)}", [_alone(result)]
    elif tone == "conflict":
        headline = "The findings conflict" + " slightly" * slightly
        sentences = [_overall(result), *_conflict(result, quick)]
    elif _stands_out(worst := result.checks[0], findings):
        headline, tone = f"The findings do not conflict overall, but {worst.node} stands out", "caution"
        sentences = [_overall(result), _worst(result, worst)]
    elif tone == "consistent":
        headline = "The findings are consistent" + ", though only weakly related" * (
            slightly and findings == 2
        )
        sentences = [_overall(result), _agreement(result)]
    else:
        headline, sentences = "The findings neither agree nor conflict", [_overall(result)]
    if result.target is None:
        sentences += _consequence(result) if tone != "conflict" else []
    else:
        sentences += _target(result, result.target)
    return Verdict(headline, sentences, tone)


def named(result: Explanation, name: str) -> str:
    """A finding as a phrase that can stand anywhere in a sentence."""
    finding = result.posterior.evidence[name]
    if isinstance(finding, Likelihood | Probabilities):
        return f"the {'likelihood' if isinstance(finding, Likelihood) else 'distribution'} given for {name}"
    text = wording.describe(finding)
    if text.startswith("is not "):
        return f"{name} ≠ {text.removeprefix('is not ')}"
    if text.startswith("is "):
        return _is(name, text.removeprefix("is "))
    return (
        f"{name} with its {text.partition(',')[0].replace('mean ', 'mean at ').replace('at moved', 'moved')}"
    )


def _is(name: str, state: str) -> str:
    """A bin such as >0.01 brings its own sign."""
    return f"{name} {state}" if state.startswith(("<", ">")) else f"{name} = {state}"


def _alone(result: Explanation) -> str:
    chance = result.checks[0].probability
    how_likely = f" Its probability is {percent(chance)}." if _is_sharp(result, result.checks[0].node) else ""
    return f"It takes two findings to agree or conflict.{how_likely}"


def _overall(result: Explanation) -> str:
    gain, findings = result.information_gain, len(result.posterior.evidence)
    if wording.tone_of(gain) == "neutral":
        how = "about as likely as"
    elif abs(gain) > 30:
        how = f"over a billion times {'less' if gain < 0 else 'more'} likely than"
    elif abs(gain) >= 1:
        how = f"{number(float(f'{2 ** abs(gain):.2g}'))} times {'less' if gain < 0 else 'more'} likely than"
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
        first, second = checks
        yield f"On its own, {named(result, first.node)} {_expectation(result, second)}."
    else:
        rest = result.information_gain - checks[0].support
        after = {"conflict": "still conflict", "consistent": "be consistent", "neutral": "not conflict"}
        yield (
            f"{_worst(result, checks[0])} "
            f"Without it, the rest would {after[wording.tone_of(rest)]} ({bits(rest, signed=True)})."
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


def _worst(result: Explanation, check: Check) -> str:
    return (
        f"The finding that fits least is {named(result, check.node)} "
        f"(support {bits(check.support, signed=True)}): the others {_expectation(result, check)}."
    )


def _expectation(result: Explanation, check: Check) -> str:
    """What the other findings would say of this one's node, as a clause that they are the subject of."""
    name, is_sharp = check.node, _is_sharp(result, check.node)
    marginal, weights = result.posterior[name], result.posterior.likelihoods[name]
    if check.expected_mean is not None and not is_sharp:
        return f"would put the mean of {name} at {number(check.expected_mean)}, not {number(marginal.mean)}"
    if not is_sharp:
        state = int(weights.argmax())
        return (
            f"would give {_is(name, marginal.states[state])}, which the finding favours, a probability of "
            f"{percent(result.expected[name][state])}, against {percent(marginal.prior[state])} in general"
        )
    drop = (
        f"would give {named(result, name) if len(result.checks) == 2 else 'it'} a probability of "
        f"{percent(check.probability_given_others)}, against {percent(check.probability)} in general"
    )
    if len(weights) == 2 or weights[marginal.states.index(check.expected_state)]:
        return drop
    if marginal.node.cuts and check.expected_mean is not None:
        return f"{drop}, and put the mean of {name} at {number(check.expected_mean)}"
    return f"{drop}, and point to {_is(name, check.expected_state)} ({percent(check.expected_probability)})"


def _is_sharp(result: Explanation, name: str) -> bool:
    """Whether the finding is an event, with a probability that means something."""
    return bool(np.isin(result.posterior.likelihoods[name], (0, 1)).all())


def _pairs(result: Explanation) -> Iterator[str]:
    clashes = result.clashes
    if clashes.pairs and wording.tone_of(clashes.pairs[0].information_gain) == "conflict":
        first, second, gain = clashes.pairs[0]
        yield (
            f"The sharpest clash{'' if clashes.complete else ' found'} is between {named(result, first)} and "
            f"{named(result, second)} ({bits(gain, signed=True)})."
        )
    elif clashes.complete:
        yield "No two findings clash on their own; the conflict arises only in combination."


def _resolution(result: Explanation) -> str:
    start = f", starting with {result.checks[0].node}" if len(result.checks) > 2 else ""
    if not result.resolving:
        return f"No single unobserved state would resolve the conflict, so check the entries{start}."
    best = result.resolving[0]
    state = _is(best.node, best.state)
    if best.posterior < _PLAUSIBLE:
        return (
            f"Only improbable states would resolve the conflict (the likeliest, {state}, stands at "
            f"{percent(best.posterior)}), so check the entries{start}."
        )
    return (
        f"This may be an unusual case rather than a wrong entry: {state} would resolve the conflict, "
        f"and the findings raise its probability from {percent(best.prior)} to {percent(best.posterior)}."
    )


def _agreement(result: Explanation) -> str:
    worst, best = result.checks[0], result.checks[-1]
    if len(result.checks) == 2:
        return (
            f"Each of {named(result, worst.node)} and {named(result, best.node)} makes the other more likely."
        )
    if wording.tone_of(worst.support) == "conflict":
        return (
            f"The one that fits least is {named(result, worst.node)} "
            f"(support {bits(worst.support, signed=True)}), but not by enough to stand out."
        )
    return (
        f"No finding goes against the others, and the best supported is {named(result, best.node)} "
        f"({bits(best.support, signed=True)})."
    )


def _consequence(result: Explanation) -> list[str]:
    post, layout = result.posterior, result.posterior.layout
    shown = np.array([not node.hidden and node.name not in post.evidence for node in result.network])
    rises = np.where(shown[layout.owners], post.flat - post.flat_prior, 0)
    if rises.max() < _UNMOVED:
        return []
    name = result.network.names[layout.owners[rises.argmax()]]
    return [f"The largest effect is on {name}, {_movement(result, name)}."]


def _movement(result: Explanation, name: str) -> str:
    marginal = result.posterior[name]
    if marginal.change is not None:
        way = "rises" if marginal.change > 0 else "falls"
        return f"whose mean {way} from {number(marginal.prior_mean)} to {number(marginal.mean)}"
    state = int((marginal.probabilities - marginal.prior).round(12).argmax())
    return (
        f"where the probability of {marginal.states[state]} rises from {percent(marginal.prior[state])} "
        f"to {percent(marginal.probabilities[state])}"
    )


def _target(result: Explanation, target: str) -> Iterator[str]:
    marginal = result.posterior[target]
    if np.abs(marginal.probabilities - marginal.prior).max() >= _UNMOVED:
        yield f"The target is {target}, {_movement(result, target)}."
    elif result.effects:
        yield f"The findings leave the target, {target}, where it was."
    if len(result.effects) > 1 and (most := result.effects[0]).shift >= _UNMOVED:
        if most.mean_change is None or marginal.mean is None:
            without = f"the probability of {most.state} would be {percent(most.without)}"
        else:
            without = f"the mean would be {number(marginal.mean - most.mean_change)}"
        yield f"The finding that moves it most is {named(result, most.node)}: without that, {without}."
    if result.leads and (lead := result.leads[0]).share >= 0.001:
        yield (
            f"The most informative node to observe next is {lead.node}, which would remove "
            f"{percent(lead.share)} of the remaining uncertainty about {target}."
        )
    elif result.leads:
        yield f"No single further observation would say much about {target}."
