from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from beliefnet.cli import console
from beliefnet.cli.options import NetworkFile


def convert(
    network: NetworkFile,
    output: Annotated[Path, Parameter(alias="-o", help="The new file: .json, .bif, .net, .xdsl or .xmlbif.")],
) -> None:
    """Save a network in another format, and say what that format cannot carry."""
    from beliefnet.formats import load, save

    for sentence in save(load(network), output):
        console.say(sentence)
    console.say(f"Wrote {output}.")
