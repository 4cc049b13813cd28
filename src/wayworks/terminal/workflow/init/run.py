"""The example's files, with synthetic counts and occupancy from a hidden population."""

import datetime as dt

import numpy as np
import polars as pl

from wayworks.terminal import example
from wayworks.terminal.demand import Draw
from wayworks.terminal.engine import simulate
from wayworks.terminal.layout import Terminal
from wayworks.terminal.learning.populations import population
from wayworks.terminal.options import ForecastOptions
from wayworks.terminal.workflow.shared.days import ready_days
from wayworks.terminal.workflow.shared.inputs import open_inputs
from wayworks.terminal.workflow.shared.preparation import prepare_study

_WEEKDAY_LEVELS = (1.03, 0.95, 0.93, 1.0, 1.05, 0.88, 0.98)
_COUNTED_DAYS = 21


def starter_files() -> dict[str, bytes]:
    """By name, with the schedule and the terminal file first."""
    terminal = Terminal.load(example.TERMINAL)
    terminal = terminal.model_copy(update={"passengers": terminal.passengers.steady()})
    options = ForecastOptions(example.SCHEDULE, terminal=terminal, runs=1)
    study = prepare_study(open_inputs(options), population("holiday"), options)
    model, ready = study.model, next(ready_days(study))
    times, counts = ready.day.times, []
    for age in range(_COUNTED_DAYS, 0, -1):
        earlier = times - dt.timedelta(days=age)
        draw = Draw(np.uint64(age), known_level=_WEEKDAY_LEVELS[earlier[0].weekday()])
        served = simulate(model, ready.day, ready.traffic.parties(draw)).served
        counts += [
            pl.DataFrame(
                {
                    "time": earlier.dt.truncate("1h"),
                    "checkpoint": model.places[lanes].name,
                    "passengers": served[:, lanes],
                }
            )
            for lanes in model.places_of(model.terminal.security)
        ]
    hourly = (
        pl.concat(counts)
        .group_by("time", "checkpoint")
        .sum()
        .filter(pl.col("passengers") > 0)
        .sort("time", "checkpoint")
    )
    people = simulate(model, ready.day, ready.traffic.parties(Draw(np.uint64(0)))).people.round().astype(int)
    occupancy = pl.DataFrame(
        {"time": times, **{zone.name: own for zone, own in zip(model.terminal.zones, people.T, strict=True)}}
    )
    return {
        **{path.name: path.read_bytes() for path in (example.SCHEDULE, example.TERMINAL, example.SCENARIO)},
        "counts.csv": _commented(
            hourly, "Synthetic passengers screened in each hour. See docs/terminal/counts.md."
        ),
        "occupancy.csv": _commented(
            occupancy.filter(people.sum(axis=1) > 0),
            "Synthetic mean people in each zone. See docs/terminal/behaviour.md.",
        ),
        example.STAFF.name: example.STAFF.read_bytes(),
    }


def _commented(table: pl.DataFrame, comment: str) -> bytes:
    return f"# {comment}\n{table.write_csv(datetime_format='%Y-%m-%d %H:%M')}".encode()
