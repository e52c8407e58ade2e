"""How numbers and findings read, in every view."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from numbers import Integral, Real

from beliefnet.model import Finding, Likelihood, Mean, Not, OneOf, Probabilities
from beliefnet.model.findings import Weights
from beliefnet.views.blocks import Monitor, Table, Tone

SIGN = "Negative Information Gain means that the findings conflict; positive, that they are consistent."
ALONE = "It takes two findings to conflict, which shows as a negative Information Gain."

_METHODS = {"minxent": "", "binary": " (Binary)", "shift": " (Value Shift)"}
_HOLDS = {None: "", "mean": " and fixed", "probabilities": ", probabilities fixed"}
_NEGLIGIBLE_BITS = 0.005  # what rounds to 0.00
_SLIGHT_BITS = 0.25
# Control characters, line separators, overrides of the writing direction, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """`text` with anything that could steer a terminal spelled out as an escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, length: int) -> str:
    """Printable text of at most `length` characters. It keeps both ends, as either may tell names apart."""
    text = printable(text)
    tail = (length - 1) // 3
    return text if len(text) <= length else f"{text[: length - 1 - tail]}…{text[len(text) - tail :]}"


def number(value: float | None, signed: bool = False) -> str:
    """Three significant digits, and every digit before the point."""
    if value is None or not math.isfinite(value):
        return _not_finite(value)
    sign = "+" if signed and value else ""
    if 100 <= abs(value) < 1e15:
        return f"{value:{sign},.0f}"
    return f"{value + 0.0:{sign}.3g}"


def percent(probability: float) -> str:
    """A probability in which nearly impossible and nearly certain differ from 0% and 100%."""
    if math.isnan(probability):
        return ""
    if probability <= 0 or probability >= 1 - 1e-15:
        return f"{probability:.0%}"
    return "<0.1%" if probability < 0.001 else ">99.9%" if probability > 0.999 else f"{probability:.1%}"


def bits(value: float, signed: bool = False) -> str:
    return f"{cell(value, '+,.2f' if signed else ',.2f')} bits"


def chance(log_loss: float) -> str:
    """The probability that has this log-loss, even if it is too small for a float."""
    if log_loss < 1000:
        return number(2.0**-log_loss)
    exponent, fraction = divmod(-log_loss * math.log10(2), 1)
    return f"{10**fraction:.3g}e{exponent:.0f}"


def count(amount: float, noun: str, plural: str = "") -> str:
    return f"{amount:,.0f} {noun if amount == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], most: int = 5) -> str:
    """'a, b and c', or the first few and how many more."""
    listed = list(items)
    if len(listed) > most:
        listed[most - 1 :] = [f"{len(listed) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))


def level_with(others: Sequence[str]) -> str:
    """A clause that owns up to a tie, if there is one."""
    return f", level with {listing(others, 3)}" if others else ""


def is_list(sentences: Sequence[str]) -> bool:
    """Whether these read better as bullet points than as paragraphs."""
    return len(sentences) > 2


def common_spec(scale: float) -> str:
    """A format that gives three significant digits to a number of this size."""
    return f",.{max(0, 2 - math.floor(math.log10(scale)))}f" if 1e-7 < scale < 1e15 else ".3g"


def column_spec(values: Iterable[float]) -> str:
    return common_spec(max((abs(value) for value in values if math.isfinite(value)), default=0))


def figures(values: Sequence[float]) -> list[str]:
    """Numbers that stand in one column, at one precision, and signed if any is negative."""
    spec = column_spec(values)
    sign = "+" if any(value < 0 for value in values) else ""
    return [cell(float(value), sign + spec) for value in values]


def cell(value: object, spec: str = "") -> str:
    """A table's cell. The spec '%' stands for `percent`; any other is Python's."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(cell(item, spec) for item in value)
    if not isinstance(value, Real):
        return str(value)
    if not math.isfinite(value):
        return _not_finite(float(value))
    if spec == "%":
        return percent(float(value))
    if spec:
        text = format(value, spec)
        return text if text.strip("+-0.,%") else text.lstrip("+-")  # zero has no sign
    if isinstance(value, Integral):
        return str(value)
    amount = float(value)
    return number(amount) if amount.is_integer() else format(amount, common_spec(abs(amount)))


def cells(table: Table, heading: str, rows: int) -> list[str]:
    """The first `rows` cells of a column."""
    return [cell(value, table.formats.get(heading, "")) for value in islice(table.columns[heading], rows)]


def moments(monitor: Monitor) -> list[str]:
    """A monitor's mean, its change and its spread, then its mean in the data, at one precision."""
    if monitor.mean is None:
        return []
    change = 0.0 if monitor.mean_before is None else monitor.mean - monitor.mean_before
    spec = common_spec(max(monitor.std or 0, abs(change)) or abs(monitor.mean) or 1)
    text = f"mean {cell(monitor.mean, spec)}"
    if monitor.mean_before is not None:
        text += f" ({cell(change, '+' + spec)})"
    if monitor.std is not None:
        text += f", sd {cell(monitor.std, spec)}"
    in_data = cell(monitor.mean_in_data, spec)
    return [text, f"mean in the data {in_data}"] if in_data else [text]


def tone_of(information_gain: float) -> Tone:
    if abs(information_gain) < _NEGLIGIBLE_BITS:
        return "neutral"
    return "conflict" if information_gain < 0 else "consistent"


def headline(information_gain: float) -> str:
    slight = abs(information_gain) < _SLIGHT_BITS
    return {
        "conflict": "The findings conflict" + " slightly" * slight,
        "consistent": "The findings are consistent" + ", though only slightly" * slight,
        "neutral": "The findings neither agree nor conflict",
    }[tone_of(information_gain)]


def describe(finding: Finding) -> str:
    """A finding as it reads after its node's name."""
    match finding:
        case OneOf(states=states):
            return f"is {' or '.join(map(_state, states))}"
        case Not(states=states):
            return f"is not {' or '.join(map(_state, states))}"
        case Likelihood(weights=weights):
            return f"likelihood {_weights(weights)}"
        case Probabilities(q=q, fixed=fixed):
            return f"probabilities {_weights(q)}{', fixed' if fixed else ''}"
        case Mean(m=m, change=change, method=method, fix=fix):
            aim = f"mean moved by {change:+g}" if m is None else f"mean set to {m:g}"
            return aim + _METHODS[method] + _HOLDS[fix]
    return f"is {_state(finding)}"


def _state(state: object) -> str:
    return f"{state:.12g}" if isinstance(state, float) else str(state)


def _weights(weights: Weights) -> str:
    if isinstance(weights, Mapping):
        return ", ".join(f"{_state(state)}: {weight:.3g}" for state, weight in weights.items())
    return ", ".join(f"{weight:.3g}" for weight in weights)


def _not_finite(value: float | None) -> str:
    return "" if value is None or math.isnan(value) else "∞" if value > 0 else "-∞"
