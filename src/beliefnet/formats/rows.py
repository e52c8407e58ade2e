"""What BIF and DSC share: lists of states, and the `probability (child | parents)` block of labelled rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from beliefnet.formats.assembly import Definition, unsupported
from beliefnet.formats.family import Family, Variable
from beliefnet.formats.limits import short_list
from beliefnet.formats.numerals import Run, floats
from beliefnet.formats.scanner import Scanner
from beliefnet.formats.source import at, excerpt
from beliefnet.model.arrays import Floats, Ints

QUOTED = r'"[^"\n]*+"'
PROPERTY = re.compile(rf'property\b((?>[^;"]++|{QUOTED}|")*+);', re.I)

_NAME = re.compile(rf'({QUOTED}|[^{{}};"\n]*+)\s*+\{{')
_TYPE = re.compile(
    r"type\s*+[:=]?\s*+discrete\s*+\[\s*+(\d{1,9})\s*+\]\s*+=?\s*+"
    rf'\{{((?>[^{{}}"]++|{QUOTED})*+)\}}\s*+;?',
    re.I,
)
_BRACKETED = rf'(?>[^()"]++|{QUOTED}|\([^()"]*+\))*+'
_HEADER = re.compile(rf"\(({_BRACKETED})\)\s*+\{{")
_ROW = re.compile(rf"\(({_BRACKETED})\)\s*+:?([^;(){{}}]*+);")
_ROWS = re.compile(rf"(?>\({_BRACKETED}\)[^;(){{}}]*+;\s*+)++")
_KEYWORD = re.compile(r"(table|default)\b\s*+:?", re.I)
_NUMBERS = re.compile(r"[^;{}]*+")
_LABEL = re.compile(rf'{QUOTED}|[^\s,|"]+')


def labels(text: str) -> list[str]:
    """A list divided by commas or by spaces, whose items may be in quotes."""
    if '"' in text:
        return [word.strip('"') for word in _LABEL.findall(text)]
    return text.replace(",", " ").split()


def spaced_labels(text: str, count: int) -> list[str]:
    """As `labels`, but if there are then too many, only commas divide: `very low, high` is two."""
    found = labels(short_list(text))
    if len(found) > count and '"' not in text and text.count(",") == count - 1:
        return [label.strip() for label in text.split(",")]
    return found


def take_states(scanner: Scanner, variable: Variable) -> bool:
    """Reads `type discrete [n] {states}`, if that comes next and the variable has none yet."""
    if variable.states or not (declared := scanner.take(_TYPE)):
        return False
    count = int(declared[1])
    variable.states = spaced_labels(declared[2], count)
    if (listed := len(variable.states)) != count:
        raise at(variable.line, f"Node {variable.name!r} declares {count} states but lists {listed}.")
    return True


def block_name(scanner: Scanner) -> str:
    return scanner.need(_NAME, "a name and '{'")[1].strip().strip('"')


def probability(scanner: Scanner, *, numbered: bool) -> Definition:
    """Reads on from the keyword. The rows of a `numbered` block name states by position."""
    line = scanner.line
    header = short_list(scanner.need(_HEADER, "(node | parents) {")[1])
    names = labels(header if '"' in header else header.replace("|", " "))
    if not names:
        raise at(line, "This table does not say which node it is for.")
    block = _Block(numbered)
    while not scanner.skip("}"):
        if rows := scanner.run(_ROWS):
            block.runs.append(rows)
        elif not scanner.take(PROPERTY):
            keyword = scanner.take(_KEYWORD)
            kind = keyword[1].lower() if keyword else "table"
            if not keyword and scanner.text.startswith(("type", "function"), scanner.position):
                raise unsupported(scanner.line, f"Node {names[0]!r} is defined by a function")
            if not keyword and scanner.text[scanner.position : scanner.position + 1] not in tuple(
                "0123456789."
            ):
                raise scanner.unexpected("a row of probabilities that ends in ';', or '}'")
            if kind in block.whole:
                raise at(scanner.line, f"The {kind} of node {names[0]!r} is repeated.")
            block.whole[kind] = Run(line=scanner.line, text=scanner.need(_NUMBERS, "numbers")[0])
            scanner.expect(";")
    return Definition(names[0], names[1:], line, block.table)


@dataclass
class _Block:
    numbered: bool
    runs: list[Run] = field(default_factory=list)
    whole: dict[str, Run] = field(default_factory=dict)  # the `table` and the `default`

    def table(self, family: Family) -> Floats:
        if "table" in self.whole:
            if self.runs:
                raise at(
                    self.runs[0].line, f"Node {family.child.name!r} has a table, so this row is repeated."
                )
            return family.listed(self.whole["table"], child_slowest=not self.numbered)
        table = np.empty((family.rows, family.width))
        rows = [row for run in self.runs for row in _ROW.findall(run.text)]
        places = self._places(family, [case for case, _ in rows]) if rows else np.empty(0, np.int64)
        counts = np.bincount(places, minlength=family.rows)
        if counts.max() > 1:
            place = int(counts.argmax())
            line = self._line_of(np.flatnonzero(places == place)[1])
            raise at(line, f"The {family.describe(place)} is repeated{_others_missing(counts)}.")
        if len(rows) < family.rows:
            if (default := self.whole.get("default")) is None:
                raise at(family.line, f"The {family.describe(int(counts.argmin()))} is missing.")
            family.check_count(len(numbers := default.numbers()), family.width, default.line)
            table[:] = numbers
        if rows:
            table[places] = self._numbers(family, [numbers for _, numbers in rows], places)

        def line_of(place: int) -> int:
            given = np.flatnonzero(places == place)
            return self._line_of(given[0]) if len(given) else self.whole["default"].line

        return family.checked(table, line_of)

    def _places(self, family: Family, cases: Sequence[str]) -> Ints:
        """Where each row belongs in the table."""
        count = len(family.parents)
        lookups = [
            {str(k) if self.numbered else state: k for k, state in enumerate(parent.states)}
            for parent in family.parents
        ]
        words = labels(" ; ".join(cases) + " ;")
        if words[count :: count + 1] == [";"] * len(cases) and len(words) == len(cases) * (count + 1):
            try:
                places = np.zeros(len(cases), np.int64)
                for axis, lookup in enumerate(lookups):
                    places *= len(lookup)
                    places += np.fromiter(map(lookup.__getitem__, words[axis :: count + 1]), np.int64)
                return places
            except KeyError:
                pass
        return np.array([self._place(family, lookups, case, row) for row, case in enumerate(cases)])

    def _place(self, family: Family, lookups: list[dict[str, int]], case: str, row: int) -> int:
        """One row at a time, for labels with spaces and to say which row is wrong."""
        states = spaced_labels(case, len(lookups))
        if len(states) != len(lookups):
            wanted = f"a state for each of the {len(lookups)} parents of node {family.child.name!r}"
            raise at(self._line_of(row), f"Expected {wanted}, but found {excerpt(case)}.")
        place = 0
        for parent, lookup, state in zip(family.parents, lookups, states, strict=True):
            position = lookup[state] if state in lookup else parent.index(state, self._line_of(row))
            place = place * len(lookup) + position
        return place

    def _numbers(self, family: Family, texts: Sequence[str], places: Ints) -> Floats:
        # A NaN after each row shows, without a loop, whether every row has the right length.
        numbers = floats(" nan ".join(texts) + " nan")
        if numbers is not None and len(numbers) == len(texts) * (family.width + 1):
            padded = numbers.reshape(len(texts), -1)
            if np.isnan(padded[:, -1]).all():
                return padded[:, :-1]
        row = next(k for k, text in enumerate(texts) if (n := floats(text)) is None or len(n) != family.width)
        found = len(Run(texts[row], line := self._line_of(row)).numbers())
        raise at(line, f"The {family.describe(places[row])} has {found} numbers for {family.width} states.")

    def _line_of(self, row: int) -> int:
        starts = ((run, match.start()) for run in self.runs for match in _ROW.finditer(run.text))
        run, start = next(islice(starts, row, None))
        return run.line + run.text.count("\n", 0, start)


def _others_missing(counts: Ints) -> str:
    return "" if counts.all() else ", and others are missing"
