"""XML, read with entities off and nothing fetched."""

import re
from typing import TypeAlias

from lxml import etree

from beliefnet.errors import FormatError
from beliefnet.formats import limits
from beliefnet.formats.numerals import Run
from beliefnet.formats.source import at

Element: TypeAlias = etree._Element

# Old JavaBayes files open with <?XML VERSION="1.0"?>, and pasted ones with a blank line. XML allows neither.
_MISPLACED = re.compile(rb"\A(?:\xef\xbb\xbf)?(\s*+)(?:<\?XML[^>]*+>|(<\?xml[^>]*+>))")
_ENTITIES = "It declares or uses XML entities, which beliefnet never expands."


def parse(data: bytes) -> Element:
    """The root element."""
    limits.check(data.count(b"<") + data.count(b"="), 2 * limits.MAX_ITEMS, "XML tags and attributes")
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True, remove_pis=True
    )
    if (start := _MISPLACED.match(data)) and (start[1] or not start[2]):
        data = (start[2] or b"") + start[1] + data[start.end() :]
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        reason = re.sub(
            r",? (?:use XML_|try XML_|see xml).*|, line \d+, column \d+$", "", error.msg, flags=re.S
        )
        raise at(error.lineno or 1, f"This is not valid XML: {reason.strip().rstrip('.')}.") from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():  # type: ignore[union-attr]
        raise FormatError(_ENTITIES)
    for entity in root.iter(etree.Entity):
        raise at(line(entity), _ENTITIES)
    if root.xpath("/*" * (limits.MAX_NESTING + 1)):
        raise limits.too_deep()
    return root


def line(element: Element) -> int:
    return element.sourceline or 1  # type: ignore[return-value]


def content(element: Element) -> str:
    """The element's own text, around any comments, whose lines still count."""
    parts = [element.text or ""]
    if not len(element):
        return parts[0]
    for child in element:
        parts += ["\n" * (child.text or "").count("\n"), child.tail or ""]
    return " ".join(parts)


class Parts:
    """The children of an element, by tag. Naming the `tags` that matter spares building the others."""

    def __init__(self, element: Element, *tags: str) -> None:
        self.line = line(element)
        self.children: dict[str, list[Element]] = {}
        for child in element.iterchildren(*tags):
            self.children.setdefault(child.tag, []).append(child)

    def all(self, tag: str) -> list[Element]:
        return self.children.get(tag, [])

    def texts(self, tag: str) -> list[str]:
        return [content(child).strip() for child in self.all(tag)]

    def text(self, tag: str) -> str:
        return self.run(tag).text.strip()

    def run(self, tag: str) -> Run:
        """The content of the one child with this tag, which is empty if there is none."""
        found = self.all(tag)
        if len(found) > 1:
            raise at(line(found[1]), f"<{tag}> is repeated.")
        return Run(content(found[0]), line(found[0])) if found else Run("", self.line)
