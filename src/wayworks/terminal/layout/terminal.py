"""The terminal file as a whole, and the checks that span its entries."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Self
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field, model_validator

from wayworks.common.errors import quoted, suggestion
from wayworks.common.settings import Settings, format_version
from wayworks.terminal.layout.assumptions import Passengers, ServiceLevels
from wayworks.terminal.layout.facilities import (
    Amenity,
    CheckIn,
    Checkpoint,
    Entrance,
    Facility,
    Gate,
    Name,
    Walkway,
    Zone,
)

FORMAT = 1
MAX_ZONES = 200
MAX_FACILITIES = 1500

_SECTIONS = ("entrances", "checkin", "checkpoints", "shops", "restaurants", "rest_areas", "toilets", "gates")
_LANDSIDE = ("hall", "checkin", "security")
_ZONE_KINDS = {
    "entrances": _LANDSIDE,
    "checkin": _LANDSIDE,
    "checkpoints": ("security",),
    "gates": ("gates", "concourse"),
}


def _known_timezone(name: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
    if name.lower() not in zones:
        cities = {zone.rpartition("/")[2]: zone for zone in sorted(zones)}
        example = zones[cities.get(name.lower().rpartition("/")[2].replace(" ", "_"), "europe/oslo")]
        raise ValueError(f'{quoted(name)} is not a time zone. Write a region and a city, like "{example}".')
    return zones[name.lower()]


TimeZone = Annotated[str, AfterValidator(_known_timezone)]


class Terminal(Settings):
    """A terminal file. One with no layout only changes the assumptions."""

    format: Annotated[int, format_version(FORMAT)] = FORMAT
    name: Name | None = None
    airport: Name | None = None
    timezone: TimeZone | None = None
    country: Name | None = None
    zones: tuple[Zone, ...] = Field(default=(), max_length=MAX_ZONES)
    walkways: tuple[Walkway, ...] = Field(default=(), max_length=5 * MAX_ZONES)
    entrances: tuple[Entrance, ...] = ()
    checkin: tuple[CheckIn, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()
    shops: tuple[Amenity, ...] = ()
    restaurants: tuple[Amenity, ...] = ()
    rest_areas: tuple[Amenity, ...] = ()
    toilets: tuple[Amenity, ...] = ()
    gates: tuple[Gate, ...] = ()
    passengers: Passengers = Field(default_factory=Passengers)
    service_levels: ServiceLevels = Field(default_factory=ServiceLevels)

    def facilities(self) -> Iterator[tuple[str, Facility]]:
        """Every facility, with the name of its section."""
        return ((section, facility) for section in _SECTIONS for facility in getattr(self, section))

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        count = sum(1 for _ in self.facilities())
        if count > MAX_FACILITIES:
            raise ValueError(
                f"there are {count:,} facilities, over the limit of {MAX_FACILITIES:,}. Merge neighbours."
            )
        if count or self.zones or self.walkways:
            _check_names(self)
            _check_facilities(self)
            _check_walkways(self)
            _check_reach(self)
        return self


def _check_names(terminal: Terminal) -> None:
    for section in ("zones", "entrances", "checkpoints", "gates"):
        if not getattr(terminal, section):
            raise ValueError(
                f"the layout has no {section}. Add at least one; `wayworks terminal init` writes an example."
            )
    for section in ("zones", *_SECTIONS):
        for name, count in Counter(each.name for each in getattr(terminal, section)).items():
            if count > 1:
                raise ValueError(f"{count} {section} are called {quoted(name)}. Give each its own name.")


def _zone(terminal: Terminal, name: str, place: str) -> Zone:
    zones = {zone.name: zone for zone in terminal.zones}
    if name not in zones:
        raise ValueError(f"{place}: there is no zone {quoted(name)}. {suggestion(name, zones)}")
    return zones[name]


def _check_facilities(terminal: Terminal) -> None:
    for section, facility in terminal.facilities():
        place = f"{section} {quoted(facility.name)}"
        zone = _zone(terminal, facility.zone, place)
        if zone.kind not in (kinds := _ZONE_KINDS.get(section, (zone.kind,))):
            raise ValueError(
                f"{place}: {quoted(zone.name)} is a {zone.kind} zone. Use one of kind {' or '.join(kinds)}."
            )
        if facility.position and not zone.holds(facility.position):
            raise ValueError(
                f"{place}: its position is outside {quoted(zone.name)}. Move it, or leave the position out."
            )


def _check_walkways(terminal: Terminal) -> None:
    for number, walkway in enumerate(terminal.walkways, 1):
        place = f"walkways entry {number}"
        one, other = sorted(
            (_zone(terminal, name, place) for name in walkway.between), key=lambda zone: zone.airside
        )
        if one is other:
            raise ValueError(f"{place}: it joins {quoted(one.name)} to itself. Name two zones.")
        if one.airside != other.airside and one.kind != "security":
            raise ValueError(
                f"{place}: it leads from {quoted(one.name)} to airside past security. "
                "Start it from a security zone."
            )


def _check_reach(terminal: Terminal) -> None:
    landside = {zone.name for zone in terminal.zones if not zone.airside}
    airside = {zone.name for zone in terminal.zones if zone.airside}
    reached = reachable(terminal, {terminal.entrances[0].zone}, landside)
    reached |= (
        reachable(terminal, {checkpoint.zone for checkpoint in terminal.checkpoints}, airside) & airside
    )
    for zone in terminal.zones:
        if zone.name not in reached and zone.kind == "security" and _follows_airside(terminal, zone, reached):
            raise ValueError(
                f"zones {quoted(zone.name)}: it is reached only from airside, but passengers can pass only "
                "one checkpoint. Make it a concourse with no checkpoint, or add a walkway from the hall."
            )
        if zone.name not in reached:
            start = "a checkpoint" if zone.airside else f"the entrance {quoted(terminal.entrances[0].name)}"
            raise ValueError(f"zones {quoted(zone.name)}: nobody can walk there from {start}. Add a walkway.")


def _follows_airside(terminal: Terminal, zone: Zone, reached: set[str]) -> bool:
    return any(zone.name in each.between and reached & set(each.between) for each in terminal.walkways)


def reachable(terminal: Terminal, start: set[str], allowed: set[str]) -> set[str]:
    """The zones that walkways lead to from `start`, through `allowed` ones."""
    reached, fresh = set(start), start
    while fresh:
        joined = {
            name for walkway in terminal.walkways if fresh & set(walkway.between) for name in walkway.between
        }
        fresh = (joined & allowed) - reached
        reached |= fresh
    return reached
