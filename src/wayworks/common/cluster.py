"""The parallel map's jobs on a Dask cluster. A job carries all that it needs, so workers share no disk."""

import hashlib
import logging
import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from time import monotonic
from typing import Any

from wayworks.common.errors import InputError

Start = Callable[[Any], Callable[[], Any]]  # starts a job, and returns the way to wait for its answer

CONNECT_S, WITHOUT_WORKERS_S = 5, 30
_PACKAGE = Path(__file__).parents[1]


@contextmanager
def on_cluster(work: Callable[[Any], Any], address: str) -> Iterator[tuple[Start, int]]:
    """The way to start a job, and how many can run at once.

    Dask runs again the jobs of a worker that dies.
    """
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('--cluster needs Dask. Install Wayworks with its "cluster" extra.') from error
    for name in ("distributed", "distributed.client"):  # they log tracebacks of what we report in a line
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client: Any = Client(address, timeout=CONNECT_S, set_as_default=False)
    except TypeError as error:  # Dask's way of saying that it has no certificates
        raise InputError(
            f"--cluster: {address} needs TLS certificates. Name them in Dask's configuration."
        ) from error
    except (OSError, ValueError) as error:
        raise InputError(
            f"--cluster: no Dask scheduler answers at {address}. Start one with: dask scheduler"
        ) from error

    def start(job: Any) -> Callable[[], Any]:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a job's size
            return partial(
                _answer, client, client.submit(_run, _source_digest(), pickle.dumps((work, job)), pure=False)
            )

    try:
        yield start, max(sum(client.nthreads().values()), 2)
    finally:
        client.close()


def _answer(client: Any, future: Any) -> Any:
    from distributed import KilledWorker

    staffed = monotonic()
    try:
        while not future.done():
            if client.nthreads():
                staffed = monotonic()
            elif monotonic() > staffed + WITHOUT_WORKERS_S:
                raise InputError(
                    f"--cluster: the scheduler has had no workers for {WITHOUT_WORKERS_S} s. Start some "
                    "with: dask worker ADDRESS"
                )
            with suppress(TimeoutError):
                future.exception(timeout=1)
        return pickle.loads(future.result())
    except (KilledWorker, CancelledError, OSError) as error:
        raise OSError(
            f"The cluster lost a job ({type(error).__name__}). "
            "Check that its scheduler is running, and that its workers have enough memory."
        ) from error


def _run(digest: str, payload: bytes) -> bytes:
    """The job is packed, so that a worker with other code says so before it misreads anything."""
    from threadpoolctl import threadpool_limits

    if digest != _source_digest():
        raise InputError(
            "--cluster: a worker has another version of Wayworks. Install the same one on every machine."
        )
    work, job = pickle.loads(payload)
    with threadpool_limits(1):
        return pickle.dumps(work(job))


@cache
def _source_digest() -> str:
    sources = sorted(_PACKAGE.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256("".join(path.read_text(encoding="utf-8") for path in sources).encode()).hexdigest()
