"""A trace of real arrival times, to replay."""

from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.tables import Column, Reading, Source, Table, read_measures, read_moments, read_table
from wayworks.common.tables.units import SECONDS, unit_of

ARRIVAL_COLUMNS = (
    Column(
        "time",
        (
            "(?:arrival|request|submit|start)?(?:time(?:stamp)?|datetime)(?:m?s|utc)?|arrivals?(?:m?s)?|"
            "seconds|t",
        ),
    ),
    Column("size", ()),  # only ever the one that the scenario names
)
_SECONDS = r"(\d[:h]\d\d):(\d\d(?:[.,]\d+)?)"
_EPOCH_MS = 1e11  # as seconds, this would be the year 5138


def read_arrivals(
    source: Source, size_column: str | None, reading: Reading
) -> tuple[np.ndarray, np.ndarray | None]:
    """Seconds from the first arrival, in order, and each one's size as a multiple of the mean."""
    named = {name: header for name, header in reading.columns.items() if name == "time"}
    named |= {"size": size_column} if size_column else {}
    table = read_table(
        source,
        ARRIVAL_COLUMNS,
        keys=("time",),
        reading=replace(reading, columns=named, usual_sheet="arrivals"),
    )
    table.refuse("time", table["time"].is_null(), "needs a time. Fill it in, or remove the row.")
    seconds = _moments_s(table) if table["time"].str.contains(":").any() else _numbers_s(table)
    order, sizes = np.argsort(seconds, kind="stable"), None
    if size_column:
        values = read_measures(table, "size")
        table.refuse(
            "size",
            (values < 0).fill_null(True) | (values.max() == 0),
            "is not a size. Give a number from 0, with some above.",
        )
        sizes = np.maximum(values.to_numpy()[order] / values.to_numpy().mean(), 1e-4)
    return seconds[order] - seconds.min(), sizes


def _numbers_s(table: Table) -> np.ndarray:
    values = read_measures(table, "time")
    table.refuse("time", values.is_null(), "is not a time. Write seconds, or a date and time.")
    least = values.to_numpy().min()
    (unit, scale) = unit_of(table, "time", SECONDS if table.heading("time").lower() != "arrivals" else {})
    table.refuse(
        "time",
        values.is_between(1.9e13, 2.2e13)
        | (values.is_between(3e4, 6e4) & (np.ptp(values.to_numpy()) < 2) & (not unit)),
        "could be a date, or a count of seconds. Write dates like 2027-03-01 09:30:15, or head the column "
        "time_s.",
    )
    if not unit and least > _EPOCH_MS:  # since 1970, in milliseconds or finer
        scale = 1e-3 if least < 1e3 * _EPOCH_MS else 1e-6 if least < 1e6 * _EPOCH_MS else 1e-9
    return (values.to_numpy() - least) * scale


def _moments_s(table: Table) -> np.ndarray:
    """The shared reader knows dates and minutes, so the seconds are taken off first."""
    seconds = table["time"].str.extract(_SECONDS, 2).str.replace(",", ".").cast(pl.Float64).fill_null(0)
    if table["time"].str.contains(r"^\d+:\d\d(?:[.,]\d+)?$").all():
        table.fail(
            "time",
            table["time"].is_not_null(),
            "could be hours and minutes, or minutes and seconds. Write all three, like 00:04:59.",
        )
    moments = read_moments(table.with_texts("time", table["time"].str.replace(_SECONDS, "${1}")), "time")
    if moments["date"].count():
        table.refuse("time", moments["date"].is_null(), "has no date, though other rows do. Add it.")
    minutes = moments.select(
        1440 * pl.col("date").cast(pl.Int64).fill_null(0)
        + pl.col("minute")
        - pl.col("offset_min").fill_null(0)
    ).to_series()
    if not moments["date"].count():  # a clock that falls back by half a day has passed midnight
        minutes += 1440 * (minutes.diff().fill_null(0) < -720).cum_sum().cast(pl.Int64)
    return 60 * (minutes - minutes.min()).to_numpy() + seconds.to_numpy()
