"""How long the solver may go on."""

from dataclasses import dataclass, field, replace
from math import inf
from threading import Event
from time import perf_counter
from typing import Self


@dataclass(frozen=True)
class Timer:
    """Runs out at a time on `perf_counter`, or when another thread sets `abandoned`."""

    until: float = inf
    abandoned: Event = field(default_factory=Event)
    longest_call_s: float = inf  # into HiGHS, which cannot be interrupted

    @classmethod
    def of(cls, seconds: float) -> Self:
        return cls(perf_counter() + seconds)

    @property
    def is_up(self) -> bool:
        return perf_counter() > self.until or self.abandoned.is_set()

    @property
    def call_s(self) -> float:
        """The time limit for one call into HiGHS."""
        return max(min(self.until - perf_counter(), self.longest_call_s), 1e-3)

    def halved(self) -> Self:
        return replace(self, until=(perf_counter() + self.until) / 2)
