"""Which flights' passengers pass which processes, and in what order."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from wayworks.common.settings import Lowered, Settings
from wayworks.terminal.layout.facilities import Capacity, Clock, Name, Share

MAX_STEPS = 16
MAX_JOURNEYS = 31
MAX_CLASSES = 16

Direction = Literal["departure", "arrival", "transfer"]
Names = Annotated[
    tuple[Name, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class FlightFilter(Settings):
    """The flights that match all that is given. Places are those at the flight's other end."""

    airlines: Names = ()
    terminals: Names = ()
    airports: Names = ()
    countries: Names = ()
    region: Annotated[Literal["domestic", "schengen", "non-schengen", "eu", "non-eu"], Lowered] | None = None
    international: bool | None = None
    haul: Annotated[Literal["short", "medium", "long"], Lowered] | None = None
    min_seats: Capacity | None = None
    max_seats: Capacity | None = None
    start: Clock = 0  # of the scheduled time
    end: Clock = 24 * 60


class Step(Settings):
    """A process for some `share` of the parties of some `classes`. Those who fail it go to `on_fail`."""

    process: Name
    share: Share = 1
    classes: Names = ()
    fail_share: Annotated[float, Field(ge=0, le=0.9)] = 0
    on_fail: Name | None = None

    @property
    def optional(self) -> bool:
        return self.share < 1 or bool(self.classes)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"process": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _check_failure(self) -> Self:
        if ("fail_share" in self.model_fields_set) != (self.on_fail is not None):
            raise ValueError("fail_share and on_fail go together. Give both, or neither.")
        return self


class Journey(Settings):
    """A transfer's `flights` are those that it leaves on, and `inbound` those that it comes by."""

    name: Name
    direction: Annotated[Direction, Lowered]
    flights: FlightFilter = Field(default_factory=FlightFilter)
    inbound: FlightFilter = Field(default_factory=FlightFilter)
    piers: Names = ()  # the zones whose gates its flights use, if not all
    steps: tuple[Step, ...] = Field(default=(), max_length=MAX_STEPS)

    @model_validator(mode="after")
    def _check_inbound(self) -> Self:
        if self.direction != "transfer" and self.inbound.model_fields_set:
            raise ValueError("only a transfer has an inbound flight. Write flights in place of inbound.")
        if self.direction == "transfer" and self.piers:
            raise ValueError("a transfer goes between the gates that its flights have. Remove piers.")
        return self
