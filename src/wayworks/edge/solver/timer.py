"""How long the solver may go on."""

from dataclasses import dataclass, field, replace
from math import inf
from threading import Event
from typing import Self

from wayworks.common.compiled import working_clock_s


@dataclass(frozen=True)
class Timer:
    """Runs out at a time on `working_clock_s`, or when another thread sets `abandoned`."""

    until: float = inf
    abandoned: Event = field(default_factory=Event)
    longest_call_s: float = inf  # into HiGHS, which cannot be interrupted

    @classmethod
    def of(cls, seconds: float) -> Self:
        return cls(working_clock_s() + seconds)

    @property
    def is_up(self) -> bool:
        return working_clock_s() > self.until or self.abandoned.is_set()

    @property
    def call_s(self) -> float:
        """The time limit for one call into HiGHS."""
        return max(min(self.until - working_clock_s(), self.longest_call_s), 1e-3)

    def halved(self) -> Self:
        return replace(self, until=(working_clock_s() + self.until) / 2)
