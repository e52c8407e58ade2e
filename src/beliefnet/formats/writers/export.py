"""What the writers of other programs' formats share: legal labels, and saying what did not fit."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from beliefnet.formats import limits
from beliefnet.formats.annotations import EXTRAS, annotation
from beliefnet.formats.assembly import UNNAMED
from beliefnet.formats.family import Variable
from beliefnet.formats.native import fields_to_json
from beliefnet.model import Network, Node

Spelling = Callable[[str], str]

_UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff"

_LONGEST = 900  # pyAgrum ends the process at a word or string of 1,000 characters
_SIGNS = {"<=": "le_", ">=": "ge_", "<": "lt_", ">": "gt_", "&": "_and_", "%": "_pct", "+": "_plus", "-": "m"}
_SIGN = re.compile(r"<=|>=|[<>&%+]|(?<![\w.])-(?=\.?\d)")
_EXTRAS = {
    "values": "state values",
    "cuts": "the cuts between bins",
    "variances": "variances within bins",
    "hidden": "which nodes are hidden",
    "column": "how columns were read",
}


@dataclass(frozen=True)
class Dialect:
    """How a format spells node names, states and titles. Legal text must come back unchanged."""

    label: str
    name: Spelling
    state: Spelling
    title: Spelling
    fold_case: bool = True  # whether some reader takes `a` and `A` for one node
    titles_name_nodes: bool = False  # whether some reader needs them to differ


class Export:
    """A network as a format can hold it. `variables` maps each node's own name to what is written."""

    def __init__(
        self,
        net: Network,
        dialect: Dialect,
        positions: Sequence[Sequence[float] | None] | None = None,
        reordered: bool = False,
    ) -> None:
        limits.check(sum(node.table.size for node in net), limits.MAX_CELLS, "table cells")
        self.net, self.dialect = net, dialect
        self.name = _distinct([net.name or UNNAMED], dialect.title)[0]
        self.variables: dict[str, Variable] = {}
        names = _distinct(net.names, dialect.name, str.lower if dialect.fold_case else str)
        titles = [node.title or node.name for node in net]
        if dialect.titles_name_nodes:
            titles = _distinct(titles, dialect.title)
        for place, (node, name) in enumerate(zip(net, names, strict=True)):
            written = Variable(name, _distinct(node.states, dialect.state), line=0)
            if node.title or name != node.name or titles[place] != name:
                written.title = _distinct([titles[place]], dialect.title)[0]
            written.position = positions[place] if positions else node.position
            written.place = place if reordered else None
            written.annotation = annotation(node, written)
            self.variables[node.name] = written

    def __iter__(self) -> Iterator[tuple[Node, Variable]]:
        return zip(self.net, self.variables.values(), strict=True)

    def parents(self, node: Node) -> list[str]:
        return [self.variables[parent].name for parent in node.parents]

    def notes(self) -> list[str]:
        label, notes = self.dialect.label, []
        changes = {
            "node name": [(node.name, written.name) for node, written in self],
            "state label": [pair for node, to in self for pair in zip(node.states, to.states, strict=True)],
            "title": [(node.title, written.title or "") for node, written in self if node.title],
        }
        for what, pairs in changes.items():
            if changed := [(old, new) for old, new in pairs if old != new]:
                count = f"{len(changed):,} {what}s were" if changed[1:] else f"1 {what} was"
                old, new = changed[0]
                notes.append(
                    f"{count} respelled for {label}: other programs will see {new!r} for {old!r}. "
                    "beliefnet reads back the original."
                )
        used = {key for node in self.net for key in fields_to_json(node, EXTRAS)}
        if extras := [_EXTRAS.get(key, key) for key in EXTRAS if key in used]:
            notes.append(f"In {label}, only beliefnet will read these: {', '.join(extras)}.")
        if self.net.name and self.name != self.net.name:
            notes.append(f"The network's name became {self.name!r}.")
        if self.net.learned is not None:
            notes.append(f"{label} does not keep how the network was learned; .json does.")
        return notes


def identifier(text: str, prefix: str, reserved: Sequence[str] = ()) -> str:
    """Letters, digits and underscores after a letter, still readable: `<=-0.5` gives `le_m0_5`."""
    if not re.fullmatch(r"[A-Za-z]\w*", text, re.A):
        text = unaccented(_SIGN.sub(lambda sign: _SIGNS[sign[0]], text))
        text = re.sub(r"[\W_]+", "_", text).strip("_")
    if not text[:1].isalpha():
        return prefix + text
    return f"{text}_" if text in reserved else text


def without(unsafe: str = "(?!)") -> Spelling:
    """A spelling that keeps everything but unprintable characters, outer spaces and what `unsafe` matches."""
    pattern = re.compile(f"(?:[{_UNPRINTABLE}]|{unsafe})+")
    return lambda text: pattern.sub(" ", text).strip() or "_"


def annotation_fields(written: Variable) -> dict[str, str]:
    """The annotation in pieces, named `beliefnet`, `beliefnet_2` and so on."""
    text = written.annotation or ""
    pieces = (text[start : start + _LONGEST] for start in range(0, len(text), _LONGEST))
    return {f"beliefnet_{k}" if k > 1 else "beliefnet": piece for k, piece in enumerate(pieces, 1)}


def unaccented(text: str) -> str:
    """The text in ASCII: `é` gives `e`, and `温` its code, `u6e29`."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return "".join(c if c.isascii() else f"u{ord(c):x}" if c.isalnum() else "_" for c in letters)


def rows(node: Node, separator: str) -> list[str]:
    """Each row of the table, with digits enough to read back exactly."""
    return [separator.join(map(repr, row)) for row in node.table.reshape(-1, len(node.states)).tolist()]


def coordinates(position: Sequence[float], separator: str) -> str:
    return separator.join(repr(float(number)).removesuffix(".0") for number in position)


def _distinct(labels: Sequence[str], spelling: Spelling, key: Spelling = str) -> list[str]:
    """Labels that are legal keep their spelling; the others are numbered where they would clash."""
    spelled = [spelling(label[:_LONGEST])[:_LONGEST].rstrip() for label in labels]
    owners = {key(spelled[k]): k for k in reversed(range(len(labels))) if spelled[k] == labels[k]}
    uses: Counter[str] = Counter()
    for position, stem in enumerate(tuple(spelled)):
        while owners.setdefault(key(spelled[position]), position) != position:
            uses[stem] += 1
            spelled[position] = f"{stem}_{uses[stem] + 1}"
    return spelled
