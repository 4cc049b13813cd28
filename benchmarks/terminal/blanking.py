"""Week-ahead accuracy with a tenth of the counts blanked at random, scored against the unblanked counts.

Name airports to run only those.
"""

import datetime as dt
import sys

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.terminal.airports import AIRPORTS, DAY, counts_of, origins_of, schedule_of
from wayworks.terminal.calibration import fit_counts, look_ahead
from wayworks.terminal.observations import read_counts
from wayworks.terminal.options import InputOptions
from wayworks.terminal.workflow.shared.demand_fit import calendar_for, flights_to_fit
from wayworks.terminal.workflow.shared.inputs import open_inputs

SHARE = 0.1
HOUR, DATE, CHECKPOINT = pl.col("hour_start"), pl.col("hour_start").dt.date(), pl.col("checkpoint")
UNITS = {
    "hours": [HOUR],
    "days": [DATE],
    "hours at one checkpoint": [HOUR, CHECKPOINT],
    "days at one checkpoint": [DATE, CHECKPOINT],
}


def blanked(counts: pl.DataFrame, unit: list[pl.Expr], filler: int | None) -> pl.DataFrame:
    """A random tenth of the units have the filler in place of their counts."""
    numbers = counts.select(pl.struct(unit).rank("dense") - 1).to_series().to_numpy()
    chosen = np.random.default_rng(0).permutation(numbers.max() + 1) < SHARE * (numbers.max() + 1)
    return counts.with_columns(
        passengers=pl.when(pl.Series(chosen[numbers])).then(filler).otherwise("passengers")
    )


def wape(airport: str, given: pl.DataFrame, truth: pl.DataFrame) -> float:
    """By the backtest's protocol. The truth is the sum of the file's rows in every hour."""
    inputs = open_inputs(InputOptions(schedule_of(airport)))
    counts, schedule = read_counts(given), inputs.schedule()
    flights = flights_to_fit(schedule, inputs.terminal, counts.first_day, counts.last_day)
    calendar, departure = calendar_for(inputs, counts, schedule), pl.col("departure")
    totals = dict(truth.group_by(HOUR).agg(pl.sum("passengers")).iter_rows())
    errors = people = 0.0
    for origin in origins_of(airport):
        known = flights.filter(departure.is_between(origin - 56 * DAY, origin + 8 * DAY, closed="left"))
        fit = fit_counts(
            known.with_columns(pl.col("cancelled") & (departure < origin)),
            counts.between(origin - 56 * DAY, origin),
            calendar,
            as_of=origin,
            since=origin.date(),
            until=origin.date() + 6 * DAY,
        )
        actual = np.array([totals.get(origin + dt.timedelta(hours=hour), 0) for hour in range(7 * 24)])
        errors += np.abs(look_ahead(fit).expected.ravel() - actual).sum()
        people += actual.sum()
    return 100 * errors / people


def main() -> None:
    for airport in sys.argv[1:] or AIRPORTS:
        truth = pl.read_csv(counts_of(airport), try_parse_dates=True)
        files = {
            "nothing": truth,
            **{name: blanked(truth, unit, None) for name, unit in UNITS.items()},
            "days at one checkpoint, as zeros": blanked(truth, [DATE, CHECKPOINT], 0),
        }
        for name, given in files.items():
            with threadpool_limits(1):
                print(f"{airport}, blanking {name}: WAPE {wape(airport, given, truth):.2f}", flush=True)


if __name__ == "__main__":
    main()
