"""What the solver is given, and the servers that a choice of duties can open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wayworks.terminal.planning.problem import Problem
from wayworks.terminal.planning.shifts.duties import NEW, Workplace, at_work, work_spells


class PlaceDay(NamedTuple):
    """One place's queue on one day."""

    place: int
    day: int
    problem: Problem
    begun: np.ndarray  # [period]: whether it is too late to change

    @property
    def binds(self) -> np.ndarray:
        """As the problem's, but what opened in the past is free to close."""
        return self.problem.binds * ~self.begun


@dataclass(frozen=True, kw_only=True)
class Rostering:
    """Up to a week."""

    workplace: Workplace
    place_days: Sequence[PlaceDay]  # in the order of their days
    duties: np.ndarray  # to choose from. The first of a group is the published one.
    group_sizes: np.ndarray  # [group]: people, who must each work one of its duties

    def edges_min(self, place_day: PlaceDay) -> np.ndarray:
        return self.workplace.midnights[place_day.day] + place_day.problem.edges_min

    @cached_property
    def published(self) -> np.ndarray:
        """[duty]: how many times it is worked if nothing changes."""
        groups = self.duties["group"]
        is_first = (np.diff(groups, prepend=NEW) != 0) & (groups != NEW)
        return is_first * np.append(self.group_sizes, 0)[groups]

    @cached_property
    def at_period_starts(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each place's day, the duties that touch it, and [period, those]: whether they work there."""
        found, duties = [], self.duties
        for each in self.place_days:
            times = self.edges_min(each)[:-1, None]
            is_there = (duties["place"] == each.place) | (duties["to"] == each.place)
            near = np.flatnonzero(is_there & (duties["start"] <= times[-1]) & (duties["end"] > times[0]))
            spells = work_spells(duties[near])
            found.append(
                (near, np.any([(at == each.place) & (a <= times) & (times < b) for at, a, b in spells], 0))
            )
        return found

    def chosen(self, worked: np.ndarray) -> np.ndarray:
        """The duties that are worked, each with all its staff."""
        duties = self.duties[worked > 0]
        duties["staff"] *= worked[worked > 0]
        return duties

    def staffed(self, worked: np.ndarray) -> list[np.ndarray]:
        """For each place's day, the most servers that those at work can keep open in each period."""
        present, servers = at_work(self.workplace, self.chosen(worked)), []
        for each in self.place_days:
            edges, most = self.edges_min(each), each.problem.most
            fewest = np.minimum.reduceat(present[each.place, : edges[-1]], edges[:-1])
            covered = (fewest / self.workplace.posts[each.place].staff_per_server + 1e-9).astype(int)
            servers.append(np.where(each.begun, most, np.minimum(covered, most)))
        return servers

    def opened(self, worked: np.ndarray, chosen: Sequence[np.ndarray]) -> list[np.ndarray]:
        """The chosen servers, and any more that have staff and can stay open for long enough."""
        servers = self.staffed(worked)
        for each, own, least in zip(self.place_days, servers, chosen, strict=True):
            while (too_few := own < each.binds @ (opening := np.diff(own, prepend=0).clip(0))).any():
                own[np.flatnonzero(each.binds[too_few.argmax()] * opening * (own > least))[-1]] -= 1
        return servers
