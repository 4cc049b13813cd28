"""Logs with a row for each passenger, such as boarding-pass scans, counted by interval."""

import datetime as dt
import re

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.tables import Table
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.reader import OTHER
from wayworks.common.tables.table import ROW
from wayworks.terminal.observations.places import Layout, holds_numbers, read_values, words_of

INTERVAL_MIN = 5
SCANS = {"time": pl.Datetime("us"), "place": pl.String, "flight": pl.String, "departure": pl.Datetime("us")}

_SECONDS = r"(\d:\d\d):(\d\d)(?:[.,]\d+)?"
_OF_A_PASSENGER = re.compile(r"scan|bcbp|barcode|pnr|boarding ?pass|(?:passenger|pax) ?(?:id|name|ref)|seq")
_OF_A_FLIGHT = re.compile(r"flight|flt|airline|carrier|dest|aircraft|equip|seats|\bst[ad]\b|gate\b")
_FLIGHT = re.compile(
    r"(?:dep(?:arture|arting)?|operating)?(?:flight|flt|flug|vol|vuelo)(?:id|no|nr|num|number|code)?"
)
_AIRLINE = re.compile(r"(?:operating)?(?:airline|carrier)(?:code|name|id)?")
_NO_PLACE = re.compile(rf"\b(?:id|no|nr|number|index|row|unnamed)\b|{_OF_A_PASSENGER.pattern}|flight|seat")


def is_log(table: Table, layout: Layout, column: str) -> bool:
    """Whether each row is one event. Intervals come at even steps, and each has a number."""
    others = {
        name: " ".join(words_of(text)) for name, text in table.headers.items() if name.startswith(OTHER)
    }
    seconds = table[column].head(2000).str.extract(_SECONDS, 2).drop_nulls().cast(int)
    is_ragged = 2 * seconds.is_between(6, 54).sum() > len(seconds) and seconds.n_unique() > 2
    is_of_passengers = any(map(_OF_A_PASSENGER.search, [*others.values(), table.headers[column].lower()]))
    has_checkpoints = "checkpoint" in table.headers.get(layout.place.name, "").lower()
    if not (is_ragged or is_of_passengers or has_checkpoints):
        _refuse_schedule(
            table, [header for name, header in others.items() if not holds_numbers(table[name], layout)]
        )
    if layout.value.name in table:
        values = table[layout.value.name]
        return (values == "1").all() or (is_ragged and values.str.contains(r"^\d$").all())
    if any(
        holds_numbers(table[name], layout) and not _NO_PLACE.search(text) for name, text in others.items()
    ):
        return is_ragged and is_of_passengers
    return is_ragged or is_of_passengers or table[column].str.contains(r"\d:\d[1-46-9]").any()


def without_seconds(table: Table, column: str) -> Table:
    """So that 05:04:40 is in the interval of 05:00. A row that has its own id counts once."""
    is_id = (table[name].n_unique() > 0.5 * len(table) for name in table.headers if name.startswith(OTHER))
    if any(is_id) and table[column].str.contains(_SECONDS).any():
        table = table.where(table.cells.select(pl.struct(pl.exclude(ROW)).is_first_distinct()).to_series())
    return table.with_texts(column, table[column].str.replace(_SECONDS, "${1}"))


def counted_by_interval(table: Table, layout: Layout, times: pl.Series, places: pl.Series) -> pl.DataFrame:
    """Every interval of each day with any passenger, from the log's first to its last."""
    values = read_values(table, layout.value.name, layout, most=9, whole=True).fill_null(1)
    step, start = f"{INTERVAL_MIN}m", pl.col("start")
    passed = pl.DataFrame({"start": times.dt.truncate(step), "place": places, "value": values})
    day = start.dt.truncate("1d")
    starts = (
        passed.select(day.unique())
        .select(pl.datetime_ranges(start, start + pl.duration(days=1), step, closed="left"))
        .explode("start")
        .filter(start.is_between(passed["start"].min(), passed["start"].max()))
    )
    return (
        starts.join(passed.select(pl.col("place").unique()), how="cross")
        .join(passed.group_by("start", "place").sum(), on=("start", "place"), how="left", nulls_equal=True)
        .select(
            "start",
            end=start + pl.duration(minutes=INTERVAL_MIN),
            place="place",
            value=pl.col("value").fill_null(0),
            closed=False,
        )
        .sort("start", "place")
    )


def named_flights(table: Table, times: pl.Series, places: pl.Series) -> pl.DataFrame:
    """The rows that name a flight, as `SCANS`. Any column of airlines comes first in it, before a tab."""
    others = {name: squashed(text) for name, text in table.headers.items() if name.startswith(OTHER)}
    airlines, flights = (
        [table[name] for name, header in others.items() if pattern.fullmatch(header)][:1]
        for pattern in (_AIRLINE, _FLIGHT)
    )
    if not flights:
        return pl.DataFrame(schema=SCANS)
    return pl.select(
        time=times + dt.timedelta(seconds=30),  # its seconds were cut
        place=places,
        flight=pl.concat_str(*(each.fill_null("") for each in airlines), *flights, separator="\t"),
        departure=pl.lit(None, SCANS["departure"]),
    ).drop_nulls(["time", "flight"])


def _refuse_schedule(table: Table, headers: list[str]) -> None:
    if sum(_OF_A_FLIGHT.search(header) is not None for header in headers) > 1:
        raise InputError(
            "this looks like a schedule, and not counts: each row names a flight.",
            place=table.name,
            remedy="Give it as the schedule, and give passengers by time as the counts.",
        )
