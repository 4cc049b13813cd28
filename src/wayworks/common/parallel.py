"""The one parallel map. Work is a top-level function over picklable arguments."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")
Start = Callable[[Any], Callable[[], Any]]  # starts a job, and returns the way to wait for its answer

_worker = threading.local()


@dataclass(frozen=True)
class Workers:
    """Some threads here, all of the cores unless given; or the workers of a Dask scheduler."""

    threads: int | None = None
    cluster: str | None = None


ALL_CORES, ONE_THREAD = Workers(), Workers(1)


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(work: Callable[[Job], Answer], jobs: Iterable[Job], workers: Workers) -> Iterator[Answer]:
    """Yield `work(job)` for each job, in order.

    Only a few jobs run ahead of the reader, so memory does not grow with their number.
    """
    if workers.cluster:
        from wayworks.common.cluster import on_cluster

        pool = on_cluster(work, workers.cluster)
    else:
        pool = _on_threads(work, workers.threads or usable_cores())
    with pool as (start, width):
        running = deque()
        for job in jobs:
            running.append(start(job))
            if len(running) > 3 * width:
                yield running.popleft()()
        while running:
            yield running.popleft()()


def stop_if_abandoned() -> None:
    """For long jobs to call now and then, so that Ctrl-C or another job's error need not wait for them."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        raise CancelledError


@contextmanager
def _on_threads(work: Callable[[Any], Any], threads: int) -> Iterator[tuple[Start, int]]:
    """Threads serve because the kernels release the GIL, and a fork hangs once Polars or JAX has run."""
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=partial(setattr, _worker, "abandoned", abandoned))
    try:
        yield (lambda job: pool.submit(work, job).result), threads
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
