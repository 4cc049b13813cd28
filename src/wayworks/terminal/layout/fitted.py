"""How a queue departs from a plain one, as `calibrate` finds it in measured waits."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from wayworks.common.settings import Settings
from wayworks.terminal.layout.facilities import Name

SPEED_UP_WAIT_MIN = 60.0  # the wait at which servers are `speed_up` faster, which is half of their most
_MOST_OF_USUAL = 3  # no log tells of more servers than this many times the usual, so each adds the same

Factor = Annotated[float, Field(ge=0.01, le=100)]
Hours = Annotated[tuple[Factor, ...], Field(min_length=24, max_length=24)]
Spread = Annotated[float, Field(ge=0, le=1.5)]  # a standard deviation of the logarithm


class Fitted(Settings):
    """For one facility's regular queue. Its `service_s` holds with the usual servers and the usual wait."""

    place: Name
    process: Name | None = None  # where two have a facility of that name
    service_by_class: dict[Name, Factor] = Field(default_factory=dict)

    usual_servers: Annotated[float, Field(ge=0.1, le=100_000)] = 1
    server_power: Annotated[float, Field(ge=0.1, le=1)] = 1  # capacity grows as the servers to this power
    usual_wait_min: Annotated[float, Field(ge=0, le=1440)] = 0
    speed_up: Annotated[float, Field(ge=0, le=10)] = 0

    delay_min: Annotated[float, Field(ge=0, le=240)] = 0
    delay_by_class: dict[Name, Factor] = Field(default_factory=dict)
    delay_by_hour: tuple[Hours, ...] = ()  # one row, or one for each day from Monday

    day_spread: Spread = 0  # of service times and the delay together
    hour_spread: Spread = 0  # of service times
    delay_spread: Spread = 0  # from hour to hour

    # Only `calibrate` reads these. The engine knows when servers open, and when people come.
    log_lag_min: Annotated[float, Field(ge=0, le=60)] = 0  # a row of flights has its servers this much later
    log_bunch: Annotated[float, Field(ge=0, le=1000)] = 0  # without flights, so many come together

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.delay_by_hour) not in (0, 1, 7):
            raise ValueError("delay_by_hour must have one row of 24 factors, or seven from Monday.")
        if self.server_power < 1 and "usual_servers" not in self.model_fields_set:
            raise ValueError("server_power needs usual_servers, with which service_s holds. Add it.")
        return self

    @property
    def varies(self) -> bool:
        """Whether runs differ in their pace or delay."""
        return bool(self.day_spread or self.hour_spread or self.delay_spread)

    @property
    def delays_min(self) -> np.ndarray:
        """[weekday, hour]: the fixed delay, before any class's factor."""
        return self.delay_min * np.broadcast_to(self.delay_by_hour or 1.0, (7, 24))

    def slowing(self, servers: Any) -> Any:
        """The multiple of `service_s` that a passenger takes with so many open."""
        return np.clip(servers / self.usual_servers, 1e-3, _MOST_OF_USUAL) ** (1 - self.server_power)

    def speed(self, waited_min: Any) -> Any:
        """How many times as fast as usual servers work, on someone who has queued for so long."""
        now, usual = (
            1 + 2 * self.speed_up * each / (each + SPEED_UP_WAIT_MIN)
            for each in (waited_min, self.usual_wait_min)
        )
        return now / usual

    def luck(self, day: np.ndarray, hour: np.ndarray, delay: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From standard normal scores, factors with a mean of 1: on service times, and on the delay."""
        of_day, of_hour, of_delay = (
            np.exp(spread * scores - spread**2 / 2)
            for spread, scores in (
                (self.day_spread, day),
                (self.hour_spread, hour),
                (self.delay_spread, delay),
            )
        )
        return of_day * of_hour, of_day * of_delay


def by_class(factors: dict[str, float], classes: Any) -> np.ndarray:
    """The factor of each of some classes. One that is not listed has 1."""
    return np.array([factors.get(name, 1.0) for name in classes or [""]])


PLAIN = Fitted.model_construct(place="")
