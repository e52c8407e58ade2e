"""Lets a result show itself. This is the one place where a lower layer reaches the views, by name."""

from importlib import import_module
from typing import Any

from beliefnet.files import PathLike


class Displayable:
    """A result that prints, shows in a notebook, plots and saves as a report."""

    __slots__ = ()

    def __str__(self) -> str:
        return str(_views().to_text(self))

    def _repr_html_(self) -> str:
        return str(_views().to_notebook(self))

    def plot(self) -> Any:
        """A matplotlib figure of this result's monitors and charts."""
        return _views().to_figure(self)

    def save(self, path: PathLike) -> None:
        """Write this result as .html, .json, .csv, .png, .svg or .pdf."""
        _views().write(self, path)


def _views() -> Any:
    return import_module("beliefnet.views")
