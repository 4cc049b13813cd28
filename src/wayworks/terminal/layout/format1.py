"""Format 1 of the terminal file, which knows one journey, and its upgrade. Nothing else knows of formats."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from wayworks.common.errors import quoted
from wayworks.common.settings import Settings
from wayworks.terminal.layout.assumptions import Habits, ServiceLevels
from wayworks.terminal.layout.building import Building
from wayworks.terminal.layout.facilities import (
    Capacity,
    Count,
    Facility,
    Limit,
    Name,
    Point,
    Seconds,
    ServerShift,
    Share,
    Variation,
    check_fast_track,
)
from wayworks.terminal.layout.zones import Length

CHECK_IN, SECURITY = "check-in", "security"

_LANDSIDE = ("hall", "checkin", "security")
_ZONE_KINDS = {
    "entrances": _LANDSIDE,
    "checkin": _LANDSIDE,
    "checkpoints": ("security",),
    "gates": ("gates", "concourse"),
}


class Rectangle(Settings):
    """A zone, whose kind tells its area."""

    name: Name
    kind: Literal["hall", "checkin", "security", "concourse", "gates"]
    corner: Point
    size: tuple[Length, Length]
    area_m2: Annotated[float, Field(ge=1)] | None = None

    @property
    def airside(self) -> bool:
        return self.kind not in _LANDSIDE

    @property
    def centre(self) -> Point:
        return self.corner[0] + self.size[0] / 2, self.corner[1] + self.size[1] / 2


class CheckIn(Facility):
    """Desks behind one queue. With no airlines listed, they serve those that have no desks of their own."""

    desks: Capacity
    airlines: tuple[Name, ...] = ()
    service_s: Seconds = 90
    variation: Variation = 0.6

    @property
    def installed(self) -> int:
        return self.desks


class Checkpoint(Facility):
    """Regular lanes behind one queue, and fast-track lanes behind another."""

    lanes: Capacity
    fast_track_lanes: Count = 0
    passengers_per_lane_hour: Annotated[float, Field(ge=10, le=3600)] = 150
    variation: Variation = 0.5
    roster: Sequence[ServerShift] | None = None  # pyright: ignore[reportIncompatibleVariableOverride]

    @property
    def installed(self) -> int:
        return self.lanes

    @model_validator(mode="after")
    def _check_fast_track(self) -> Self:
        check_fast_track(self.roster, self.fast_track_lanes, "fast_track_lanes")
        return self


class Travellers(Habits):
    online_checkin_share: Share = 0.65


class Standards(ServiceLevels):
    security_wait_min: Limit = 10
    checkin_wait_min: Limit = 20


class Format1(Building):
    """Check-in, security and a gate."""

    format: Annotated[int, Field(ge=1, le=1)] = 1
    zones: tuple[Rectangle, ...] = ()
    checkin: tuple[CheckIn, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()
    passengers: Travellers = Field(default_factory=Travellers)
    service_levels: Standards = Field(default_factory=Standards)

    @model_validator(mode="after")
    def _check_kinds(self) -> Self:
        """Format 2 checks all else."""
        zones = {zone.name: zone for zone in self.zones}
        if zones and not self.checkpoints:
            raise ValueError(
                "the layout has no checkpoints. Add at least one; `wayworks terminal init` writes an example."
            )
        for section, kinds in _ZONE_KINDS.items():
            for facility in getattr(self, section):
                if (zone := zones.get(facility.zone)) and zone.kind not in kinds:
                    raise ValueError(
                        f"{section} {quoted(facility.name)}: {quoted(zone.name)} is a {zone.kind} zone. "
                        f"Use one of kind {' or '.join(kinds)}."
                    )
        for number, walkway in enumerate(self.walkways, 1):
            ends = [zones[name] for name in walkway.between if name in zones]
            for one, other in (ends, ends[::-1]) if len(ends) == 2 else ():
                if other.airside and one.kind in ("hall", "checkin"):
                    raise ValueError(
                        f"walkways entry {number}: it leads from {quoted(one.name)} to airside past "
                        "security. Start it from a security zone."
                    )
        return self


def upgraded(old: Format1) -> dict[str, Any]:
    """The same terminal in format 2. Its crowds slow nobody, and nobody is called forward."""
    levels, habits = dict(old.service_levels), dict(old.passengers)
    desks = [{**_shared(each), "servers": each.desks} for each in old.checkin]
    lanes = [
        {
            **_shared(each),
            "servers": each.lanes,
            "fast_track_servers": each.fast_track_lanes,
            "service_s": 3600 / each.passengers_per_lane_hour,
        }
        for each in old.checkpoints
    ]
    processes = [
        {"name": CHECK_IN, "wait_min": levels.pop("checkin_wait_min"), "facilities": desks},
        {"name": SECURITY, "wait_min": levels.pop("security_wait_min"), "facilities": lanes},
    ]
    steps = [{"process": CHECK_IN, "share": 1 - habits.pop("online_checkin_share")}, SECURITY]
    first = int(bool(old.zones and not desks))  # with no desks, nobody needs one
    return {
        **{key: getattr(old, key) for key in Building.model_fields},
        "format": 2,
        "zones": [{**dict(zone), "area": "airside" if zone.airside else "landside"} for zone in old.zones],
        "walkways": _one_way_through_security(old),
        "processes": processes[first:],
        "journeys": [{"name": "departing", "direction": "departure", "steps": steps[first:]}],
        "passengers": {**habits, "call_forward_min": 0, "crowding": False},
        "service_levels": levels,
    }


def _shared(facility: Facility) -> dict[str, Any]:
    keys = ("name", "zone", "position", "airlines", "service_s", "variation")
    roster = facility.roster and [ServerShift.model_construct(**dict(shift)) for shift in facility.roster]
    return {"roster": roster, **{key: value for key, value in facility if key in keys}}


def _one_way_through_security(old: Format1) -> list[Any]:
    """Only those who were screened in a security zone could use its ways airside."""
    airside = {zone.name: zone.airside for zone in old.zones}
    screening, walkways = {checkpoint.zone for checkpoint in old.checkpoints}, []
    for walkway in old.walkways:
        one, other = sorted(walkway.between, key=lambda name: airside.get(name, False))
        if not airside.get(other) or airside.get(one, True):
            walkways.append(walkway)
        elif one in screening:
            walkways.append(walkway.model_copy(update={"between": (one, other), "one_way": True}))
    return walkways
