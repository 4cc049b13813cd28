"""From legs to dated flights in local time."""

import datetime as dt

import polars as pl

_TIMING = ("first_day", "weekdays", "every_weeks", "minute", "offset_min", "to_local_min", "local_date")
_MARGIN = dt.timedelta(days=3)  # the file's own date may differ from the local one


def expand(legs: pl.DataFrame, first: dt.date, last: dt.date, timezone: str | None) -> pl.DataFrame:
    """Each `time` from `first` to `last` at which a leg is flown, with that `leg`'s place in the table."""
    day, since = pl.col("day"), pl.col("first_day")
    start = pl.max_horizontal(since, pl.lit(first - _MARGIN))
    end = pl.min_horizontal("last_day", pl.lit(last + _MARGIN))
    runs_on_weekday = (pl.col("weekdays") // 2 ** (day.dt.weekday().cast(pl.Int32) - 1)) % 2 == 1
    runs_in_week = ((day - since).dt.total_days().fill_null(0) // 7) % pl.col("every_weeks") == 0
    return (
        legs.with_row_index("leg")
        .filter((start <= end) & pl.col("minute").is_not_null())
        .select("leg", *_TIMING, day=pl.date_ranges(start, end))
        .explode("day")
        .filter(runs_on_weekday & runs_in_week)
        .select("leg", time=local_time(day, timezone))
        .filter(pl.col("time").dt.date().is_between(first, last))
    )


def local_time(day: pl.Expr, timezone: str | None) -> pl.Expr:
    """A leg's time on the airport's clock, if it is flown on a given day of the file's calendar."""
    written = day.cast(pl.Datetime("us")) + pl.duration(minutes="minute")
    local = written + pl.duration(minutes="to_local_min")
    if timezone:
        utc = (written - pl.duration(minutes="offset_min")).dt.replace_time_zone("UTC")
        local = utc.dt.convert_time_zone(timezone).dt.replace_time_zone(None).fill_null(local)
    return pl.when("local_date").then(day.dt.combine(local.dt.time())).otherwise(local)
