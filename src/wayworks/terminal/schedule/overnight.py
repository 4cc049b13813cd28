"""The day of a row's second time, where the row has one date for both."""

import datetime as dt
import re

import polars as pl

from wayworks.common.tables import Table
from wayworks.common.tables.moments import DAY_MIN
from wayworks.terminal.schedule.airports import utc_offsets_min
from wayworks.terminal.schedule.columns import DATES
from wayworks.terminal.schedule.sides import FAR_TIME, clock_minutes
from wayworks.terminal.schedule.timing import time_column

_MOST_BACK_MIN = 60  # a flight may seem to land before it leaves, where one end has changed its clocks
_MOST_BACK_UNKNOWN_MIN = 120  # or where nothing is known of the clocks


def days_until_landing(table: Table, legs: pl.DataFrame) -> pl.DataFrame:
    """A leg's date is its departure's. It lands within a day of that, by the two airports' clocks."""
    leaves, minute = clock_minutes(table[FAR_TIME]), legs["minute"]
    day = legs["first_day"].drop_nulls().first()
    day = day if isinstance(day, dt.date) else dt.date.today()
    there, here = (utc_offsets_min(legs[end], day) for end in ("origin", "destination"))
    lands_in_utc = (time_column(table) or "").endswith("_utc")
    if re.search("(?i)utc|gmt", table.headers.get(FAR_TIME, "")):
        local_days = ((leaves + there) // DAY_MIN).fill_null(0) * ("date_local" in table or not lands_in_utc)
        leaves, there = leaves - local_days * DAY_MIN, there.clear(len(there)).fill_null(0)
    ahead = (0 if lands_in_utc else here) - there
    earliest = (leaves + ahead - _MOST_BACK_MIN).fill_null(leaves - _MOST_BACK_UNKNOWN_MIN)
    landing = earliest + (minute - earliest) % DAY_MIN
    is_open = landing.is_not_null() & (minute < DAY_MIN) & ~_has_own_date(table, arriving=True)
    return legs.with_columns(
        minute=landing.zip_with(is_open.fill_null(False), minute), local_date=pl.col("local_date") & ~is_open
    )


def nights_on_the_ground(table: Table, legs: pl.DataFrame, *, arriving: bool) -> pl.DataFrame:
    """A rotation's date is its arrival's, unless its header says otherwise. A lone day repeats."""
    dates = [table.headers[name] for name in DATES if name in table]
    is_departures = any(re.search("(?i)dep|std|^d ", header) for header in dates)
    is_departures |= "arrival_date" in table and dates != [table.headers["arrival_date"]]
    is_one_day = legs["first_day"].drop_nulls().n_unique() < 2 and legs["first_day"].equals(legs["last_day"])
    if is_one_day or is_departures != arriving:
        return legs
    own, other = legs["minute"], clock_minutes(table[FAR_TIME])
    stays = (own > other if arriving else own < other) & ~_has_own_date(table, arriving=arriving)
    return legs.with_columns(
        minute=own + stays.fill_null(False).cast(pl.Int32) * (-DAY_MIN if arriving else DAY_MIN)
    )


def _has_own_date(table: Table, *, arriving: bool) -> pl.Series:
    in_cell = table[time_column(table) or "departure"].str.contains(r"^.{5,}[ T]\d|^\d{5}").fill_null(False)
    return in_cell | (table["arrival_date"].is_not_null() & arriving)
