"""What has already happened, which neither a scenario nor the terminal file can change."""

import datetime as dt
from dataclasses import dataclass

import numpy as np

from wayworks.terminal.layout import Place

_HEADROOM = 1.2  # places that only just keep up would build a queue, and so pass people later than counted


@dataclass(frozen=True)
class Throughput:
    """People who are known to have passed some places, taken together."""

    places: list[int]
    per_hour: np.ndarray  # [minute from `Past.start`]: 0 where nothing is known


@dataclass(frozen=True)
class Past:
    """From `start` to `end` on the wall clock."""

    start: dt.datetime
    end: dt.datetime
    service_s: np.ndarray  # [place]: before any scenario
    throughputs: list[Throughput]

    def per_hour(self, throughput: Throughput, clock: np.ndarray) -> np.ndarray:
        """A throughput at some times on the wall clock."""
        minutes = (clock - np.datetime64(self.start)) // np.timedelta64(1, "m")
        return np.pad(throughput.per_hour, 1).take(minutes + 1, mode="clip")

    def rates_per_hour(self, places: list[Place], throughput: Throughput, opened: np.ndarray) -> np.ndarray:
        """[time, its place]: what each server passes, where `opened` is [time, place]."""
        slowing = [
            places[n].service_factor * places[n].fitted.slowing(opened[:, n]) for n in throughput.places
        ]
        return 3600 / self.service_s[throughput.places] / np.transpose(slowing)

    def enough_open(self, places: list[Place], opened: np.ndarray, clock: np.ndarray) -> np.ndarray:
        """`opened`, [minute, place], with more wherever too few are open to pass those who were counted."""
        opened, minutes = opened.copy(), np.arange(len(clock))
        for each in self.throughputs:
            numbers, passed = np.array(each.places), self.per_hour(each, clock)
            rates = self.rates_per_hour(places, each, opened.clip(1))
            capacities = opened[:, numbers] * rates
            capacity, largest = capacities.sum(axis=1), capacities.argmax(axis=1)
            lacking = np.where(passed > capacity, _HEADROOM * passed - capacity, 0)
            gains = rates * [places[n].fitted.server_power for n in numbers]  # from one more server
            opened[minutes, numbers[largest]] += np.ceil(lacking / gains[minutes, largest]).astype(int)
        return opened
