import datetime as dt

import polars as pl

from wayworks.common.files import Upload
from wayworks.terminal.schedule import read_schedule

DAY = dt.date(2027, 7, 15)  # a Thursday
NEXT_DAY = DAY + dt.timedelta(days=1)


def schedule(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_schedule(Upload("flights", data), **{"date": DAY} | options)


def kept(flights):
    return flights.filter(pl.col("left_out").is_null())


def named(flights):
    """`15 06:00 XA1` for each flight that is kept."""
    rows = kept(flights).select(pl.first(), pl.col("carrier", "flight").fill_null("")).rows()
    return [f"{time:%d %H:%M} {carrier}{flight}".strip() for time, carrier, flight in rows]


def departures(content, **options):
    return named(schedule(content, **options).departures(DAY, NEXT_DAY))


def arrivals(content, **options):
    return named(schedule(content, **options).arrivals(DAY, NEXT_DAY))
