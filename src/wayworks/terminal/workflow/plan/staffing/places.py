"""The staff file in one terminal: which places its names mean, and their hours on the calendar."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.days import DAY
from wayworks.common.errors import InputError, listed, quoted, suggestion
from wayworks.common.tables.headers import squashed
from wayworks.terminal.engine import Model
from wayworks.terminal.engine.day import minute_of_day, minutes_of
from wayworks.terminal.layout import Process
from wayworks.terminal.layout.facilities import plain_name
from wayworks.terminal.planning.shifts.duties import Post, Workplace, new_duties
from wayworks.terminal.planning.staff import Opening, Staff
from wayworks.terminal.report.plan_roster import place_labels
from wayworks.terminal.workflow.shared.rosters import find_process

_DAYS_AFTER = 2  # that a last shift and its overtime can reach


@dataclass(frozen=True, kw_only=True)
class Places:
    """Those that are rostered. The solver numbers them in this order."""

    staff: Staff
    file: str
    model: Model
    processes: list[Process]
    numbers: list[int]  # in the model
    per_server: list[float]

    @classmethod
    def of(cls, staff: Staff, file: str, model: Model, processes: list[Process]) -> Self:
        """A process with no staff for each server is left to its roster."""
        sizes = _staff_per_server(staff, file, model, processes)
        processes = [each for each in processes if sizes[each.name]]
        if not processes:
            raise InputError(
                "it is 0 for every process.", place=f"{file}, staff_per_server", remedy="Raise it."
            )
        numbers = [at for each in processes for at in model.places_of(each, fast_track=False)]
        numbers = [at for at in numbers if model.places[at].facility.staffed]
        per_server = [sizes[str(model.places[at].process)] for at in numbers]
        return cls(
            staff=staff, file=file, model=model, processes=processes, numbers=numbers, per_server=per_server
        )

    @property
    def labels(self) -> list[str]:
        """Their names, with the process where two have the same."""
        places = (self.model.places[each] for each in self.numbers)
        return place_labels([(str(each.process), each.name) for each in places])

    def named(self, name: str) -> list[int]:
        """The place that a user means, or all of a process's. A `ValueError` goes on from the name."""
        labels, processes = self.labels, [str(self.model.places[each].process) for each in self.numbers]
        for names, spelling in (
            (labels, str),
            (labels, squashed),
            (processes, squashed),
            (labels, plain_name),
        ):
            fitting = [at for at, each in enumerate(names) if spelling(each) == spelling(name)]
            if len(fitting) == 1 or (fitting and names is processes):
                return fitting
        raise ValueError(f"is not a place that is rostered. {suggestion(name, labels)}")

    def one_named(self, name: str) -> int:
        """The same, where it must be one place."""
        if len(fitting := self.named(name)) > 1:
            raise ValueError(f"has several places. Say which of {listed(self.labels[at] for at in fitting)}.")
        return fitting[0]

    def workplace(self, dates: Sequence[dt.date]) -> Workplace:
        """On some consecutive days. Shifts keep to opening hours, rounded outwards to the times of starts."""
        timezone, pools = self.model.terminal.timezone, self._pools()
        days = [minutes_of(dates[0] + each * DAY, timezone) for each in range(len(dates) + _DAYS_AFTER)]
        minutes, posts = pl.concat(days), []
        clock_min = minute_of_day(minutes).astype(int)
        slots = np.cumsum(clock_min % self.staff.starts_every_min == 0)
        for place, per_server in enumerate(self.per_server):
            least = self.least_open(place, minutes)
            may_work = np.ones(len(minutes), bool) if least is None else np.isin(slots, slots[least >= 0])
            posts.append(Post(staff_per_server=per_server, pool=pools.get(place), may_work=may_work))
        return Workplace(
            staff=self.staff,
            posts=posts,
            midnights=np.cumsum([0, *map(len, days[: len(dates)])]),
            weekdays=_weekdays(minutes),
            clock_min=clock_min,
        )

    def least_open(self, place: int, minutes: pl.Series) -> np.ndarray | None:
        """[minute]: the servers that must be open, or -1 while closed. None if it is given no hours."""
        weekdays, clock_min = _weekdays(minutes), minute_of_day(minutes)
        hours = [
            np.where(each.holds(weekdays, clock_min), each.least_servers, -1)
            for each in self._openings(place)
        ]
        return np.max(hours, axis=0) if hours else None

    def check_hours(self, first: dt.date) -> None:
        """Refuse opening hours that shifts cannot fill, or that ask for more servers than there are."""
        if not self.staff.opening:
            return
        duties, where = (
            new_duties(self.workplace([first + each * DAY for each in range(7)])),
            f"{self.file}, opening",
        )
        shares = sum(self.staff.shifts[each].most_share for each in np.unique(duties["shift"]))
        for place, (label, number) in enumerate(zip(self.labels, self.numbers, strict=True)):
            installed = self.model.places[number].facility.installed
            if place not in duties["place"] or shares < 1 - 1e-9:
                problem = (
                    f"no shift fits the hours of {quoted(label)}, or none that most_share lets fill them."
                )
                raise InputError(problem, place=where, remedy="Widen them, or add a shorter shift.")
            if any(each.least_servers > installed for each in self._openings(place)):
                problem = f"least_servers is more than the {installed} that {quoted(label)} has."
                raise InputError(problem, place=where, remedy="Lower it.")

    def _openings(self, place: int) -> list[Opening]:
        """Its own or, if it has none, those that name no place."""
        entries = enumerate(self.staff.opening, 1)
        own = [each for at, each in entries if place in self._all_named(each.places, f"opening entry {at}")]
        return own or [each for each in self.staff.opening if not each.places]

    def _pools(self) -> dict[int, int]:
        pools: dict[int, int] = {}
        for number, pool in enumerate(self.staff.pools):
            for place in self._all_named(pool.places, key := f"pools {quoted(pool.name)}"):
                if (first := pools.setdefault(place, number)) != number:
                    problem = (
                        f"{quoted(self.labels[place])} is in {quoted(self.staff.pools[first].name)} too."
                    )
                    raise InputError(
                        problem, place=f"{self.file}, {key}, places", remedy="Keep it in one pool."
                    )
        return pools

    def _all_named(self, names: Sequence[str], key: str) -> list[int]:
        places = []
        for name in names:
            try:
                places += self.named(name)
            except ValueError as error:
                raise InputError(f"{quoted(name)} {error}", place=f"{self.file}, {key}, places") from None
        return places


def _staff_per_server(staff: Staff, file: str, model: Model, processes: list[Process]) -> dict[str, float]:
    given, place = staff.staff_per_server, f"{file}, staff_per_server"
    if not isinstance(given, dict):
        return dict.fromkeys((each.name for each in processes), given)
    sizes = {find_process(model.terminal, place, name).name: size for name, size in given.items()}
    if len(sizes) < len(given):
        raise InputError("it names a process twice.", place=place, remedy="Keep one.")
    if missing := [quoted(each.name) for each in processes if each.name not in sizes]:
        raise InputError(
            f"it lacks {listed(missing)}.", place=place, remedy="Add each, with 0 for any that others staff."
        )
    return sizes


def _weekdays(minutes: pl.Series) -> np.ndarray:
    return minutes.dt.weekday().to_numpy().astype(int) - 1
