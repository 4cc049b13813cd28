"""What every format of the terminal file has."""

from typing import Annotated
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field

from wayworks.common.errors import quoted
from wayworks.common.settings import Settings
from wayworks.terminal.layout.facilities import Amenity, Entrance, Gate, Name
from wayworks.terminal.layout.fitted import Fitted
from wayworks.terminal.layout.zones import Walkway

MAX_ZONES = 200
MAX_FACILITIES = 1500


def known_timezone(name: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
    if name.lower() not in zones:
        cities = {zone.rpartition("/")[2]: zone for zone in sorted(zones)}
        example = zones[cities.get(name.lower().rpartition("/")[2].replace(" ", "_"), "europe/oslo")]
        raise ValueError(f'{quoted(name)} is not a time zone. Write a region and a city, like "{example}".')
    return zones[name.lower()]


TimeZone = Annotated[str, AfterValidator(known_timezone)]


class Building(Settings):
    """The airport, and the facilities that are no process's, and what was fitted to measured waits."""

    name: Name | None = None
    airport: Name | None = None
    timezone: TimeZone | None = None
    country: Name | None = None
    walkways: tuple[Walkway, ...] = Field(default=(), max_length=5 * MAX_ZONES)
    entrances: tuple[Entrance, ...] = ()
    shops: tuple[Amenity, ...] = ()
    restaurants: tuple[Amenity, ...] = ()
    rest_areas: tuple[Amenity, ...] = ()
    toilets: tuple[Amenity, ...] = ()
    gates: tuple[Gate, ...] = ()
    fitted: tuple[Fitted, ...] = Field(default=(), max_length=MAX_FACILITIES)
