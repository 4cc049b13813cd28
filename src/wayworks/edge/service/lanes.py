"""Bounded work: a few threads, a short wait for one, and a refusal beyond that."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from threading import Event
from time import monotonic
from typing import TypeVar

from fastapi import Request

T = TypeVar("T")
PATIENCE_S, _MOST_WAITING = 0.5, 64
_REMEMBERED_S = 1.0  # after a refusal, a lane that is still full counts as refusing


class BusyError(Exception):
    """No worker came free in time."""


class Lane:
    """Used from the event loop alone, so its counts need no lock."""

    def __init__(self, workers: int) -> None:
        self.workers, self.running, self.waiting = workers, 0, 0
        self._free, self._pool = asyncio.Semaphore(workers), ThreadPoolExecutor(workers)
        self._refused_at, self._started_at = -inf, -inf

    @property
    def is_refusing(self) -> bool:
        return self.running == self.workers and monotonic() < self._refused_at + _REMEMBERED_S

    @property
    def is_stuck(self) -> bool:
        """Whether every worker has been busy for longer than a request waits."""
        return self.running == self.workers and monotonic() > self._started_at + PATIENCE_S

    async def run(self, request: Request, work: Callable[[Event], T]) -> T:
        """The work's event is set if the client leaves. The request's body must have been read."""
        abandoned = Event()
        watch = asyncio.ensure_future(request.receive())  # only a disconnection is still to come
        watch.add_done_callback(lambda _: abandoned.set())
        try:
            await self._admit()
            try:
                if abandoned.is_set():
                    raise BusyError
                return await asyncio.wrap_future(self._pool.submit(work, abandoned))
            finally:
                self.running -= 1
                self._free.release()
        finally:
            abandoned.set()
            watch.cancel()

    async def _admit(self) -> None:
        self.waiting += 1
        try:
            async with asyncio.timeout(PATIENCE_S if self.waiting <= _MOST_WAITING else 0):
                await self._free.acquire()
        except TimeoutError:
            self._refused_at = monotonic()
            raise BusyError from None
        finally:
            self.waiting -= 1
        self.running, self._started_at = self.running + 1, monotonic()
