"""What passengers must do on their way, such as security or reclaim, and the facilities where they do it."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wayworks.common.errors import quoted
from wayworks.common.settings import Settings
from wayworks.terminal.layout.facilities import (
    UNLIMITED,
    Capacity,
    Count,
    Facility,
    Limit,
    Name,
    Seconds,
    ServerShift,
    Variation,
    check_fast_track,
)

_KEYS = {
    "queue": ({"servers", "service_s"}, {"variation", "fast_track_servers", "classes", "staffed", "roster"}),
    "belt": (set(), {"first_bag_min", "bags_per_min"}),
}


class ServicePoint(Facility):
    """Servers behind one queue, with any for fast track behind another. Or else a belt."""

    airlines: tuple[Name, ...] = ()  # with none, it serves those that have no facility of their own
    wait_min: Limit | None = None
    servers: Capacity = UNLIMITED
    service_s: Seconds = 1
    variation: Variation = 0.5
    fast_track_servers: Count = 0
    classes: tuple[Name, ...] = ()
    staffed: bool = True
    roster: Sequence[ServerShift] | None = None  # pyright: ignore[reportIncompatibleVariableOverride]
    first_bag_min: Annotated[float, Field(ge=0, le=180)] = 15
    bags_per_min: Annotated[float, Field(ge=0.01, le=1000)] = 12

    @property
    def installed(self) -> int:
        return self.servers

    @model_validator(mode="after")
    def _check_fast_track(self) -> Self:
        check_fast_track(self.roster, self.fast_track_servers, "fast_track_servers")
        return self


class Process(Settings):
    """Its facilities are alternatives: a party uses the one that gets it on soonest."""

    name: Name
    kind: Literal["queue", "belt"] = "queue"
    wait_min: Limit = Field(default_factory=lambda given: 25.0 if given.get("kind") == "belt" else 15.0)
    facilities: tuple[ServicePoint, ...] = ()

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        needed, _ = _KEYS[self.kind]
        others = {key for kind, keys in _KEYS.items() if kind != self.kind for key in set.union(*keys)}
        for facility in self.facilities:
            if missing := sorted(needed - facility.model_fields_set):
                remedy = ', or give the process kind = "belt"' * (len(missing) == len(needed))
                raise ValueError(f"{quoted(facility.name)} has no {missing[0]}. Add it{remedy}.")
            if foreign := sorted(others & facility.model_fields_set):
                raise ValueError(
                    f"{quoted(facility.name)} is a {self.kind}, and has no {foreign[0]}. Remove it."
                )
        return self
