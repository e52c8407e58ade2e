"""Reading files, gzipped or not, and writing them so that they are either whole or untouched."""

import gzip
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from beliefnet.errors import BeliefnetError

PathLike = str | os.PathLike[str]

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def located(path: PathLike) -> Path:
    """The path with its `~` expanded. An OSError if no file can have it."""
    if "\0" in str(path):
        raise OSError(None, "A file's name cannot hold a null character")
    return Path(os.path.expanduser(path))  # noqa: PTH111, as Path.expanduser raises on a name like ~draft.csv


def encoding_of(data: bytes) -> str | None:
    """UTF-8, UTF-16 or Windows-1252, or None for what is not text."""
    from chardet import detect

    return detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)["encoding"]


@contextmanager
def unpacking(path: PathLike) -> Iterator[BufferedIOBase]:
    """Open a file to read its content, through gzip if it is packed."""
    with located(path).open("rb") as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


@contextmanager
def packing(path: PathLike) -> Iterator[BufferedIOBase]:
    """Open a file for `replacing`, through gzip if its name ends in .gz. Equal content gives equal bytes."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        packed = Path(path).suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 3, file, mtime=0) if packed else file as stream:
            yield stream


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    try:
        target = located(path).resolve()
        scratch = target.parent / f".{target.name}.{os.urandom(4).hex()}.partial"
        scratch.touch()
        try:
            if target.is_file():
                shutil.copymode(target, scratch)
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise BeliefnetError(f"Cannot write {os.fspath(path)}: {error.strerror or error}.") from error
