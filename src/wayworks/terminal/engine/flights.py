"""A day's flights, as the records that the engine reads."""

import datetime as dt

import numpy as np
import polars as pl

from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.engine.gates import door_shares, serving
from wayworks.terminal.engine.model import Model
from wayworks.terminal.engine.records import FLIGHT, NEVER
from wayworks.terminal.layout.kinds import GATE

NO_ARRIVALS = pl.DataFrame(
    schema={
        "arrival": pl.Datetime("us"),
        **dict.fromkeys(("carrier", "flight", "origin", "gate", "seats_from"), pl.String),
        **dict.fromkeys(("seats", "delay_min", "extra_delay_min", "gate_place", "journey"), pl.Int64),
        **dict.fromkeys(("aboard", "connecting", "growth"), pl.Float64),
        **dict.fromkeys(("known", "listed"), pl.Boolean),
    }
)
STRANDED_H = 8  # whoever is not out this long after landing is counted as stranded

_QUANTILES = (np.arange(1024) + 0.5) / 1024
_LINGER_S = 30 * 60  # for this long after landing, people may stop at amenities
_LONGEST_BOARDING_S = 45 * 60


def flight_records(
    model: Model,
    date: dt.date,
    flights: pl.DataFrame,
    arrivals: pl.DataFrame,
    departs_s: np.ndarray,
    leaves_s: np.ndarray,
    lands_s: np.ndarray,
    as_of_s: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The departures and then the arrivals, the places that serve each airline, and its doors."""
    both = pl.concat(
        each.select(
            "carrier", pl.col("gate_place").cast(int), today=pl.col(time_column(each)).dt.date() == date
        )
        for each in (flights, arrivals)
    )
    carriers, airlines = np.unique(both["carrier"].fill_null("").to_numpy(), return_inverse=True)
    records, gates, habits = np.zeros(both.height, FLIGHT), model.numbers(GATE), model.terminal.passengers
    records["gate"], records["airline"] = both["gate_place"].to_numpy(), airlines
    records["pier"] = np.searchsorted(model.piers, model.stations["zone"][records["gate"]])
    records["of_the_day"] = both["today"].to_numpy()

    out, growth = records[: flights.height], flights["growth"].to_numpy()
    out["target"], out["departs_s"] = out["gate"] - gates[0], departs_s
    out["closes_s"] = leaves_s - 60 * habits.gate_closes_min
    out["planned_closes_s"] = out["closes_s"] - 60 * flights["extra_delay_min"].to_numpy()
    boarding_s = (flights["originating"] + flights["connecting"]).to_numpy() * model.stations["service_s"][
        out["gate"]
    ]
    out["planned_boarding_s"] = np.minimum(boarding_s, _LONGEST_BOARDING_S)
    out["boarding_s"] = np.minimum(boarding_s * growth, _LONGEST_BOARDING_S)
    cancelled = growth == 0  # its passengers leave, as they do when a gate closes
    out["closes_s"][cancelled] = out["closes_s"][cancelled].clip(max=min(as_of_s, NEVER))
    out["of_the_day"] &= ~cancelled

    landed = records[flights.height :]
    landed["target"], landed["departs_s"] = len(gates), lands_s + _LINGER_S + 60 * habits.hurry_min
    landed["closes_s"] = lands_s + 3600 * STRANDED_H
    return records, _serves(model, carriers), _entrances(model, carriers)


def _serves(model: Model, carriers: np.ndarray) -> np.ndarray:
    serves = np.ones((len(carriers), len(model.places)), bool)
    for process in model.terminal.processes:
        numbers = model.places_of(process)
        listed = [model.places[number].facility.airlines for number in numbers]
        for row, carrier in zip(serves, carriers if any(listed) else (), strict=False):
            row[numbers] = serving(listed, carrier)
    return serves


def _entrances(model: Model, carriers: np.ndarray) -> np.ndarray:
    tables = np.zeros((len(carriers), len(_QUANTILES)), np.uint16)
    for table, carrier in zip(tables, carriers, strict=True):
        doors, shares = door_shares(model, carrier)
        if len(doors):
            up_to = np.cumsum(shares)
            table[:] = doors[np.searchsorted(up_to, up_to[-1] * _QUANTILES)]
    return tables
