"""The syntax that Hugin's NET and Netica's DNE share: `head { field = value; head { ... } }`."""

import re
from dataclasses import dataclass, field

from beliefnet.formats import limits
from beliefnet.formats.numerals import Run
from beliefnet.formats.scanner import STRING, Scanner, unquoted
from beliefnet.formats.source import at

_VALUE = rf'(?>[^;{{}}="]++|{STRING})*+'
_FIELD = re.compile(rf"([\w.-]++)\s*+=({_VALUE})([;{{])")
_REST_OF_VALUE = re.compile(rf"{_VALUE}([;{{])")
_HEAD = re.compile(r'(\w++)([^;{}="]*+)\{')
_ITEM = re.compile(rf'{STRING}|[^\s,()"]+')


@dataclass(slots=True)
class Block:
    kind: str
    head: str
    line: int
    fields: dict[str, list[Run]] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    def run(self, name: str) -> Run | None:
        runs = self.fields.get(name, [])
        if len(runs) > 1:
            raise at(runs[1].line, f"The field {name!r} is repeated.")
        return runs[0] if runs else None

    def items(self, name: str) -> list[str]:
        """A field's words and strings, without brackets or quotes."""
        run = self.run(name)
        return list(map(unquoted, _ITEM.findall(limits.short_list(run.text)))) if run else []

    def text(self, name: str) -> str:
        return " ".join(self.items(name))


def parse(scanner: Scanner) -> Block:
    """The whole file, as a block without a head."""
    return _filled(Block("", "", 1), scanner, 0)


def _filled(block: Block, scanner: Scanner, depth: int) -> Block:
    if depth > limits.MAX_NESTING:
        raise at(block.line, f"This is past the limit of {limits.MAX_NESTING} levels of nesting.")
    while not (scanner.skip("}") if depth else scanner.finished):
        line = scanner.line
        if match := scanner.take(_FIELD):
            block.fields.setdefault(match[1], []).append(Run(match[2], line))
            end = match[3]
            while end == "{":  # a value with fields of its own, such as a font
                _filled(Block("", "", line), scanner, depth + 1)
                end = scanner.need(_REST_OF_VALUE, "';'")[1]
        else:
            head = scanner.need(_HEAD, "'field = value;' or a block in braces")
            block.blocks.append(_filled(Block(head[1], head[2].strip(), line), scanner, depth + 1))
            scanner.skip(";")
    return block
