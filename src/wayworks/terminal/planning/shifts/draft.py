"""Shifts that keep every limit on the fluid queue: solve, and ask for more wherever they fail."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from operator import is_
from typing import NamedTuple, Self

import numpy as np

from wayworks.terminal.planning.fluid import fluid_excess
from wayworks.terminal.planning.problem import Allowance, Losses
from wayworks.terminal.planning.shifts.needs import Needs
from wayworks.terminal.planning.shifts.rostering import Rostering
from wayworks.terminal.planning.shifts.solver import Solution, Solver

_MOST_ROUNDS = 40
_MOST_IMPROVEMENTS = 3


class DayLosses(NamedTuple):
    """Beyond those with everything open."""

    places: Sequence[Losses]
    allowed: Sequence[Allowance]
    missed_too_many: float

    def failing_hours(self, *, of_missed: bool | np.bool) -> np.ndarray:
        """[place, hour]: those over their limit, and the worst of a day that is over one."""
        failing = of_missed & _worst(np.array([each.missed for each in self.places]), self.missed_too_many)
        for own, (late, _), (in_hour, in_day) in zip(failing, self.places, self.allowed, strict=True):
            own |= (late > in_hour + 1e-6) | _worst(late, late.sum() - in_day)
        return failing


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A week's problem, the needs that are known so far, and the last answer."""

    rostering: Rostering
    needs: Sequence[Needs]
    missed_allowed: Sequence[float]  # [day]
    solution: Solution | None = None
    gap: float
    aim: float = 0.8  # of each allowance: the fluid queue knows nothing of chance in service

    def numbers(self, day: int) -> list[int]:
        """Those of a day's places."""
        return [at for at, each in enumerate(self.rostering.place_days) if each.day == day]

    def eased(self) -> Self:
        """With no more needed than is published, in the hours in which that keeps every limit."""
        servers, needs = self.rostering.staffed(self.rostering.published), list(self.needs)
        for day in range(len(self.missed_allowed)):
            failing = self.fluid_losses(day, servers).failing_hours(of_missed=True)
            for at, hours in zip(self.numbers(day), failing, strict=True):
                needs[at] = needs[at].eased(servers[at], ~hours)
        return replace(self, needs=needs)

    def tightened(self, day: int, losses: DayLosses, boldness: int) -> Self:
        """With more needed in the hours that fail. Where staff are short, asking for more is of no use."""
        assert self.solution
        numbers, needs, servers = np.array(self.numbers(day)), list(self.needs), self.solution.servers
        has_staff = np.array([not needs[at].is_short(servers[at]).any() for at in numbers])
        failing, full_hours = losses.failing_hours(of_missed=has_staff.all()), set()
        for at, hours in zip(numbers[has_staff], failing[has_staff], strict=True):
            for hour in np.flatnonzero(hours).tolist():
                if stricter := needs[at].tightened(servers[at], hour, boldness):
                    needs[at] = stricter
                else:
                    full_hours.add(hour)
        for at, hour in product(numbers[has_staff], sorted(full_hours)):  # others must take people from there
            needs[at] = needs[at].tightened(servers[at], hour, boldness) or needs[at]
        return self if all(map(is_, needs, self.needs)) else replace(self, needs=needs)

    def fluid_losses(self, day: int, servers: Sequence[np.ndarray]) -> DayLosses:
        """Against the `aim`."""
        problems = {at: self.rostering.place_days[at].problem for at in self.numbers(day)}
        losses = [fluid_excess(problem, servers[at]) for at, problem in problems.items()]
        allowed = [each.allowance.times(self.aim) for each in problems.values()]
        return DayLosses(
            losses, allowed, sum(each.missed.sum() for each in losses) - self.aim * self.missed_allowed[day]
        )


def solve_draft(draft: Draft) -> Draft:
    """With a solution. Dives are quick, so the search for a smaller gap waits until one keeps the limits."""
    solver, gap, improvements = Solver(draft.rostering, draft.needs), None, _MOST_IMPROVEMENTS
    solved = draft
    for number in range(_MOST_ROUNDS):
        solution = solver.solve(draft.needs, gap=gap, before=draft.solution)
        solved = draft = replace(draft, solution=solution)
        for day in range(len(draft.missed_allowed)):
            draft = draft.tightened(day, draft.fluid_losses(day, solution.servers), 1 + number // 8)
        if draft is not solved:
            gap = None
        elif gap is None and improvements:
            gap, improvements = draft.gap, improvements - 1
        else:
            break
    return solved


def _worst(losses: np.ndarray, too_many: float) -> np.ndarray:
    """The largest of some losses: enough of them that halving each would save so many."""
    if too_many <= 1e-6:
        return np.zeros(losses.shape, bool)
    falling = np.sort(losses.clip(0), axis=None)[::-1]
    least = falling[np.searchsorted(falling.cumsum(), min(2 * too_many, 0.8 * falling.sum()))]
    return (losses >= least) & (losses > 0)
