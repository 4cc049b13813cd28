"""The one parallel map. Work is a top-level function over picklable arguments."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from wayworks.common.cluster import Start, on_cluster

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_stops: ContextVar[tuple[Callable[[], bool], ...]] = ContextVar("stops", default=())


@dataclass(frozen=True)
class Workers:
    """Some threads here, all of the cores unless given; or the workers of a Dask scheduler."""

    threads: int | None = None
    cluster: str | None = None


ALL_CORES, ONE_THREAD = Workers(), Workers(1)


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    work: Callable[[Job], Answer], jobs: Iterable[Job], workers: Workers, *, processes: int = 0
) -> Iterator[Answer]:
    """Yield `work(job)` for each job, in order.

    Only a few jobs run ahead of the reader, so memory does not grow with their number. Work that holds the
    GIL says how many `processes` are worth starting for it.
    """
    threads = workers.threads or usable_cores()
    if workers.cluster:
        pool = on_cluster(work, workers.cluster)
    elif min(processes, threads) > 1:
        pool = _on_processes(work, min(processes, threads))
    else:
        pool = _on_threads(work, threads)
    with pool as (start, width):
        running = deque()
        for job in jobs:
            stop_if_abandoned()
            running.append(start(job))
            if len(running) > 3 * width:
                yield running.popleft()()
        while running:
            stop_if_abandoned()
            yield running.popleft()()


def stop_if_abandoned() -> None:
    """For long jobs to call now and then, so that Ctrl-C or another job's error need not wait for them."""
    if any(is_abandoned() for is_abandoned in _stops.get()):
        raise CancelledError


@contextmanager
def stopping_when(is_abandoned: Callable[[], bool]) -> Iterator[None]:
    """Work in this block, and on the threads that it starts, ends in `CancelledError` once this is true."""
    token = _stops.set((*_stops.get(), is_abandoned))
    try:
        yield
    finally:
        _stops.reset(token)


def _answer(future: Future[Any]) -> Any:
    """Polars' handler of Ctrl-C lets a wait with no end go on, so this one wakes now and then."""
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()


@contextmanager
def _on_threads(work: Callable[[Any], Any], threads: int) -> Iterator[tuple[Start, int]]:
    """Threads serve because the kernels release the GIL, and a fork hangs once Polars or JAX has run."""
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=partial(_stops.set, (*_stops.get(), abandoned.is_set)))
    try:
        yield (lambda job: partial(_answer, pool.submit(work, job))), threads
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _on_processes(work: Callable[[Any], Any], processes: int) -> Iterator[tuple[Start, int]]:
    """Loky starts fresh interpreters and, unlike multiprocessing, does not run the user's script again."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        processes,
        initializer=partial(signal.signal, signal.SIGINT, signal.SIG_IGN),  # the parent answers Ctrl-C
        env=dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1"),
    )
    try:
        yield (lambda job: partial(_answer, pool.submit(work, job))), processes
    finally:
        pool.shutdown(kill_workers=True)
