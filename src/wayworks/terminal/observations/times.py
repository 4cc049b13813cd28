"""The intervals that a table of measurements covers, in local time."""

import re
from dataclasses import replace

import polars as pl

from wayworks.common.errors import Choice, InputError, quoted
from wayworks.common.tables import Column, Hint, Table, any_order, holds_date, read_dates, read_moments
from wayworks.common.tables.kinds import are_dates, are_times, mostly
from wayworks.common.tables.values import without_number_format

_TIME = "time|timestamp|datetime|dateandtime|period|interval|slot|bin|bucket|ts"
_CLOCK = "local|lt|utc|gmt|of|day|at|date"
_NO_MOMENT = "end|wait|queue|process|durat|sched|dep|flight|updat|export|load|creat|eff|valid"
_POINT = r"\d{1,2}[:.h]\d\d(?::00)?(?: ?[ap]m)?|\d{1,2}|\d{4}"
RANGE = rf"(?i)^(?<start>(?:.* )?(?:{_POINT})) ?(?:-|to) ?(?<end>{_POINT})$"
_LONGEST_MIN = 60
_are_hours = mostly(r"(?:[01]?\d|2[0-4])(?::00)*")


def time_columns(prefix: str) -> tuple[Column, ...]:
    """The columns that can place a row in time, in order of preference."""
    starts = any_order("start(?:ing|s)?|begin(?:ning|s)?|from|commencing", also=f"{_TIME}|hour|{_CLOCK}")
    ends = any_order("end(?:ing|s|ed)?|to$|until", also=f"{_TIME}|hour|{_CLOCK}")
    date = any_order("date", also="local|lt|utc|start|operating|service|of|travel")
    not_a_date = f"(?!{date}$)"
    return (
        Column(
            f"{prefix}_time",
            (
                "(?!.*(?:utc|gmt))" + not_a_date + starts,
                not_a_date + starts,
                "(?!.*(?:utc|gmt))" + any_order(_TIME, also=_CLOCK),
                any_order(_TIME, also=_CLOCK),
                "(?:uhr)?zeit|heure|hora|tijd|时间",
                Hint(f"(?!.*(?:{_NO_MOMENT})).*(?:time|start|^scan|edat$|zeit).*"),
            ),
            are_times,
        ),
        Column(
            f"{prefix}_hour",
            (any_order("hour|hr", also=_CLOCK), "stunde|hh", Hint("(?!.*per).*hour", _are_hours)),
        ),
        Column(f"{prefix}_end", (ends,)),
        Column(
            f"{prefix}_date",
            (date, "datum|fecha|dato|日期", "day", Hint(f"(?!.*(?:{_NO_MOMENT})).*date")),
            are_dates,
        ),
        Column(f"{prefix}_minute", ("min|minute",)),
    )


def read_intervals(table: Table, prefix: str, *, labels: str | None, timezone: str | None) -> pl.DataFrame:
    """Each row's `start` and `end`. `labels` says which of them its time is, where the header does not."""
    at_end = (labels or label_of(table, prefix)) == "end"
    times = read_times(table, prefix, is_settled=at_end or labels is not None, timezone=timezone)
    length = _lengths(table, times, at_end=at_end)
    return pl.DataFrame(
        {"start": times - length, "end": times} if at_end else {"start": times, "end": times + length}
    )


def read_times(table: Table, prefix: str, *, is_settled: bool, timezone: str | None) -> pl.Series:
    """Each row's local `time`. Unless it `is_settled` which edge that is, an hour 24 is a question."""
    column = time_column(table, prefix)
    table = with_clock_times(table, column, f"{prefix}_minute", is_settled=is_settled)
    moments = read_moments(table, column)
    dates, minutes = moments["date"], moments["minute"]
    table.refuse(column, minutes.is_null(), "has no time of day. Give a row for each hour, or for less.")
    if dates.has_nulls() and f"{prefix}_date" in table:
        dates = dates.fill_null(read_dates(table, f"{prefix}_date")[0])
    table.refuse(column, dates.is_null(), "has no date. Give every row its date.")

    written = dates.cast(pl.Datetime("us")) + _duration(minutes)
    return _local(table, column, written, moments["offset_min"], timezone).alias("time")


def label_of(table: Table, prefix: str) -> str:
    """Which edge of its interval a time is, going by the header."""
    return "end" if time_column(table, prefix) == f"{prefix}_end" else "start"


def time_column(table: Table, prefix: str) -> str:
    """The column that places a row in its day."""
    found = [name for kind in ("time", "hour", "end", "date") if (name := f"{prefix}_{kind}") in table]
    if not found:
        choice = Choice("column", column=f"{prefix}_time")
        raise InputError("no column holds times.", place=table.name, remedy="Name theirs.", choices=[choice])
    return found[0]


def with_clock_times(table: Table, column: str, minute_column: str, *, is_settled: bool) -> Table:
    """Spell `06:00-07:00` as its start, and a bare hour as a time."""
    texts = table[column]
    if all(holds_date(text) and ":" not in text and len(text) < 12 for text in texts.drop_nulls().head(50)):
        table.fail(column, texts.is_not_null(), "has no time of day. Give a row for each hour, or for less.")
    ranges = texts.str.extract_groups(RANGE).struct
    if ranges["end"].is_not_null().all() and ranges["end"].n_unique() > 2:  # fewer may be offsets from UTC
        texts = ranges["start"]
    hours = {text: without_number_format(text) for text in texts.drop_nulls().unique()}
    if all(re.fullmatch(r"[01]?\d|2[0-4]", hour) for hour in hours.values()):
        if "24" in hours.values() and not is_settled:
            table.fail(
                column,
                texts.str.starts_with("24"),
                "may be the hour that ends then. Add --time-labels end, or start.",
            )
        texts = texts.replace(hours) + ":" + table[minute_column].fill_null("0").str.zfill(2)
    return replace(table, cells=table.cells.with_columns(texts.alias(column)))


def _local(
    table: Table, column: str, written: pl.Series, offsets: pl.Series, timezone: str | None
) -> pl.Series:
    """Offsets other than zero are taken as the airport's own, unless a time zone says better."""
    if re.search("utc|gmt", table.headers[column], re.IGNORECASE):
        offsets = offsets.fill_null(0)
    if timezone:
        utc = written - _duration(offsets)
        return (
            utc.dt.replace_time_zone("UTC")
            .dt.convert_time_zone(timezone)
            .dt.replace_time_zone(None)
            .fill_null(written)
        )
    if offsets.is_not_null().any() and not (offsets != 0).any():
        raise InputError(
            f"the times in {quoted(table.headers[column])} are in UTC, and local time is needed.",
            place=table.name,
            remedy="Give the time zone.",
            choices=[Choice("timezone", example="Europe/Oslo")],
        )
    return written


def _lengths(table: Table, times: pl.Series, *, at_end: bool) -> pl.Series:
    """A row lasts for its day's commonest step between times, so that a file may change its interval."""
    time, step = pl.col("time"), pl.col("step")
    gap = time.diff() if at_end else time.diff(-1).abs()
    distinct = times.unique().sort().to_frame().with_columns(step=gap.dt.total_minutes())
    short = step.filter(step <= _LONGEST_MIN)
    if (usual := distinct.select(short.mode().min()).item()) is None or distinct.select(
        step.mode().min()
    ).item() > _LONGEST_MIN:
        raise InputError(
            f"{table.name}: its times are more than {_LONGEST_MIN} minutes apart. "
            "Give a row for each hour, or for less."
        )
    daily = pl.when(short.len() >= 6).then(short.mode().min()).otherwise(usual).over(time.dt.date())
    lengths = distinct.select(pl.duration(minutes=pl.min_horizontal(daily, step))).to_series()
    return times.replace_strict(distinct["time"], lengths)


def _duration(minutes: pl.Series) -> pl.Series:
    return pl.select(pl.duration(minutes=pl.lit(minutes))).to_series()
