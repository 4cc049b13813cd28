"""Work that runs for as long as some page is waiting for it, and tells how far it has come."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager

from wayworks.common.console import progress_listener
from wayworks.common.errors import InputError
from wayworks.common.parallel import stop_if_abandoned, stopping_when
from wayworks.common.report import Reported
from wayworks.terminal.studio.figures.calls import Call, answer

Answers = list[Reported | InputError]

_AT_ONCE = 4
_PATIENCE_S = 3  # for the page's next request


class Job:
    """Some calls, made in turn. Its answers are None if it was abandoned."""

    def __init__(self, calls: tuple[Call, ...], pool: ThreadPoolExecutor) -> None:
        self.label, self.share = "Reading the files", 0.0
        self._waiting, self._wanted_until, self._abandoned = 0, time.monotonic() + _PATIENCE_S, False
        self.future: Future[Answers | None] = pool.submit(self._run, calls)

    def is_abandoned(self) -> bool:
        """Once it is, it stays so."""
        self._abandoned |= not self._waiting and time.monotonic() > self._wanted_until
        return self._abandoned

    @contextmanager
    def awaited(self) -> Iterator[None]:
        self._waiting += 1
        try:
            yield
        finally:
            self._wanted_until = time.monotonic() + _PATIENCE_S
            self._waiting -= 1

    def let_go(self) -> None:
        """A page has left. One that only reloads its figures is back in a moment."""
        self._wanted_until = time.monotonic() + _PATIENCE_S / 10

    def _run(self, calls: tuple[Call, ...]) -> Answers | None:
        answers: Answers = []

        def tell(label: str, share: float) -> None:
            self.label, self.share = label, (len(answers) + share) / len(calls)

        progress_listener.set(tell)
        with stopping_when(self.is_abandoned):
            for call in calls:
                try:
                    stop_if_abandoned()
                    answers.append(answer(call))
                except InputError as error:
                    answers.append(error)
                except CancelledError:
                    return None
        return answers


class Jobs:
    """Pages that ask the same share one job. Only the server's event loop uses it."""

    def __init__(self) -> None:
        self._pool, self._jobs = ThreadPoolExecutor(_AT_ONCE), dict[tuple[Call, ...], Job]()

    def join(self, calls: tuple[Call, ...]) -> Job:
        self._jobs = {key: job for key, job in self._jobs.items() if not job.is_abandoned()}
        if calls not in self._jobs:
            self._jobs[calls] = Job(calls, self._pool)
        return self._jobs[calls]
