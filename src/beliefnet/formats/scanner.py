"""A cursor over the text formats. One pattern takes a whole statement or table, which keeps them fast."""

import re

from beliefnet.errors import FormatError
from beliefnet.formats import limits
from beliefnet.formats.numerals import Run
from beliefnet.formats.source import at, decode, excerpt

# Repeats are possessive, so nothing backtracks. Before Python 3.11.5 they only work on an atomic group.
STRING = r'"(?>[^"\\]++|\\[\s\S])*+"'
C_COMMENTS = r"//(?<!\w://)[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"  # http:// starts none

_SPACE = re.compile(r"\s*+")
_ESCAPE = re.compile(r"\\(?:(.)|\n\s*+(?:\\\|)?)")  # the second kind is Netica's, to continue a line
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"'}


def unquoted(word: str) -> str:
    if not word.startswith('"'):
        return word
    return _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[1], escape[0]) if escape[1] else "", word[1:-1])


class Scanner:
    """Always stands on the start of a token. Comments are gone, and every line keeps its number."""

    def __init__(self, data: bytes, comments: str, marks: tuple[str, ...], string: str = STRING) -> None:
        text = decode(data).rstrip("\x1a")  # old Windows programs end a file with Ctrl-Z
        limits.check(text.count(";") + text.count("{") + text.count('"') // 2, limits.MAX_ITEMS, "statements")
        if any(mark in text for mark in marks):
            limits.check(sum(map(text.count, marks)), limits.MAX_ITEMS, "comments")
            text = re.sub(f"{string}?|{comments}", _without_comment, text)
        self.text = text
        self._counted, self._line = 0, 1
        self.move(0)

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._line

    @property
    def finished(self) -> bool:
        return self.position == len(self.text)

    def move(self, position: int) -> None:
        space = _SPACE.match(self.text, position)
        self.position = space.end() if space else position

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.move(match.end())
        return match

    def need(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        raise self.unexpected(what)

    def skip(self, mark: str) -> bool:
        if found := self.text.startswith(mark, self.position):
            self.move(self.position + len(mark))
        return found

    def expect(self, mark: str) -> None:
        if not self.skip(mark):
            raise self.unexpected(repr(mark))

    def run(self, pattern: re.Pattern[str]) -> Run | None:
        line = self.line
        return Run(match[0], line) if (match := self.take(pattern)) else None

    def words(self, count: int) -> str:
        """The text of the next `count` words, or of as many as are left."""
        return self.need(re.compile(rf"(?>\S++\s*+){{0,{count}}}+"), "numbers")[0]

    def unexpected(self, what: str) -> FormatError:
        found = self.text[self.position : self.position + 80].partition("\n")[0].strip()
        return at(
            self.line, f"Expected {what}, but {f'found {excerpt(found)}' if found else 'the file ends'}."
        )


def _without_comment(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith('"') else " " + "\n" * match[0].count("\n")
