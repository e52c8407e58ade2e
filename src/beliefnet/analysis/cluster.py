"""Batches on Dask. Each task depends on its batch alone, so Dask may repeat it if a worker dies."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import accumulate
from typing import Any, TypeVar

from beliefnet import tables
from beliefnet.errors import BeliefnetError, DataError, import_extra
from beliefnet.tables import ReadOptions, Table

Result = TypeVar("Result")

_SECONDS_TO_CONNECT = 15
_QUEUED_PER_THREAD = 2
_MOST_QUEUED = 32  # each is held here too until it is done


def over(
    work: Callable[[Table, int], Result], batches: Iterator[tuple[Table, int]], scheduler: str
) -> Iterator[Result]:
    """Send batches that are read here, so that the workers need no access to the file."""
    with _connected(scheduler) as client:
        if not (threads := sum(client.nthreads().values())):
            raise BeliefnetError(f"The Dask scheduler at {scheduler} has no workers.")
        queued: deque[Any] = deque()
        for batch in batches:
            # Scattered data would be lost with its worker. Inside the task, the scheduler has a copy.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                queued.append(client.submit(partial(work, *batch), pure=False))
            if len(queued) > min(threads * _QUEUED_PER_THREAD, _MOST_QUEUED):
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()


def over_partitions(
    work: Callable[[Table, int], Result], frame: Any, scheduler: str | None, options: ReadOptions
) -> Iterator[Result]:
    """Work on the partitions where they are, and gather the results, which must be small."""
    dask = import_extra("dask", "dask")
    with nullcontext() if scheduler is None else _connected(scheduler) as client:
        parts = frame.to_delayed()
        lengths = dask.compute(*map(dask.delayed(len), parts), scheduler=client)
        if not any(lengths):
            raise DataError("The table has no rows.")
        task = dask.delayed(partial(_on_partition, work, options), name="beliefnet", pure=False)
        starts = accumulate(lengths, initial=0)
        tasks = [
            task(part, start) for part, start, length in zip(parts, starts, lengths, strict=False) if length
        ]
        yield from dask.compute(*tasks, scheduler=client)


def _on_partition(
    work: Callable[[Table, int], Result], options: ReadOptions, part: Any, start: int
) -> Result:
    return work(tables.read(part, **options), start)


def first_rows(frame: Any) -> Any:
    """A few rows of a Dask frame, from which to learn the columns of an answer."""
    for part in frame.partitions:
        if len(head := part.map_partitions(lambda rows: rows.head(100)).compute()):
            return head
    raise DataError("The table has no rows.")


@contextmanager
def _connected(scheduler: str) -> Iterator[Any]:
    distributed = import_extra("distributed", "dask")
    if not isinstance(scheduler, str) or not scheduler:
        raise BeliefnetError(f"A scheduler is an address such as tcp://127.0.0.1:8786, not {scheduler!r}.")
    try:
        client = distributed.Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BeliefnetError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        try:
            yield client
        except (distributed.KilledWorker, distributed.CancelledError, ModuleNotFoundError) as error:
            raise BeliefnetError(f"The Dask cluster at {scheduler} could not finish: {error}") from error
