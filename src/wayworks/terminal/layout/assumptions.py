"""What a terminal file assumes of passengers and service, with its defaults."""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from wayworks.common.settings import Settings
from wayworks.terminal.layout.facilities import Limit, Name, Share
from wayworks.terminal.layout.journeys import MAX_CLASSES, FlightFilter

Spread = Annotated[float, Field(ge=0, le=1)]  # a standard deviation of the logarithm
Minutes = Annotated[int, Field(ge=0, le=600)]
Speed = Annotated[float, Field(ge=0.3, le=3)]


def _adds_up(shares: dict[str, float]) -> dict[str, float]:
    if shares and abs(sum(shares.values()) - 1) > 0.02:
        raise ValueError(f"the shares add up to {sum(shares.values()):g}. Make that 1.")
    return shares


Classes = Annotated[dict[Name, Share], Field(max_length=MAX_CLASSES), AfterValidator(_adds_up)]


class FlightGroup(Settings):
    """Flights whose passengers differ from the usual. For each key, the first group that gives it counts."""

    flights: FlightFilter
    load_factor: Annotated[float, Field(gt=0, le=1)] | None = None
    originating_share: Annotated[float, Field(gt=0, le=1)] | None = None
    show_up_median_min: Annotated[float, Field(gt=0)] | None = None
    classes: Classes | None = None
    shares: dict[Name, Share] | None = None  # by process, in place of its step's


class Habits(Settings):
    """How many come, when, and how they travel."""

    load_factor: Annotated[float, Field(gt=0, le=1)] = 0.82
    originating_share: Annotated[float, Field(gt=0, le=1)] = 0.9
    level_spread: Spread = 0.3
    known_level_spread: Spread = 0.05
    flight_load_spread: Spread = 0.12

    show_up_hours: tuple[Annotated[float, Field(ge=0, le=24)], ...] = Field(
        default=(5, 8, 12, 17, 22), min_length=1
    )
    show_up_median_min: tuple[Annotated[float, Field(gt=0)], ...] = (75, 90, 100, 100, 100)
    show_up_spread: Annotated[float, Field(ge=0.05, le=1)] = 0.38
    show_up_shift_spread: Annotated[float, Field(ge=0, le=0.3)] = 0.1
    latest_show_up_min: Minutes = 40
    earliest_show_up_min: Minutes = 300

    party_size_shares: tuple[Share, ...] = Field(
        default=(0.62, 0.27, 0.06, 0.05), min_length=1, max_length=20
    )
    fast_track_share: Share = 0.12
    walking_speed_m_s: tuple[Speed, Speed] = (1.2, 1.36)

    hurry_min: Minutes = 60
    go_to_gate_min: Minutes = 35
    gate_closes_min: Minutes = 10

    def steady(self) -> Self:
        """The same habits, without the differences from day to day."""
        spreads = ("level_spread", "known_level_spread", "flight_load_spread", "show_up_shift_spread")
        return self.model_copy(update=dict.fromkeys(spreads, 0.0))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.show_up_hours) != len(self.show_up_median_min):
            raise ValueError("show_up_median_min must give one median for each of show_up_hours.")
        if any(earlier >= later for earlier, later in pairwise(self.show_up_hours)):
            raise ValueError("show_up_hours must rise. Put them in order.")
        if not all(
            self.latest_show_up_min < each < self.earliest_show_up_min for each in self.show_up_median_min
        ):
            raise ValueError(
                "each of show_up_median_min must lie between latest_show_up_min and earliest_show_up_min."
            )
        if abs(sum(self.party_size_shares) - 1) > 0.02:
            raise ValueError(f"party_size_shares add up to {sum(self.party_size_shares):g}. Make that 1.")
        if not self.gate_closes_min < self.go_to_gate_min <= self.hurry_min:
            raise ValueError("gate_closes_min, go_to_gate_min and hurry_min must rise in that order.")
        if self.latest_show_up_min <= self.gate_closes_min:
            raise ValueError("latest_show_up_min must be more than gate_closes_min.")
        return self


class Passengers(Habits):
    """Their habits, and how they differ."""

    classes: Classes = Field(default_factory=dict)
    groups: tuple[FlightGroup, ...] = Field(default=(), max_length=200)
    call_forward_min: Minutes = 20  # whoever's gate closes within this goes to the front of a queue
    crowding: bool = True  # whether crowds slow walking, and queues spill out of their zones

    @model_validator(mode="after")
    def _check_groups(self) -> Self:
        for number, group in enumerate(self.groups, 1):
            median = group.show_up_median_min
            if median and not self.latest_show_up_min < median < self.earliest_show_up_min:
                raise ValueError(
                    f"group {number}'s show_up_median_min must lie between latest_show_up_min and "
                    "earliest_show_up_min."
                )
        return self


class Arrivals(Settings):
    """How people get off."""

    first_off_min: Annotated[float, Field(ge=0, le=60)] = 3  # after the aircraft is on blocks
    off_per_min: Annotated[float, Field(ge=1, le=1000)] = 20
    punctuality_min: Annotated[float, Field(ge=0, le=60)] | None = None  # the spread of unknown delays


class Transfers(Settings):
    """Which flights connect, by their scheduled times."""

    min_connect_min: Minutes = 45
    max_connect_min: Annotated[int, Field(ge=10, le=1440)] = 360
    share: Annotated[float, Field(ge=0, le=0.95)] = 0  # of a passengers column, if none is for connecting

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.min_connect_min >= self.max_connect_min:
            raise ValueError("min_connect_min must be less than max_connect_min.")
        return self


class ServiceLevels(Settings):
    """The least floor for each person, by kind of zone."""

    hall_m2: Limit = 2.0
    checkin_m2: Limit = 1.3
    security_m2: Limit = 1.0
    concourse_m2: Limit = 2.0
    gates_m2: Limit = 1.2
    arrivals_m2: Limit = 1.2

    def least_m2(self, zone_kind: str) -> float:
        """The least floor area per person in a kind of zone."""
        return getattr(self, f"{zone_kind}_m2")
