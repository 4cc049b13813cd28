"""The one parallel map. Work is a top-level function over picklable arguments."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_worker = threading.local()


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    work: Callable[[Job], Answer], jobs: Iterable[Job], *, threads: int | None = None
) -> Iterator[Answer]:
    """Yield `work(job)` for each job, in order.

    Only a few jobs run ahead of the reader, so memory does not grow with their number. Threads serve
    because the kernels release the GIL, and because a fork hangs once Polars has run.
    """
    threads = threads or usable_cores()
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=lambda: setattr(_worker, "abandoned", abandoned))
    running: deque[Future[Answer]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > 3 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def stop_if_abandoned() -> None:
    """For long jobs to call now and then, so that Ctrl-C or another job's error need not wait for them."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        raise CancelledError
