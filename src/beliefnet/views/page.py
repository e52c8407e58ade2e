"""A document as HTML. The templates escape every value, so users' text stays text."""

import base64
import hashlib
import math
import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from beliefnet import __version__
from beliefnet.views import charts, wording
from beliefnet.views.blocks import Document, Heading
from beliefnet.views.panels import with_panels


def page(document: Document) -> str:
    script = _templates().get_template("tables.js").render()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _render("page.html", document, 5000, 1000, script_digest=digest)


def fragment(document: Document) -> str:
    """Shorter than a page, because a notebook keeps every output in its file."""
    return _render("report.html", document, 200, 24)


def _render(template: str, document: Document, rows: int, monitors: int, **settings: object) -> str:
    parts = max(sum(isinstance(block, Heading) for block in document.blocks), 1)
    settings |= {"most_rows": max(rows // parts, 50), "most_monitors": monitors // parts}
    blocks = with_panels(document.blocks)
    return _templates().get_template(template).render(title=document.title, blocks=blocks, **settings)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_tidy,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(wording=wording, charts=charts, version=__version__)
    environment.filters.update(kind=lambda value: type(value).__name__, sort_key=_sort_key)
    return environment


def _tidy(value: Any) -> Any:
    if isinstance(value, float):
        return f"{round(value, 1):g}"  # only coordinates arrive as floats
    return value if hasattr(value, "__html__") or not isinstance(value, str) else wording.printable(value)


def _sort_key(value: float | str | None) -> str:
    """A figure as a script reads it."""
    if isinstance(value, str):
        return re.sub("[,%<>]", "", value).replace("∞", "Infinity")
    return "" if value is None or math.isnan(value) else f"{value:.15g}".replace("inf", "Infinity")
