"""Each panel of figures: the calls that it makes for an address, and the template that shows them."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass

from wayworks.common.days import DAY
from wayworks.common.errors import InputError
from wayworks.terminal.studio.address import Address
from wayworks.terminal.studio.editing.kept import days_of, kept_for
from wayworks.terminal.studio.figures.calls import Call
from wayworks.terminal.studio.figures.outline import outline_of
from wayworks.terminal.studio.project import ROLES, ROSTERS, SHIFTS, WHAT_IFS, Project

USUAL = "usual"  # in an address, for the usual roster where a kept one would be taken
QUICK_RUNS = 30
AMEND = "amend"  # its part, for what published shifts lack

Calls = Callable[[Project, Address], tuple[Call, ...]]


@dataclass(frozen=True)
class Panel:
    """The first call is the one that it is about. Any others are what that is set beside."""

    calls: Calls
    template: str


def first_day(project: Project, address: Address) -> dt.date:
    """The address's, or else its roster's, or one that the files have."""
    if address.date:
        return address.date
    kept = days_of(project, address.roster) if address.roster not in ("", USUAL) else []
    return kept[0] if kept else outline_of(project).usual_day()


def as_today(project: Project, address: Address) -> tuple[Address, dt.datetime | None]:
    """The day under way with the roster or shifts last kept for it, and the time to which it is counted."""
    day, until = outline_of(project).latest()
    roster = address.roster or next(iter(kept_for(project, day, 1, ROSTERS, SHIFTS)), USUAL)
    return address.changed(date=day, days=1, roster=roster), until


def day_call(project: Project, address: Address, command: str = "forecast", *, staffed: bool = False) -> Call:
    """A forecast or a plan of the address's days, with its what-if and its roster.

    Only `plan` reads published shifts, so their forecast is a plan that may add nothing.
    """
    date, name = first_day(project, address), "" if address.roster == USUAL else address.roster
    kept = days_of(project, name) if name else None
    for day in (date + number * DAY for number in range(address.days)):
        if kept is not None and day not in kept:
            raise InputError(f"{name} is not for {day}. Choose another “Roster”, or its own days.")
    if SHIFTS.holds(name):
        call = Call.of(project, "plan").changed(
            shifts=project.file(name), amend=None if command == "plan" else False
        )
    else:
        call = Call.of(project, command).changed(**{"servers": project.file(name)} if name else {})
    unused = ["opening_cost"] if staffed or SHIFTS.holds(name) else ["staff", "gap"]
    scenario = project.from_shelf(WHAT_IFS, address.what_if) if address.what_if else None
    return call.changed(date=date, days=address.days, scenario=scenario, **dict.fromkeys(unused))


def _of_days(command: str, *, staffed: bool = False) -> Calls:
    return lambda project, address: (day_call(project, address, command, staffed=staffed),)


def _of_today(command: str) -> Calls:
    """With measured waits, the terminal is fitted to them as they now stand."""

    def calls(project: Project, address: Address) -> tuple[Call, ...]:
        address, until = as_today(project, address)
        call = day_call(project, address, command).changed(as_of=until and f"{until:%Y-%m-%d %H:%M}")
        if project.names(ROLES["waits"]) and project.names(ROLES["terminal"]):
            call = call.changed(terminal=Call.of(project, "calibrate"))
        return (call,)

    return calls


def _of_project(command: str) -> Calls:
    return lambda project, _: (Call.of(project, command),)


def _quick_call(project: Project, address: Address) -> Call:
    """Fewer runs serve to try things out, since a what-if and its baseline share their luck."""
    call = day_call(project, address)
    return call if call.options.get("runs") in range(QUICK_RUNS) else call.changed(runs=QUICK_RUNS)


def _each_what_if(project: Project, address: Address) -> tuple[Call, ...]:
    return tuple(
        _quick_call(project, address.changed(what_if=name)) for name in ("", *project.shelved(WHAT_IFS))
    )


def _beside_usual_roster(project: Project, address: Address) -> tuple[Call, ...]:
    address = address.changed(date=first_day(project, address), days=1)
    return day_call(project, address), day_call(project, address.changed(roster=""))


def _of_published(project: Project, address: Address) -> tuple[Call, ...]:
    return (day_call(project, address.changed(days=1), "plan" if address.part == AMEND else "forecast"),)


PANELS = {
    "today": Panel(_of_today("forecast"), "forecast"),
    "advice": Panel(_of_today("plan"), "advice"),
    "forecast": Panel(_of_days("forecast"), "forecast"),
    "what-if": Panel(lambda *asked: (_quick_call(*asked),), "forecast"),
    "plan": Panel(_of_days("plan"), "plan"),
    "shifts": Panel(_of_days("plan", staffed=True), "plan"),
    "roster": Panel(_beside_usual_roster, "roster"),
    "published": Panel(_of_published, "plan"),
    "comparison": Panel(_each_what_if, "comparison"),
    "backtest": Panel(_of_project("backtest"), "report"),
    "size": Panel(_of_project("size"), "report"),
    "calibrate": Panel(_of_project("calibrate"), "calibration"),
    "floor": Panel(lambda *_: (), "floor"),
}
