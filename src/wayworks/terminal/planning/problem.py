"""One queue's day, as the search sees it. A server is a lane or a desk, and time is minutes from midnight."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

STEP_MIN = 5
HOUR_STEPS = 60 // STEP_MIN


class Losses(NamedTuple):
    """What waiting costs passengers, by the hour in which they join a queue, as means over the draws."""

    late: np.ndarray  # [hour]: people who wait longer than the limit
    missed: np.ndarray  # people whom the wait costs their flight


class Allowance(NamedTuple):
    """How many more may be late at a queue than with all its servers open. Infinity is no limit."""

    in_hour: np.ndarray  # [hour]
    in_day: float

    def times(self, share: float) -> "Allowance":
        return Allowance(share * self.in_hour, share * self.in_day)


@dataclass(frozen=True, kw_only=True)
class Problem:
    """A plan is a number of servers for each period."""

    arrivals: np.ndarray  # [draw, step]: people, arriving evenly within each step
    edges_min: np.ndarray  # where each period starts, and the last one ends
    fewest: np.ndarray  # [period]: servers
    most: np.ndarray
    service_min: float  # for one person
    wait_min: float | np.ndarray  # the longest that one may queue, always or in each step
    worth: np.ndarray | None = None  # [period, servers]: as how many they serve, where that was fitted
    miss_chances: np.ndarray  # [minutes of waiting]: the share of people who then miss their flight
    allowance: Allowance
    least_open_min: float = 0
    opening_cost_min: float = 0

    @cached_property
    def lengths_min(self) -> np.ndarray:
        return np.diff(self.edges_min)

    @cached_property
    def coverage(self) -> np.ndarray:
        """[step, period]: the people whom one server of the period can serve in the step."""
        times_min = STEP_MIN * np.arange(self.arrivals.shape[1] + 1)[:, None]
        return (
            np.diff(np.clip(times_min - self.edges_min[:-1], 0, self.lengths_min), axis=0) / self.service_min
        )

    @cached_property
    def waits_min(self) -> np.ndarray:
        """[step]: the limit."""
        return np.full(self.arrivals.shape[1], self.wait_min, float)

    def capacities(self, servers: np.ndarray) -> np.ndarray:
        """[step]: the people whom a plan can serve."""
        if self.worth is None:
            return self.coverage @ servers
        return self.coverage @ self.worth[np.arange(len(servers)), servers.astype(int)]

    def servers_for(self, people: np.ndarray) -> np.ndarray:
        """[period]: the servers, with fractions, that keep up with so many people in it."""
        needed = people * self.service_min / self.lengths_min
        if self.worth is None:
            return needed
        counts, beyond = np.arange(self.worth.shape[1]), np.maximum(needed / self.worth[:, -1], 1)
        return beyond * [np.interp(each, own, counts) for each, own in zip(needed, self.worth, strict=True)]

    def people_per_min(self, people: np.ndarray) -> np.ndarray:
        """[period]: whom each server passes, when enough are open for so many."""
        people = np.maximum(people, 1e-6)
        return people / (self.servers_for(people) * self.lengths_min)

    def cost_min(self, servers: np.ndarray) -> float:
        """Of running them and of opening them."""
        return self.lengths_min @ servers + self.opening_cost_min * _opened(servers).sum()

    def still_bound(self, servers: np.ndarray) -> np.ndarray:
        """[period]: the servers that opened too lately to close."""
        return self.binds @ _opened(servers)

    @cached_property
    def binds(self) -> np.ndarray:
        """[period, earlier period]: whether a server that opened then must be open. A closure frees it."""
        since_min = self.edges_min[:-1, None] - self.edges_min[:-1]
        spell = np.cumsum(np.diff(self.most, prepend=0) < 0)
        return 1 * ((since_min > 0) & (since_min < self.least_open_min) & (spell[:, None] == spell))


def _opened(servers: np.ndarray) -> np.ndarray:
    opened = servers.copy()
    opened[1:] -= servers[:-1]
    return np.maximum(opened, 0)
