"""One place's rows of a queue log as arrays, and the queue that is fitted to them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from wayworks.common.tables.moments import DAY_MIN
from wayworks.terminal.layout import Arrivals, Fitted

_ARRAYS = ("start_min", "length_min", "passengers", "servers", "flights", "shares", "wait_min")


@dataclass(frozen=True, kw_only=True)
class Periods:
    """In order of time. A period's passengers joined the queue in it or, `by_flight`, landed in it."""

    start_min: np.ndarray  # on the wall clock, from 1970
    length_min: np.ndarray
    passengers: np.ndarray
    servers: np.ndarray
    flights: np.ndarray
    shares: np.ndarray  # [period, class]
    wait_min: np.ndarray  # the measured mean, or NaN
    classes: tuple[str, ...]
    by_flight: bool
    off_aircraft: bool  # whether the user's terminal file says that they all come by air

    def __len__(self) -> int:
        return len(self.start_min)

    @property
    def days(self) -> np.ndarray:
        """Counted from 1970."""
        return self.start_min // DAY_MIN

    @property
    def measured(self) -> np.ndarray:
        """Whether anyone came, and their wait is known."""
        return ~np.isnan(self.wait_min) & (self.passengers > 0)

    def where(self, kept: np.ndarray) -> Self:
        return replace(self, **{name: getattr(self, name)[kept] for name in _ARRAYS})

    def mean(self, values: np.ndarray) -> Any:
        """Over the passengers whose wait was measured."""
        measured = self.measured
        return np.average(values[measured], axis=0, weights=self.passengers[measured])


@dataclass(frozen=True, kw_only=True)
class Queue:
    """All that the terminal file says of one queue, and of how people come to it."""

    service_s: float
    variation: float
    fitted: Fitted
    party_size_shares: tuple[float, ...]
    arrivals: Arrivals

    @property
    def mean_party(self) -> float:
        """The size of the party that a passenger is in, on average."""
        sizes = 1 + np.arange(len(self.party_size_shares))
        return float(np.average(sizes, weights=sizes * self.party_size_shares))

    def changed(self, service_s: float | None = None, **fitted: Any) -> Self:
        """With other values, unchecked."""
        return replace(
            self, service_s=service_s or self.service_s, fitted=self.fitted.model_copy(update=fitted)
        )
