"""When each staffed place may open, and the periods for which a plan sets its servers."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.terminal.engine import Staffing
from wayworks.terminal.engine.day import count_open, minute_of_day, minutes_of
from wayworks.terminal.layout import Process
from wayworks.terminal.layout.facilities import plain_name
from wayworks.terminal.observations.counts import by_hour
from wayworks.terminal.observations.roster import MOST_OPEN
from wayworks.terminal.workflow.shared.rosters import all_day
from wayworks.terminal.workflow.shared.study import Study

_RECENT_DAYS = 56


class Hours(NamedTuple):
    """What a staff file and published shifts say of a place's day, by the minute."""

    least_open: np.ndarray | None = None  # -1 while it is closed
    staffed: np.ndarray | None = None  # the servers that the shifts cover
    changes_min: tuple[int, ...] = ()  # in replanning: when servers may next change, within a block too


@dataclass(frozen=True, kw_only=True)
class Periods:
    """One place's day. A period is a block, or a part of one if the place opens or closes within it."""

    process: Process
    name: str
    place: int
    times: pl.Series  # where each starts, and the last ends
    edges_min: np.ndarray  # the same, in minutes that have passed since midnight
    most: np.ndarray  # [period]: the servers that can open
    fewest: np.ndarray  # those that must
    closed: np.ndarray  # those that a scenario closes
    current: np.ndarray | None  # the mean number on the roster, if the place has one
    begun: np.ndarray  # whether it is too late to change
    opens: np.ndarray  # [hour]: whether any of it is within opening hours
    to_plan: np.ndarray  # whether any of that has not begun

    def staffing(self, servers: np.ndarray) -> list[Staffing]:
        """A plan's, with the periods that are alike joined."""
        clock = self.times.dt.replace_time_zone(None).to_list()
        firsts = np.flatnonzero(np.diff([servers, self.closed], prepend=-1).any(axis=0))
        return [
            Staffing(
                self.place, clock[first], clock[last], int(servers[first]), spare=int(self.closed[first])
            )
            for first, last in zip(firsts, [*firsts[1:], -1], strict=True)
        ]


def find_periods(
    study: Study,
    date: dt.date,
    processes: list[Process],
    block_min: int,
    given: Mapping[int, Hours] | None = None,
) -> list[Periods]:
    """Opening hours are those `given` for a place, or its roster's, or those in which people were counted."""
    model, timezone = study.model, study.model.terminal.timezone
    minutes = minutes_of(date, timezone)
    times, clock_min = pl.concat([minutes, minutes_of(date + DAY, timezone)[:1]]), minute_of_day(minutes)
    shifts = [each for each in study.staffing if each.effect == "opens" and each.start.date() == date]
    closures = [each for each in study.staffing if each.effect == "closes"]
    rostered = count_open(model, minutes, [each for each in study.staffing if each.effect == "opens"])
    current = count_open(model, minutes, study.staffing)
    blocks, passed_min = clock_min // block_min, np.arange(len(minutes))
    hours, in_begun_block = passed_min // 60, clock_min < _first_free_min(study, date, block_min)

    def periods(process: Process, place: int) -> Periods:
        facility, name = model.places[place].facility, model.places[place].name
        installed = MOST_OPEN if study.assumed_layout else facility.installed
        usable = count_open(model, minutes, [all_day(place, date, installed), *closures])[:, place]
        in_file = any(each.place == place for each in shifts)
        has_roster = in_file or facility.roster is not None
        least, staffed, changes_min = (given or {}).get(place, Hours())
        changes = np.searchsorted(changes_min, passed_min, side="right")
        begun = changes == 0 if changes_min else in_begun_block
        is_open = rostered[:, place] > 0
        if process is model.terminal.security and not has_roster:
            is_open = _counted_hours(study, name)[clock_min // 60]
        if least is None:
            least = is_open - 1
        is_open, past = least >= 0, current[:, place]
        if staffed is not None:
            past = _whole_blocks(np.minimum(staffed, past if in_file else usable), blocks + changes)
        most = is_open * np.where(begun, past, usable)
        edges = _edges(clock_min, blocks, changes, most, usable, least)
        return Periods(
            process=process,
            name=name,
            place=place,
            times=times[edges],
            edges_min=edges,
            most=most[edges[:-1]],
            fewest=least.clip(0, most)[edges[:-1]],
            closed=((installed - usable) * (most > 0))[edges[:-1]],
            current=np.add.reduceat(current[:, place], edges[:-1]) / np.diff(edges) if has_roster else None,
            begun=begun[edges[:-1]],
            opens=np.bincount(hours, is_open) > 0,
            to_plan=np.bincount(hours, is_open & ~begun) > 0,
        )

    return [
        periods(process, place)
        for process in processes
        for place in model.places_of(process, fast_track=False)
        if model.places[place].facility.staffed
    ]


def _edges(clock_min: np.ndarray, *levels: np.ndarray) -> np.ndarray:
    """The minutes at which any level changes. A roster cannot tell the two turns of a repeated hour apart."""
    changes = np.diff(levels, prepend=-1).any(axis=0)
    is_new = np.diff(np.maximum.accumulate(clock_min), prepend=-1) > 0
    is_earliest = clock_min == np.minimum.accumulate(clock_min[::-1])[::-1]
    return np.append(np.flatnonzero(changes & is_new & is_earliest), len(clock_min))


def _whole_blocks(servers: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """[minute]: those that are there for all of its block."""
    firsts = np.flatnonzero(np.diff(blocks, prepend=-1))
    return np.minimum.reduceat(servers, firsts).repeat(np.diff(firsts, append=len(blocks)))


def _first_free_min(study: Study, date: dt.date, block_min: int) -> int:
    """Blocks that have begun by `--as-of` stay as they are."""
    if study.fitted is None:
        return 0
    return block_min * ceil((study.fitted.as_of - midnight(date)) / dt.timedelta(minutes=block_min))


def _counted_hours(study: Study, name: str) -> np.ndarray:
    """[hour of the day]: whether anyone was counted lately, or else nothing is known of that hour."""
    if study.fitted is None:
        return np.ones(24, bool)
    counts = study.fitted.fit.history.counts
    own = [place for place in counts.grid.names if plain_name(place) == plain_name(name)]
    people = by_hour(counts.estimated_at(own or counts.grid.names)[-_RECENT_DAYS:])
    return np.asarray((people > 0).any(axis=0) | np.isnan(people).all(axis=0))
