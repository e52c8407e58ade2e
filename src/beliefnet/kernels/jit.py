"""The one way kernels are compiled, and the threads they run on."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from beliefnet import progress

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS: int = min(numba.config.NUMBA_NUM_THREADS, 8)

# Sums may be reordered so that they vectorise. Infinities and NaN keep their meaning.
_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, without the GIL, and keep the machine code on disk."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return cast(Function, numba.njit(**_OPTIONS)(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    It skips reference counting, which otherwise costs more than a short loop does. Keep it in its callers'
    file: a cached kernel does not notice an edit elsewhere.
    """
    return cast(Function, numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function))


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, on all cores. `work` must not call this function itself."""
    queued = list(items)
    if len(queued) < 2 or THREADS < 2:
        return [work(item) for item in queued]
    return list(_pool(os.getpid()).map(work, queued))


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(THREADS, thread_name_prefix="beliefnet")


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("beliefnet."):
            progress.report(progress.COMPILING)

    def on_end(self, ended: Any) -> None:
        """The next stage's report replaces the notice."""


event.register("numba:compile", _CompileNotice())
