"""Every duty that could be worked: a shift at a place, with its break and any move to another place.

Time is in minutes that have passed since the first midnight, so shifts keep their length if clocks change.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from wayworks.common.errors import InputError
from wayworks.terminal.planning.staff import ShiftType, Staff

NEW = -1
MOST_DUTIES = 400_000
TIMES = ("start", "end", "break_start", "break_end", "leaves", "arrives")
DUTY = np.dtype(
    [
        *((name, "i8") for name in ("shift", "place", "start", "end")),
        ("break_start", "i8"),  # with no break, these two are its start
        ("break_end", "i8"),
        ("to", "i8"),  # with no move, this is its place, and the next two are its end
        ("leaves", "i8"),
        ("arrives", "i8"),
        ("group", "i8"),  # the published duty that it would replace, or NEW
        ("staff", "i8"),  # how many work it or, until that is chosen, how many do so together
        ("cost", "f8"),  # for one of them
    ]
)


@dataclass(frozen=True, kw_only=True)
class Post:
    """A place, as the staff file sees it."""

    staff_per_server: float
    pool: int | None
    may_work: np.ndarray  # [minute]: whether a shift may be there


@dataclass(frozen=True, kw_only=True)
class Workplace:
    """The staff file on some days' clock, which runs on for as long as their last shifts can."""

    staff: Staff
    posts: Sequence[Post]
    midnights: np.ndarray  # where each day starts, and the last ends
    weekdays: np.ndarray  # [minute]: Monday is 0
    clock_min: np.ndarray  # [minute]: the time of day

    def day_of(self, minutes: np.ndarray) -> np.ndarray:
        """-1 before the first."""
        return np.searchsorted(self.midnights, minutes, side="right") - 1

    def partners(self, place: int) -> list[int]:
        """The other places in its pool."""
        pool = self.posts[place].pool
        return [at for at, each in enumerate(self.posts) if at != place and each.pool == pool is not None]

    def walk_min(self, place: int) -> int:
        pool = self.posts[place].pool
        return 0 if pool is None else self.staff.pools[pool].walk_min

    def priced(self, duties: np.ndarray) -> np.ndarray:
        """With their costs. Time beyond a shift's own hours is overtime."""
        staff, duties = self.staff, duties.copy()
        hourly = np.array([staff.hourly_cost(each) for each in staff.shifts])[duties["shift"]]
        usual_end = duties["start"] + np.array([each.length_min for each in staff.shifts])[duties["shift"]]
        start, overtime, end = (
            self._paid_h.take(each, mode="clip") + np.minimum(each, 0) / 60
            for each in (duties["start"], np.minimum(usual_end, duties["end"]), duties["end"])
        )
        duties["cost"] = hourly * (overtime - start + staff.replanning.overtime_rate * (end - overtime))
        return duties

    def within_hours(self, duties: np.ndarray) -> np.ndarray:
        """[duty]: whether it keeps to the hours of its places."""
        barred = np.pad([(~each.may_work).cumsum() for each in self.posts], ((0, 0), (1, 0)))
        return np.all(
            [
                barred[duties[place], duties[first].clip(0)] == barred[duties[place], duties[last].clip(0)]
                for place, first, last in (("place", "start", "leaves"), ("to", "arrives", "end"))
            ],
            axis=0,
        )

    @cached_property
    def _paid_h(self) -> np.ndarray:
        """[minute]: the hours until then, each times its premium."""
        rates = [each.rate * each.holds(self.weekdays, self.clock_min) for each in self.staff.premiums]
        return np.append(0, np.max([np.ones(len(self.clock_min)), *rates], axis=0).cumsum() / 60)


def new_duties(workplace: Workplace) -> np.ndarray:
    """All that the staff file allows to start on the workplace's days."""
    staff, duties = workplace.staff, [np.empty(0, DUTY)]
    minutes = np.arange(workplace.midnights[-1])
    for (number, shift), place in product(enumerate(staff.shifts), range(len(workplace.posts))):
        on_its_days = shift.days >> workplace.weekdays[minutes] & 1 > 0
        at_its_times = np.isin(workplace.clock_min[minutes], shift.starts_min(staff.starts_every_min))
        starts = minutes[on_its_days & at_its_times]
        patterns = np.array([*_patterns(workplace, number, place)], DUTY)
        if sum(map(len, duties)) + len(starts) * len(patterns) > MOST_DUTIES:
            raise InputError(
                f"The staff file allows over {MOST_DUTIES:,} ways to start, break and move in a week.",
                remedy="Raise starts_every_min, or use smaller pools or fewer shifts.",
            )
        own = later(np.tile(patterns, len(starts)), starts.repeat(len(patterns)))
        duties.append(own[workplace.within_hours(own)])
    return workplace.priced(np.concatenate(duties))


def later(duties: np.ndarray, minutes: np.ndarray | int) -> np.ndarray:
    """The same duties, with all their times moved."""
    duties = duties.copy()
    for field in TIMES:
        duties[field] += minutes
    return duties


def break_offsets(shift: ShiftType, step_min: int) -> list[int]:
    """The minutes after its start at which a shift's break may begin: whole steps, and any given end."""
    first, last = shift.break_window_min
    steps = range(-(-first // step_min) * step_min, last + 1, step_min)
    return sorted({*steps, *((first, last) if shift.break_after_h or not steps else ())})


def work_spells(duties: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each duty's place, start and end for the four spells into which a break and a move may cut it."""
    for place, first, last in (("place", "start", "leaves"), ("to", "arrives", "end")):
        yield duties[place], duties[first], np.minimum(duties[last], duties["break_start"])
        yield duties[place], np.maximum(duties[first], duties["break_end"]), duties[last]


def at_work(workplace: Workplace, duties: np.ndarray) -> np.ndarray:
    """[place, minute]: the staff of some duties who are there, and neither on a break nor walking."""
    changes = np.zeros((len(workplace.posts), len(workplace.clock_min) + 1), int)
    for places, first, last in work_spells(duties):
        for times, sign in ((first, 1), (last, -1)):
            np.add.at(
                changes,
                (places, times.clip(0, changes.shape[1] - 1)),
                sign * duties["staff"] * (first < last),
            )
    return changes.cumsum(axis=1)[:, :-1]


def _patterns(workplace: Workplace, number: int, place: int) -> Iterator[tuple[int, ...]]:
    """Duties that start at 0. A move follows the break or, in a shift with none, a whole hour."""
    staff, shift = workplace.staff, workplace.staff.shifts[number]
    length, walk_min = shift.length_min, workplace.walk_min(place)
    for begins in break_offsets(shift, staff.step_min) if shift.break_min else [0]:
        ends = begins + shift.break_min
        moves = product(workplace.partners(place), [ends] if shift.break_min else range(60, length, 60))
        routes = [(to, leaves, leaves + walk_min) for to, leaves in moves if leaves + walk_min < length]
        for route in [(place, length, length), *routes]:
            yield number, place, 0, length, begins, ends, *route, NEW, staff.team_size, 0
