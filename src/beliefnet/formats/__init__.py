"""Network and scenario files. The extension picks the format, and only that format's module is imported."""

from importlib import import_module

from beliefnet.errors import FormatError
from beliefnet.files import PathLike
from beliefnet.formats.scenarios import load_scenarios, save_scenarios
from beliefnet.formats.source import extension, naming, read_bytes, write_text
from beliefnet.model import Network

__all__ = ["check_writable", "is_network_file", "load", "load_scenarios", "save", "save_scenarios"]

_WRITTEN = {
    ".json": "native",
    ".bif": "bif",
    ".net": "hugin",
    ".xdsl": "xdsl",
    ".xmlbif": "xmlbif",
    ".bifxml": "xmlbif",
    ".xbif": "xmlbif",
    ".xml": "xmlbif",
}
_READ = _WRITTEN | {".dne": "netica", ".dnet": "netica", ".dsc": "dsc", ".uai": "uai", ".oobn": "hugin"}
_CLOSED = {
    ".xbl": "BayesiaLab's .xbl is a closed format. Export the network from BayesiaLab as BIF or NET.",
    ".neta": "Netica's binary .neta is a closed format. Save the network from Netica as .dne.",
    ".hkb": "Hugin's binary .hkb is a closed format. Save the network from Hugin as .net.",
}


def is_network_file(path: PathLike) -> bool:
    """Whether the extension is that of a network, even one that `load` can only explain and refuse."""
    return extension(path) in _READ.keys() | _CLOSED.keys()


def check_writable(path: PathLike) -> None:
    """Refuse an extension that `save` would, so that long work need not be done first."""
    if extension(path) not in _WRITTEN:
        with naming(path):
            raise FormatError(f"To save a network, end its name in one of {', '.join(_WRITTEN)}.")


def load(path: PathLike) -> Network:
    """Read a network from JSON, BIF, NET, XDSL, DNE, XMLBIF, DSC or UAI, gzipped or not."""
    kind = extension(path)
    with naming(path):
        if kind not in _READ:
            raise FormatError(_CLOSED.get(kind, f"A network file's name ends in one of {', '.join(_READ)}."))
        net: Network = import_module(f"{__name__}.{_READ[kind]}").read(read_bytes(path))
    return net


def save(net: Network, path: PathLike) -> tuple[str, ...]:
    """Write a network, whole or not at all. Returns sentences on what the format could not carry."""
    if not isinstance(net, Network):
        raise FormatError(f"save takes a network, then a path. It was given a {type(net).__name__} first.")
    check_writable(path)
    kind = extension(path)
    with naming(path):
        module = "native" if kind == ".json" else f"writers.{_WRITTEN[kind]}"
        text, notes = import_module(f"{__name__}.{module}").write(net)
        write_text(path, text)
    return tuple(notes)
