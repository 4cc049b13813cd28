"""How many aircraft stand at each zone's gates. Passengers do not show this, so it is worked out apart."""

import datetime as dt
import heapq
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.engine import Model
from wayworks.terminal.engine.gates import gate_name, serving
from wayworks.terminal.sizing.search import Bounds, Verdict, settle, trim

BUFFER_MIN = 15  # from one aircraft's leaving a gate to the next one's coming
TURN_BASE_MIN, SEATS_PER_MIN = 30, 5

_ARRIVAL_SHARE = 0.4  # of a turn


@dataclass(frozen=True)
class Stands:
    """The spells for which flights hold a gate during one day, in order of their start."""

    starts_min: list[float]
    ends_min: list[float]
    areas: list[list[int]]  # those that each may use, by their order in the terminal file

    @classmethod
    def of(
        cls, model: Model, departures: pl.DataFrame, arrivals: pl.DataFrame, date: dt.date, turn: int | None
    ) -> Self:
        """An arrival and a departure each hold their share of a turn or, with only one kind, all of it."""
        sides = [flights.filter("listed") for flights in (departures, arrivals)]
        shares = (1 - _ARRIVAL_SHARE, _ARRIVAL_SHARE) if all(side.height for side in sides) else (1, 1)
        spells = []
        for flights, share, lands in zip(sides, shares, (False, True), strict=True):
            at_min = (flights[time_column(flights)] - midnight(date)).dt.total_minutes().to_numpy()
            turns_min = turn or TURN_BASE_MIN + flights["seats"].to_numpy() / SEATS_PER_MIN
            holds_min = share * (turns_min + BUFFER_MIN)
            starts_min = at_min - (BUFFER_MIN / 2 if lands else holds_min - BUFFER_MIN / 2)
            spells += zip(starts_min, starts_min + holds_min, _usable_areas(model, flights), strict=True)
        spells = sorted(each for each in spells if each[1] > 0 and each[0] < 1440)
        return cls(*([spell[column] for spell in spells] for column in range(3)))

    def peaks(self, gates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each area's most aircraft at once, and the minute. One with a choice goes to the emptiest."""
        standing: list[list[float]] = [[] for _ in gates]
        most, when_min, room = np.zeros(len(gates)), np.zeros(len(gates)), gates.tolist()
        for start, end, areas in zip(self.starts_min, self.ends_min, self.areas, strict=True):
            for area in areas:
                while standing[area] and standing[area][0] <= start:
                    heapq.heappop(standing[area])
            area = min(areas, key=lambda each: (len(standing[each]) + 1) / room[each])
            heapq.heappush(standing[area], end)
            if len(standing[area]) > most[area]:
                most[area], when_min[area] = len(standing[area]), max(start, 0)
        return most, when_min

    def least_gates(self, has: np.ndarray) -> np.ndarray:
        """With one fewer in any area, some aircraft finds no gate."""

        def trial(gates: np.ndarray) -> Verdict:
            strain = self.peaks(gates)[0] / gates
            return Verdict(strain, strain > 1)

        ones = np.ones(len(has))
        bounds = Bounds(
            has=has,
            least=ones,
            most=np.inf * ones,
            rivals=np.outer(ones, ones) > 0,
            follows=-ones.astype(int),
        )
        return trim(trial, trial, settle(trial, self.peaks(has)[0].clip(1), bounds), bounds)


def _usable_areas(model: Model, flights: pl.DataFrame) -> list[list[int]]:
    """That of its gate in the schedule, or else all with a gate that suits it as well as the one it got."""
    gates = model.terminal.gates
    zones = list(dict.fromkeys(gate.zone for gate in gates))
    areas, seats = np.array([(zones.index(gate.zone), gate.max_seats) for gate in gates]).T
    usual = {name: serving([gate.airlines for gate in gates], name) for name in flights["carrier"].unique()}
    usable = []
    for named, place, carrier, journey, own_seats in flights.select(
        "gate", "gate_place", "carrier", "journey", "seats"
    ).rows():
        given = model.places[place].facility
        suits = model.routes[journey].ravel() & usual[carrier] & (seats >= own_seats)
        is_bound = named and gate_name(named) == gate_name(given.name)
        usable.append(sorted({zones.index(given.zone), *([] if is_bound else areas[suits].tolist())}))
    return usable
