"""The terminal file as a whole, and the checks that span its entries."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from wayworks.common.errors import quoted, suggestion
from wayworks.common.graphs import hops
from wayworks.common.settings import format_version
from wayworks.common.tables.headers import squashed
from wayworks.terminal.layout import geometry
from wayworks.terminal.layout.assumptions import Arrivals, Passengers, ServiceLevels, Transfers
from wayworks.terminal.layout.building import MAX_FACILITIES, MAX_ZONES, Building
from wayworks.terminal.layout.facilities import Facility
from wayworks.terminal.layout.fitted import PLAIN, Fitted
from wayworks.terminal.layout.format1 import CHECK_IN, SECURITY, Format1, upgraded
from wayworks.terminal.layout.journeys import MAX_JOURNEYS, Direction, FlightFilter, Journey
from wayworks.terminal.layout.processes import Process
from wayworks.terminal.layout.zones import Zone

FORMAT = 2

_SECTIONS = ("entrances", "shops", "restaurants", "rest_areas", "toilets", "gates")
_GATE_RANGE = re.compile(r"(\D*)(\d{1,4}) ?- ?\1(\d{1,4})")
_CONNECTING = Journey(name="connecting airside", direction="transfer")


class Terminal(Building):
    """A terminal file. One with no zones only changes the assumptions."""

    format: Annotated[int, format_version(FORMAT)] = FORMAT
    zones: tuple[Zone, ...] = Field(default=(), max_length=MAX_ZONES)
    processes: tuple[Process, ...] = Field(default=(), max_length=50)
    journeys: tuple[Journey, ...] = Field(default=(), max_length=MAX_JOURNEYS)
    passengers: Passengers = Field(default_factory=Passengers)
    arrivals: Arrivals = Field(default_factory=Arrivals)
    transfers: Transfers = Field(default_factory=Transfers)
    service_levels: ServiceLevels = Field(default_factory=ServiceLevels)

    @classmethod
    def checked(cls, given: dict[str, Any], *, name: str) -> Self:
        """A file that states no format is of the first, unless it has what only the second has."""
        if given.get("format", FORMAT if {"processes", "journeys"} & set(given) else 1) in (1, "1"):
            given = upgraded(Format1.checked(given, name=name))
        return super().checked(given, name=name)

    @property
    def security(self) -> Process | None:
        """The process that counts, lanes and `security.csv` are about."""
        steps = (
            step.process for each in self.journeys if each.direction == "departure" for step in each.steps
        )
        return self._called(SECURITY, *(name for name in steps if re.search("(?i)security|screening", name)))

    @property
    def checkpoint_names(self) -> list[str]:
        """Those of its facilities."""
        return [each.name for each in self.security.facilities] if self.security else []

    @property
    def check_in(self) -> Process | None:
        """The one that desks and `checkin.csv` are about."""
        return self._called(CHECK_IN, "bag drop")

    @property
    def all_journeys(self) -> tuple[Journey, ...]:
        """With a last one, from gate to gate, for connecting passengers whom none of the file's fits."""
        return *self.journeys, _CONNECTING

    def server_noun(self, process: Process) -> str:
        """What its servers are called."""
        return "lane" if process is self.security else "desk" if process is self.check_in else "server"

    def goes(self, direction: str) -> bool:
        """Whether any of the file's journeys does."""
        return any(journey.direction == direction for journey in self.journeys)

    def filters(self) -> Iterator[tuple[Direction | None, FlightFilter]]:
        """Every filter, with the direction of the flights that it is for, or None for both."""
        yield from ((None, group.flights) for group in self.passengers.groups)
        for journey in self.journeys:
            yield "arrival" if journey.direction == "arrival" else "departure", journey.flights
            yield "arrival", journey.inbound

    def process(self, name: str) -> Process:
        return next(each for each in self.processes if each.name == name)

    def fitted_at(self, process: Process, facility: Facility) -> Fitted:
        """What was fitted there, or else `PLAIN`."""
        own = (each for each in self.fitted if each.place == facility.name and process.kind == "queue")
        return next((each for each in own if each.process in (None, process.name)), PLAIN)

    def with_process(self, process: Process, **changes: Any) -> Self:
        """With some keys of one process changed."""
        changed = (each.model_copy(update=changes) if each is process else each for each in self.processes)
        return self.model_copy(update={"processes": tuple(changed)})

    def sections(self) -> Iterator[tuple[str, tuple[Facility, ...]]]:
        """The facilities of each section or process, with its name."""
        yield from ((section, getattr(self, section)) for section in _SECTIONS)
        yield from ((process.name, process.facilities) for process in self.processes)

    def _called(self, *names: str) -> Process | None:
        queues = {squashed(each.name): each for each in self.processes if each.kind == "queue"}
        return next((queues[name] for name in map(squashed, names) if name in queues), None)

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        """With no layout, people check in and pass security."""
        if not isinstance(given, dict):
            return given
        if not {"zones", "processes", "journeys"} & set(given):
            usual = upgraded(Format1())
            return {"processes": usual["processes"], "journeys": usual["journeys"], **given}
        return {**given, "gates": _spelled_out(given.get("gates", ()))}

    @model_validator(mode="after")
    def _check(self) -> Self:
        count = sum(len(facilities) for _, facilities in self.sections())
        if count > MAX_FACILITIES:
            raise ValueError(
                f"there are {count:,} facilities, over the limit of {MAX_FACILITIES:,}. Merge neighbours."
            )
        _check_names(self)
        _check_journeys(self)
        _check_fitted(self)
        if count or self.zones or self.walkways:
            _check_complete(self)
            _check_facilities(self)
            _check_walkways(self)
        elif others := [each.name for each in self.processes if each not in (self.security, self.check_in)]:
            raise ValueError(f"the process {quoted(others[0])} needs a layout. Add zones and its facilities.")
        return self


def _spelled_out(gates: Any) -> Any:
    """A gate called `B1-B27` stands for all of those, alike."""
    if not isinstance(gates, list | tuple):
        return gates
    each_one = []
    for gate in gates[: MAX_FACILITIES + 1]:
        found = _GATE_RANGE.fullmatch(str(gate.get("name")).strip()) if isinstance(gate, dict) else None
        numbers = range(int(found[2]), int(found[3]) + 1) if found and len(each_one) <= MAX_FACILITIES else ()
        each_one += [{**gate, "name": f"{found[1]}{n:0{len(found[2])}}"} for n in numbers if found] or [gate]
    return each_one


def _check_names(terminal: Terminal) -> None:
    named = [(section, getattr(terminal, section)) for section in ("zones", "processes", "journeys")]
    named += [
        (name if name in _SECTIONS else f"{name} facilities", each) for name, each in terminal.sections()
    ]
    for section, entries in named:
        for name, count in Counter(each.name for each in entries).items():
            if count > 1:
                raise ValueError(f"{count} {section} are called {quoted(name)}. Give each its own name.")


def _check_known(names: Iterable[str | None], known: Iterable[str], noun: str, place: str) -> None:
    known = list(known)
    for name in names:
        if name is not None and name not in known:
            remedy = suggestion(name, known) if known else "Add it."
            raise ValueError(f"{place}: there is no {noun} {quoted(name)}. {remedy}")


def _check_journeys(terminal: Terminal) -> None:
    processes, classes = {each.name: each for each in terminal.processes}, terminal.passengers.classes
    if not terminal.journeys:
        raise ValueError(
            "there are no journeys. Add at least one; `wayworks terminal init --hub` writes some."
        )
    for journey in terminal.journeys:
        place, names = f"journeys {quoted(journey.name)}", [step.process for step in journey.steps]
        visited = [*names, *(step.on_fail for step in journey.steps if step.on_fail not in (None, *names))]
        _check_known(visited, processes, "process", place)
        _check_known(
            journey.piers, dict.fromkeys(gate.zone for gate in terminal.gates), "zone with gates", place
        )
        _check_known((name for step in journey.steps for name in step.classes), classes, "class", place)
        belts = [name for name in visited if name and processes[name].kind == "belt"]
        if len(belts) > (journey.direction != "departure"):
            raise ValueError(f"{place}: bags are reclaimed once, after landing. Remove {quoted(belts[-1])}.")
    for process in terminal.processes:
        for facility in process.facilities:
            _check_known(facility.classes, classes, "class", f"{process.name} {quoted(facility.name)}")
    for number, group in enumerate(terminal.passengers.groups, 1):
        _check_known(group.classes or (), classes, "class", f"passengers, groups entry {number}")
        _check_known(group.shares or (), processes, "process", f"passengers, groups entry {number}")


def _check_fitted(terminal: Terminal) -> None:
    queues = {each.name: each.facilities for each in terminal.processes if each.kind == "queue"}
    seen = set()
    for number, entry in enumerate(terminal.fitted, 1):
        place = f"fitted entry {number}"
        _check_known([entry.process], queues, "process with a queue", place)
        own = [(name, each.name) for name in queues if entry.process in (None, name) for each in queues[name]]
        _check_known([entry.place], (name for _, name in own), "facility with a queue", place)
        first, *others = (each for each in own if each[1] == entry.place)
        if others:
            raise ValueError(f"{place}: several processes have a {quoted(entry.place)}. Add its process.")
        if first in seen:
            raise ValueError(f"{place}: {quoted(entry.place)} has an entry already. Keep one.")
        seen.add(first)
        classes = (*entry.service_by_class, *entry.delay_by_class)
        _check_known(classes, terminal.passengers.classes, "class", place)


def _check_complete(terminal: Terminal) -> None:
    for section in ("zones", "entrances", "gates"):
        if not getattr(terminal, section):
            raise ValueError(
                f"the layout has no {section}. Add at least one; `wayworks terminal init` writes an example."
            )
    if terminal.goes("departure") and not any(door.share for door in terminal.entrances):
        raise ValueError("every entrance has a share of 0. Give one a share.")
    for process in terminal.processes:
        if not process.facilities:
            raise ValueError(f"processes {quoted(process.name)}: it has no facilities. Add at least one.")


def _check_facilities(terminal: Terminal) -> None:
    zones = {zone.name: zone for zone in terminal.zones}
    for section, facilities in terminal.sections():
        for facility in facilities:
            place = f"{section} {quoted(facility.name)}"
            _check_known([facility.zone], zones, "zone", place)
            if facility.position and not geometry.holds(zones[facility.zone].outline, facility.position):
                raise ValueError(
                    f"{place}: its position is outside {quoted(facility.zone)}. "
                    "Move it, or leave the position out."
                )


def _check_walkways(terminal: Terminal) -> None:
    names = [zone.name for zone in terminal.zones]
    for number, walkway in enumerate(terminal.walkways, 1):
        _check_known(walkway.between, names, "zone", f"walkways entry {number}")
        if walkway.between[0] == walkway.between[1]:
            raise ValueError(
                f"walkways entry {number}: it joins {quoted(walkway.between[0])} to itself. Name two zones."
            )
    joined = reachable(terminal, {door.zone for door in terminal.entrances}, set(names))
    for name in names:
        if name not in joined:
            raise ValueError(f"zones {quoted(name)}: nobody can walk there from an entrance. Add a walkway.")


def reachable(terminal: Terminal, start: set[str], allowed: set[str]) -> set[str]:
    """The zones that walkways join to `start`, through `allowed` ones, whichever way they run."""
    ways = (each.between for each in terminal.walkways if set(each.between) <= allowed | start)
    return set(hops(start, ways, directed=False))
