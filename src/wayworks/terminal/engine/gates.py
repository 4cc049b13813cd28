"""A gate for every flight."""

import numpy as np
import polars as pl

from wayworks.common.tables.headers import squashed
from wayworks.terminal.engine.model import Model
from wayworks.terminal.layout.kinds import GATE

_LAST_CALL_MIN = 30  # a gate's roster must cover the moment this long before departure


def serving(airlines: list[tuple[str, ...]], carrier: str | None) -> np.ndarray:
    """Which facilities an airline uses: those that list it, or else those that list nobody, or else all."""
    own = np.array([squashed(carrier or "") in map(squashed, listed) for listed in airlines], bool)
    common = np.array([not listed for listed in airlines], bool)
    return own if own.any() else common if common.any() else ~common


def assign_gates(model: Model, flights: pl.DataFrame) -> pl.DataFrame:
    """Add `gate_place`: the schedule's gate if the terminal has it, or a suitable one unused for longest."""
    gates, numbers = model.terminal.gates, np.array(model.numbers(GATE))
    by_name = {_gate_name(gate.name): index for index, gate in enumerate(gates)}
    named = {name: by_name.get(_gate_name(name)) for name in flights["gate"].drop_nulls().unique()}
    usual = {
        carrier: serving([gate.airlines for gate in gates], carrier)
        for carrier in flights["carrier"].unique()
    }
    max_seats = np.array([gate.max_seats for gate in gates])
    closed = np.array([model.places[number].opening == 0 for number in numbers]).T
    minute = (pl.col("departure").dt.epoch("s") // 60 - _LAST_CALL_MIN) % len(closed)

    last_use, chosen = np.zeros(len(gates), int), []
    for turn, (name, carrier, seats, at) in enumerate(
        flights.select("gate", "carrier", "seats", minute).rows(), 1
    ):
        index = named.get(name)
        if index is None:
            index = np.lexsort((last_use, ~usual[carrier], max_seats < seats, closed[at]))[0]
        last_use[index] = turn
        chosen.append(index)
    return flights.with_columns(gate_place=pl.Series(numbers[chosen]))


def _gate_name(name: str) -> str:
    return squashed(name).removeprefix("gate")
