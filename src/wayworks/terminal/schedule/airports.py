"""What the `airportsdata` package knows of an airport, by its IATA or ICAO code."""

import datetime as dt
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

import polars as pl


@cache
def _airports() -> pl.DataFrame:
    """Polars reads the package's table many times faster than its own loader."""
    data = files("airportsdata").joinpath("airports.csv").read_bytes()
    return pl.read_csv(data, columns=["icao", "iata", "country", "tz", "lat", "lon"], infer_schema=False)


def look_up(codes: pl.Series, fact: str) -> pl.Series:
    """The `iata` code, `country`, `tz`, `lat` or `lon` of each airport, or null where it is not known."""
    distinct = codes.drop_nulls().unique()
    if distinct.is_empty():
        return codes
    facts = {}
    for kind in ("icao", "iata"):
        found = _airports().filter(pl.col(kind).is_in(distinct.implode()))
        facts |= {code: value for code, value in zip(found[kind], found[fact], strict=True) if value}
    return codes.replace_strict(facts, default=None, return_dtype=pl.String)


def distances_km(codes: pl.Series, home: str | None) -> pl.Series:
    """Along the great circle, or null where either airport is not known."""
    ends = pl.concat([codes, pl.Series([home], dtype=pl.String)])
    north, east = (look_up(ends, fact).cast(pl.Float64).radians() for fact in ("lat", "lon"))
    cosines = (
        north.sin() * north.tail(1).sin() + north.cos() * north.tail(1).cos() * (east - east.tail(1)).cos()
    )
    return 6371 * cosines.clip(-1, 1).arccos().head(len(codes))


def as_iata(codes: pl.Series) -> pl.Series:
    """With ICAO codes as IATA's, where there is one."""
    return look_up(codes, "iata").fill_null(codes) if (codes.str.len_bytes() == 4).any() else codes


def utc_offsets_min(codes: pl.Series, day: dt.date) -> pl.Series:
    """How far each airport's clock is ahead of UTC on a day."""
    zones, noon = look_up(codes, "tz"), dt.datetime.combine(day, dt.time(12))
    offsets = {zone: ZoneInfo(zone).utcoffset(noon) or dt.timedelta() for zone in zones.drop_nulls().unique()}
    minutes = {zone: offset // dt.timedelta(minutes=1) for zone, offset in offsets.items()}
    return zones.replace_strict(minutes, default=None, return_dtype=pl.Int32)
