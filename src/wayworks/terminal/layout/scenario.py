"""The scenario file: a what-if, as changes to a forecast."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wayworks.common.settings import Settings, format_version
from wayworks.terminal.layout.facilities import Clock, Name, Seconds

FORMAT = 1

Servers = Annotated[int, Field(ge=1, le=10_000)]


class Flights(Settings):
    """The flights that match all that is given, on every forecast day."""

    direction: Literal["departure", "arrival"] = "departure"
    airline: Name | None = None
    flight: Name | None = None
    destination: Name | None = None
    origin: Name | None = None
    start: Clock = 0  # of the scheduled time
    end: Clock = 24 * 60

    @model_validator(mode="after")
    def _check_airport(self) -> Self:
        if self.destination if self.direction == "arrival" else self.origin:
            raise ValueError('an origin goes with direction = "arrival", and a destination without it.')
        return self


class Cancellation(Flights):
    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.model_fields_set - {"direction"}:
            raise ValueError(
                "this would cancel every flight. Give an airline, flight, destination, start or end."
            )
        return self


class Delay(Flights):
    minutes: Annotated[int, Field(ge=1, le=1440)]


class Closure(Settings):
    """Some regular servers or, with no number, all. With no place, it holds for each of the process's.

    That is security unless it is named. `checkpoint` and `lanes` may stand for `place` and `servers`.
    """

    process: Name | None = None
    place: Name | None = None
    servers: Servers | None = None
    checkpoint: Name | None = None
    lanes: Servers | None = None
    start: Clock = 0
    end: Clock = 24 * 60

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.place and self.checkpoint) or (self.servers and self.lanes):
            raise ValueError("place is the same as checkpoint, and servers as lanes. Give each only once.")
        return self


class Scenario(Settings):
    """What is left out stays as it is."""

    format: Annotated[int, format_version(FORMAT)] = FORMAT
    name: Name = "What if"
    demand: Annotated[float, Field(ge=0.05, le=5)] = 1
    growth: Annotated[float, Field(ge=0.05, le=5)] = 1  # fills seats up to the load limit, then adds flights
    load_limit: Annotated[float, Field(ge=0.3, le=1)] = 0.9
    show_up_earlier_min: Annotated[float, Field(ge=-60, le=120)] = 0
    passengers_per_lane_hour: Annotated[float, Field(ge=10, le=3600)] | None = None
    checkin_service_s: Seconds | None = None
    service_s: dict[Name, Seconds] = Field(default_factory=dict)  # by process
    delays: tuple[Delay, ...] = Field(default=(), max_length=1000)
    cancellations: tuple[Cancellation, ...] = Field(default=(), max_length=1000)
    closures: tuple[Closure, ...] = Field(default=(), max_length=1000)
