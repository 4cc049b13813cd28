"""From legs to dated departures in local time, with each duplicate marked."""

import datetime as dt

import polars as pl

from wayworks.terminal.schedule.legs import CODESHARE, REPEAT

_MARGIN = dt.timedelta(days=3)  # the file's own date may differ from the local one


def expand(legs: pl.DataFrame, first: dt.date, last: dt.date, timezone: str | None) -> pl.DataFrame:
    """One row for each time that a leg is flown from `first` to `last`, in the files' order."""
    day, since = pl.col("day"), pl.col("first_day")
    start = pl.max_horizontal(since, pl.lit(first - _MARGIN))
    end = pl.min_horizontal("last_day", pl.lit(last + _MARGIN))
    runs_on_weekday = (pl.col("weekdays") // 2 ** (day.dt.weekday().cast(pl.Int32) - 1)) % 2 == 1
    runs_in_week = ((day - since).dt.total_days().fill_null(0) // 7) % pl.col("every_weeks") == 0
    return (
        legs.filter((start <= end) & pl.col("minute").is_not_null())
        .with_columns(day=pl.date_ranges(start, end))
        .explode("day")
        .filter(runs_on_weekday & runs_in_week)
        .with_columns(departure=local_departure(day, timezone))
        .filter(pl.col("departure").dt.date().is_between(first, last))
    )


def local_departure(day: pl.Expr, timezone: str | None) -> pl.Expr:
    """When a leg leaves on the airport's clock, if it is flown on a given day of the file's calendar."""
    written = day.cast(pl.Datetime("us")) + pl.duration(minutes="minute")
    local = written + pl.duration(minutes="to_local_min")
    if timezone:
        utc = (written - pl.duration(minutes="offset_min")).dt.replace_time_zone("UTC")
        local = utc.dt.convert_time_zone(timezone).dt.replace_time_zone(None).fill_null(local)
    return pl.when("local_date").then(day.dt.combine(local.dt.time())).otherwise(local)


def mark_duplicates(flights: pl.DataFrame) -> pl.DataFrame:
    """Leave out repeats, where the last one counts, and then codeshares. Unnumbered rows never merge."""
    kept = pl.col("left_out").is_null()
    numbered = kept & pl.col("flight").is_not_null()

    def leave_out(table: pl.DataFrame, duplicate: pl.Expr, reason: str) -> pl.DataFrame:
        return table.with_columns(
            left_out=pl.when(numbered & duplicate).then(pl.lit(reason)).otherwise("left_out")
        )

    repeat = ~pl.struct(kept, "carrier", "flight", "departure").is_last_distinct()
    flights = leave_out(flights, repeat, REPEAT)

    # A marketed flight goes only if its operator's own row, or another marketed copy, stands for it.
    marketed, slot = pl.col("marketed"), ("departure", "destination")
    flown_by = pl.when(marketed).then("operator").otherwise("carrier")
    is_own = kept & ~marketed
    unnamed = pl.col("operator").is_null() | (pl.col("operator") == pl.col("carrier"))
    covered = is_own.any().over(*slot, flown_by) | (unnamed & is_own.any().over(slot))
    copy = ~pl.struct(kept, marketed, "operator", *slot).is_first_distinct()
    flights = leave_out(flights, marketed & (covered | copy), CODESHARE)

    # Boards list codeshares unmarked, but two flights cannot share a time, a destination and a gate.
    for shared in ("gate", "registration"):
        twin = ~pl.struct(kept, "cancelled", shared, *slot).is_first_distinct()
        flights = leave_out(
            flights, twin & pl.col(shared).is_not_null() & pl.col("destination").is_not_null(), CODESHARE
        )
    return flights
