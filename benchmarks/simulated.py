"""Does the simulation keep the fitted demand's accuracy? Run: python -m benchmarks.simulated"""

import datetime as dt

import polars as pl

from benchmarks.airports import AIRPORTS, counts_of, hourly_totals, schedule_of
from wayworks import terminal
from wayworks.terminal.workflow.scores import score

DAY = dt.timedelta(days=1)
COLUMNS = {"passengers": "forecast", "passengers_p10": "p10", "passengers_p90": "p90"}


def week_ahead(flights: pl.DataFrame, counts: pl.DataFrame, origin: dt.datetime) -> pl.DataFrame:
    """A default forecast from 56 days of counts, which knows of no later cancellation."""
    known = flights.with_columns(pl.col("cancelled") * (pl.col("scheduled_departure") < origin))
    result = terminal.forecast(
        known.filter(pl.col("scheduled_departure").is_between(origin - 56 * DAY, origin + 9 * DAY)),
        counts=counts.filter(pl.col("hour_start").is_between(origin - 56 * DAY, origin, closed="left")),
        date=origin,
        days=7,
        interval=60,
    )
    tables = {"demand.csv": result.demand, "security.csv": result.security}
    return pl.concat(
        table.select("time", *COLUMNS, method=pl.lit(name)).rename(COLUMNS) for name, table in tables.items()
    )


def main() -> None:
    for airport in AIRPORTS:
        flights, counts = (
            pl.read_csv(path(airport), try_parse_dates=True) for path in (schedule_of, counts_of)
        )
        actual = hourly_totals(airport)
        first, last = (actual["time"].dt.truncate("1d")[end] for end in (0, -1))
        origins = pl.datetime_range(first + 56 * DAY, last - 6 * DAY, "8d", eager=True)
        forecasts = pl.concat(week_ahead(flights, counts, origin) for origin in origins)
        print(airport, score(forecasts.join(actual, on="time")))


if __name__ == "__main__":
    main()
