"""Files in and out, and errors that say where in a file the trouble is."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from beliefnet.errors import BeliefnetError, FormatError
from beliefnet.files import PathLike, encoding_of, packing, unpacking
from beliefnet.formats import limits


def at(line: int, message: str) -> FormatError:
    return FormatError(f"Line {line}: {message}")


def excerpt(text: object) -> str:
    """A short quotation from a file, with control characters escaped."""
    shown = repr(text)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Whatever is wrong with the content becomes a FormatError that starts with the file's name."""
    try:
        yield
    except BeliefnetError as error:
        if isinstance(error.__cause__, OSError):  # a failed write, which names the file already
            raise FormatError(str(error)) from error.__cause__
        message = str(error)  # it may quote the file, whose names can be any length and hold anything
        message = message if len(message) <= 600 else f"{message[:300]}...{message[-300:]}"
        message = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in message)
        raise FormatError(f"{os.fspath(path)}: {message}") from None
    except MemoryError:
        raise FormatError(f"{os.fspath(path)}: It is too large for the memory that is free.") from None


def extension(path: PathLike) -> str:
    """The extension in lower case, looking past `.gz`."""
    if not isinstance(path, str | os.PathLike):
        raise FormatError(f"Expected the path of a file, not {excerpt(path)}.")
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_bytes(path: PathLike) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    try:
        with unpacking(path) as stream:
            limits.check(os.fstat(stream.fileno()).st_size, limits.MAX_BYTES, "bytes")
            chunks, size = [], 0
            while chunk := stream.read(2**22):
                chunks.append(chunk)
                limits.check(size := size + len(chunk), limits.MAX_BYTES, "bytes when unpacked")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(f"The gzip file is damaged: {error}.") from None
    except OSError as error:
        raise FormatError(f"{error.strerror}.") from None
    if not chunks:
        raise FormatError("The file is empty.")
    return b"".join(chunks)


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252 as text with plain line ends."""
    if not (encoding := encoding_of(data)):
        raise FormatError("It is not text in UTF-8, UTF-16 or Windows-1252.")
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise FormatError(f"It is not {encoding} text throughout.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8, gzipped if the name ends in `.gz`."""
    data = text.encode(errors="backslashreplace")
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    with packing(path) as file:
        file.write(data)
