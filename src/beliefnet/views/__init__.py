"""Results as text, pages, figures and files. Each renderer is imported on first use."""

import os
import warnings
from pathlib import Path
from typing import Any

from beliefnet.errors import BeliefnetError, import_extra
from beliefnet.files import PathLike, replacing
from beliefnet.views.blocks import Document
from beliefnet.views.reports import report_for

FRAME_ENDINGS = (".csv", ".csv.gz", ".tsv", ".tsv.gz", ".parquet")
FIGURE_ENDINGS = (".png", ".svg", ".pdf")
ENDINGS = (".html", ".json", *FRAME_ENDINGS, *FIGURE_ENDINGS)


def to_document(result: object) -> Document:
    return result if isinstance(result, Document) else report_for(result).document(result)


def to_text(
    result: object, *, full: bool = False, colour: bool = False, width: int = 100, hint: str = ""
) -> str:
    """The report for a terminal. `full` shows every monitor and every row."""
    from beliefnet.views.terminal import Terminal

    return Terminal(width, colour, full, hint).render(to_document(result))


def to_html(result: object) -> str:
    """The report as one self-contained page."""
    from beliefnet.views.page import page

    return page(to_document(result))


def to_notebook(result: object) -> str:
    """The report as a fragment of HTML whose styles reach nothing outside it."""
    from beliefnet.views.page import fragment

    return fragment(to_document(result))


def to_figure(result: object) -> Any:
    """The report's monitors and charts as a matplotlib figure."""
    import_extra("matplotlib", "matplotlib")
    from beliefnet.views.figure import figure

    return figure(to_document(result))


def to_json(result: object) -> str:
    from beliefnet.views.json_text import dumps

    return dumps(report_for(result).record(result))


def ending_of(path: PathLike, allowed: tuple[str, ...] = ENDINGS) -> str:
    """Which of the `allowed` endings `path` has."""
    name = Path(path).name
    for ending in allowed:
        if name.lower().endswith(ending):
            return ending
    raise BeliefnetError(f"Cannot write {name}. Its name must end in one of {', '.join(allowed)}.")


def write(result: object, path: PathLike) -> None:
    """Write a result in the format that the ending of `path` names."""
    from beliefnet import formats
    from beliefnet.model import Network

    if not isinstance(path, str | os.PathLike):
        raise BeliefnetError(f"A file's name must be text or a path, not {path!r}.")
    if isinstance(result, Network) and formats.is_network_file(path):
        for sentence in formats.save(result, path):  # the network itself, never a report in its place
            warnings.warn(sentence, stacklevel=3)
        return
    ending = ending_of(path)
    if ending in FRAME_ENDINGS:
        from beliefnet import tables

        with tables.writing(path) as append:
            append(report_for(result).frame(result))
        return
    with replacing(path) as scratch:
        if ending in FIGURE_ENDINGS:
            to_figure(result).savefig(scratch, format=ending[1:], dpi=160)
        else:
            text = to_html(result) if ending == ".html" else to_json(result) + "\n"
            scratch.write_text(text, encoding="utf-8")
