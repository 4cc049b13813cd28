"""Rosters and shifts that were kept for certain days."""

import datetime as dt
from contextlib import suppress

from wayworks.common.days import DAY
from wayworks.common.errors import InputError
from wayworks.terminal.studio.editing import rosters, shifts
from wayworks.terminal.studio.project import ROSTERS, SHIFTS, Project, Shelf


def days_of(project: Project, name: str) -> list[dt.date]:
    if SHIFTS.holds(name):
        return shifts.dates_of(shifts.read(project.from_shelf(SHIFTS, name), project.date_order))
    return rosters.dates_of(rosters.read(project.from_shelf(ROSTERS, name), project.date_order))


def kept_for(project: Project, first: dt.date, days: int, *shelves: Shelf) -> list[str]:
    """Those that have each of some days, the last changed first."""
    names, wanted = [], {first + day * DAY for day in range(days)}
    for name in (name for shelf in shelves for name in project.shelved(shelf)):
        with suppress(InputError):
            names += [name] * (wanted <= set(days_of(project, name)))
    return sorted(names, key=project.folder.changed_at, reverse=True)
