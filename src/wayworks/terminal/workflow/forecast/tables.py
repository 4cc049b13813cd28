"""One day's runs as the rows of the result tables."""

import numpy as np
import polars as pl

from wayworks.terminal.engine import Day, Model, Outcome
from wayworks.terminal.metrics.statistics import SERVED_SHARE, with_band
from wayworks.terminal.workflow.forecast.frames import long_frame, rounded_frame
from wayworks.terminal.workflow.forecast.process_tables import process_tables


def tabulate(model: Model, day: Day, runs: Outcome) -> dict[str, pl.DataFrame]:
    """The day's part of each table, by name."""
    flights = _flights(model, day, runs)
    totals = {
        "date": [day.date],
        "flights": flights.height,
        "seats": flights["seats"].sum(),
        **with_band("passengers", security_totals(model, runs)[:, None]),
        "missed": float(flights["missed"].sum()),
    }
    return {
        **process_tables(model, day, runs),
        "zones": _zones(model, day, runs),
        "flights": flights,
        "arrivals": _arrivals(model, day, runs),
        "journeys": _journeys(model, day, runs),
        "days": rounded_frame(totals),
    }


def security_totals(model: Model, runs: Outcome) -> np.ndarray:
    """Each run's passengers through security."""
    return runs.served[..., model.places_of(model.terminal.security)].sum(axis=(1, 2))


def missed_unlisted(day: Day, runs: Outcome) -> float:
    """The mean number who miss one of the day's stand-in flights, which no table lists."""
    departures = slice(day.flights.height)
    stand_in = day.plan.flights["of_the_day"][departures] & ~day.flights["listed"].to_numpy()
    return float(runs.boardings["missed"][:, departures].mean(axis=0) @ stand_in)


def _zones(model: Model, day: Day, runs: Outcome) -> pl.DataFrame:
    terminal, people, zones = model.terminal, with_band("people", runs.people), []
    for number, zone in enumerate(terminal.zones):
        floor_m2 = zone.floor_m2
        capacity = floor_m2 / terminal.service_levels.least_m2(zone.use)
        columns = {name: values[:, number] for name, values in people.items()}
        zones.append(
            {
                **columns,
                "people_per_m2": columns["people"] / floor_m2,
                "share_of_capacity": columns["people"] / capacity,
                "chance_of_failing": (runs.people[..., number] > capacity).mean(axis=0),
            }
        )
    return long_frame(day, {"zone": [zone.name for zone in terminal.zones]}, zones)


def _flights(model: Model, day: Day, runs: Outcome) -> pl.DataFrame:
    own, flights = runs.boardings[:, : day.flights.height], day.flights
    columns = {
        **_named(model, flights, "departure", "destination"),
        "passengers": own["passengers"].mean(axis=0),
        "missed": own["missed"].mean(axis=0),
        "chance_of_missing": (own["missed"] > 0).mean(axis=0),
        "seats_from": flights["seats_from"],
        "journey": _journey_names(model, flights),
        **{name: own[name].mean(axis=0) for name in ("connecting", "missed_connections")},
    }
    return rounded_frame(columns).filter(pl.col("departure").dt.date() == day.date, flights["listed"])


def _arrivals(model: Model, day: Day, runs: Outcome) -> pl.DataFrame:
    own, arrivals = runs.boardings[:, day.flights.height :], day.arrivals
    columns = {
        **_named(model, arrivals, "arrival", "origin"),
        "passengers": (own["passengers"] + own["connecting"]).mean(axis=0),
        "connecting": own["connecting"].mean(axis=0),
        "stranded": own["missed"].mean(axis=0),
        "seats_from": arrivals["seats_from"],
        "journey": _journey_names(model, arrivals),
    }
    return rounded_frame(columns).filter(pl.col("arrival").dt.date() == day.date, arrivals["listed"])


def _named(model: Model, flights: pl.DataFrame, time: str, airport: str) -> dict[str, pl.Series]:
    """A gate that the schedule names is shown as given, even where the terminal has no such gate."""
    gates = pl.Series([model.places[number].name for number in flights["gate_place"]], dtype=pl.String)
    return flights.select(
        time, "carrier", "flight", airport, pl.col("gate").fill_null(gates), "seats"
    ).to_dict()


def _journey_names(model: Model, flights: pl.DataFrame) -> pl.Series:
    return pl.Series([journey.name for journey in model.terminal.journeys])[flights["journey"]]


def _journeys(model: Model, day: Day, runs: Outcome) -> pl.DataFrame:
    """Those of the day's flights. Their time runs from the door or the aircraft to the gate or the exit."""
    journeys, done = model.terminal.all_journeys, runs.journey_times.cumsum(axis=1)
    rank, rows = SERVED_SHARE * done[:, -1], np.arange(len(journeys))
    minute = (done < rank[:, None]).sum(axis=1)
    into = 1 - (done[rows, minute] - rank) / np.maximum(runs.journey_times[rows, minute], 1)
    table = rounded_frame(
        {
            "date": [day.date] * len(journeys),
            "journey": [journey.name for journey in journeys],
            "direction": [journey.direction for journey in journeys],
            "passengers": runs.journeys["passengers"].mean(axis=0),
            "missed": runs.journeys["missed"].mean(axis=0),
            "time_mean_min": runs.journeys["total_s"].sum(axis=0) / np.maximum(done[:, -1], 1) / 60,
            "time_p95_min": (minute + into) * (rank > 0),
        }
    )
    return table.filter((pl.col("passengers") > 0) | pl.Series(rows < len(model.terminal.journeys)))
