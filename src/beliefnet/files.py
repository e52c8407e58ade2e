"""Writing a file so that it is either whole or untouched."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from beliefnet.errors import BeliefnetError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    target = Path(path).expanduser().resolve()
    scratch = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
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
