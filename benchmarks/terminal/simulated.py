"""Does the simulation keep the fitted demand's accuracy? Run: python -m benchmarks.terminal.simulated"""

import datetime as dt

import polars as pl

from benchmarks.terminal.airports import AIRPORTS, counts_of, hourly_totals, known_at, origins_of, schedule_of
from wayworks import terminal
from wayworks.terminal.metrics.scores import score

COLUMNS = {"passengers": "forecast", "passengers_p10": "p10", "passengers_p90": "p90"}


def week_ahead(flights: pl.DataFrame, counts: pl.DataFrame, origin: dt.datetime) -> pl.DataFrame:
    """A default forecast from 56 days of counts, which knows of no later cancellation."""
    result = terminal.forecast(**known_at(origin, flights, counts))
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
        forecasts = pl.concat(week_ahead(flights, counts, origin) for origin in origins_of(airport))
        print(airport, score(forecasts.join(actual, on="time")))


if __name__ == "__main__":
    main()
