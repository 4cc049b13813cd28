"""The scenario file: a what-if, as changes to a forecast."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from wayworks.common.settings import Settings, format_version
from wayworks.terminal.layout.facilities import Clock, Name, Seconds

FORMAT = 1


class Flights(Settings):
    """The flights that match all that is given, on every forecast day."""

    airline: Name | None = None
    flight: Name | None = None
    destination: Name | None = None
    start: Clock = 0  # of the scheduled departure
    end: Clock = 24 * 60


class Cancellation(Flights):
    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.model_fields_set:
            raise ValueError(
                "this would cancel every flight. Give an airline, flight, destination, start or end."
            )
        return self


class Delay(Flights):
    minutes: Annotated[int, Field(ge=1, le=1440)]


class Closure(Settings):
    """Some regular lanes or, with no number, all lanes. With no checkpoint, it holds for each."""

    checkpoint: Name | None = None
    lanes: Annotated[int, Field(ge=1, le=10_000)] | None = None
    start: Clock = 0
    end: Clock = 24 * 60


class Scenario(Settings):
    """What is left out stays as it is."""

    format: Annotated[int, format_version(FORMAT)] = FORMAT
    name: Name = "What if"
    demand: Annotated[float, Field(ge=0.05, le=5)] = 1
    show_up_earlier_min: Annotated[float, Field(ge=-60, le=120)] = 0
    passengers_per_lane_hour: Annotated[float, Field(ge=10, le=3600)] | None = None
    checkin_service_s: Seconds | None = None
    delays: tuple[Delay, ...] = Field(default=(), max_length=1000)
    cancellations: tuple[Cancellation, ...] = Field(default=(), max_length=1000)
    closures: tuple[Closure, ...] = Field(default=(), max_length=1000)
