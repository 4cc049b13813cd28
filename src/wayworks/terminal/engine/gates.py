"""A gate for every flight."""

import numpy as np
import polars as pl

from wayworks.common.tables.headers import squashed
from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.engine.model import Model
from wayworks.terminal.layout.kinds import ENTRANCE, GATE
from wayworks.terminal.schedule.airlines import airline_code

TURN_MIN = 20  # two flights cannot leave one gate closer together than this
_LAST_CALL_MIN = 30  # a gate's roster must cover the moment this long before departure


def serving(airlines: list[tuple[str, ...]], carrier: str | None) -> np.ndarray:
    """Which facilities an airline uses: those that list it, or else those that list nobody, or else all."""
    own = np.array([airline_code(carrier or "") in map(airline_code, listed) for listed in airlines], bool)
    common = np.array([not listed for listed in airlines], bool)
    return own if own.any() else common if common.any() else ~common


def door_shares(model: Model, carrier: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The entrances in use, and their weights among an airline's passengers."""
    doors = [number for number in model.numbers(ENTRANCE) if model.places[number].facility.share]
    own = [model.places[number].facility for number in doors]
    return np.array(doors), serving([each.airlines for each in own], carrier) * [each.share for each in own]


def assign_gates(model: Model, flights: pl.DataFrame) -> pl.DataFrame:
    """Add `gate_place`: the schedule's gate if its journey can use it, or a suitable one idle for longest.

    Among suitable gates, those that the schedule needs for another flight at that time come last.
    """
    gates, numbers = model.terminal.gates, np.array(model.numbers(GATE))
    by_name = {gate_name(gate.name): index for index, gate in enumerate(gates)}
    named = {name: by_name.get(gate_name(name), -1) for name in flights["gate"].drop_nulls().unique()}
    usual = {
        carrier: serving([gate.airlines for gate in gates], carrier)
        for carrier in flights["carrier"].unique()
    }
    max_seats = np.array([gate.max_seats for gate in gates])
    closed = np.array([model.places[number].opening == 0 for number in numbers]).T
    leaves_min = flights[time_column(flights)].dt.epoch("s").to_numpy() // 60
    walkable = {number: model.routes[number].ravel() for number in flights["journey"].unique()}
    own = np.array([named.get(name, -1) for name in flights["gate"]], int)
    own[[not walkable[journey][index] for journey, index in zip(flights["journey"], own, strict=True)]] = -1
    booked_min, booked = leaves_min[own >= 0], own[own >= 0]
    first, last = np.searchsorted(booked_min, [leaves_min - TURN_MIN + 1, leaves_min + TURN_MIN])

    last_use, chosen = np.zeros(len(gates), int), []
    for row, (carrier, seats, journey) in enumerate(flights.select("carrier", "seats", "journey").rows()):
        index = own[row]
        if index < 0:
            taken = np.bincount(booked[first[row] : last[row]], minlength=len(gates)) > 0
            shut = closed[(leaves_min[row] - _LAST_CALL_MIN) % len(closed)]
            index = np.lexsort(
                (last_use, taken, ~usual[carrier], max_seats < seats, shut, ~walkable[journey])
            )[0]
        last_use[index] = row + 1
        chosen.append(index)
    return flights.with_columns(gate_place=pl.Series(numbers[np.array(chosen, int)]))


def gate_name(name: str) -> str:
    """What gates are compared by: `Gate A1` is `a1`."""
    return squashed(name).removeprefix("gate")
