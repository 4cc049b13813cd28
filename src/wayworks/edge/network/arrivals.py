"""A trace of tasks to replay: when each arrives, and whatever else is known of it."""

import re
from collections.abc import Callable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from math import inf

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, quoted
from wayworks.common.tables import Column, Reading, Source, Table, read_measures, read_moments, read_table
from wayworks.common.tables.units import SECONDS, unit_of
from wayworks.edge.network import columns
from wayworks.edge.network.columns import (
    read_ids,
    read_quantity,
    refuse_near_misses,
    refuse_present,
    row_finder,
)
from wayworks.edge.network.tables import NOT_MODELLED, Listing

_OF_TASKS = {column.name: column for column in columns.TASK_COLUMNS}
_OF_DEVICES = (*columns.POSITION_COLUMNS, _OF_TASKS["cpu_ghz"])
TRACE_COLUMNS = (
    columns.TIME,
    Column("size", ()),  # only ever the one that the scenario names
    Column("task", ("id", "task(?:id|no|number|name)?")),
    Column("device", ("(?:device|user|ue)(?:id|no|number)?",)),
    Column(
        "data_mbit",
        ("(?:input|task)?(?:data(?:size)?|size|input|upload)(?:[kmg]i?)?(?:bits?|bytes?|b)|data",),
    ),
    *(_OF_TASKS[name] for name in ("megacycles", "deadline_s", "energy_j")),
    columns.DEPENDS_ON,
)
TRACE_TABLE = (*TRACE_COLUMNS, *_OF_DEVICES, *columns.UNMODELLED_OF_TASKS)
_SECONDS = r"(\d[:h]\d\d):(\d\d(?:[.,]\d+)?)"
_EPOCH_MS = 1e11  # as seconds, this would be the year 5138


def read_trace(
    source: Source,
    size_column: str | None,
    reading: Reading,
    device_ids: pl.Series | None = None,
    *,
    lists_devices: bool = False,
) -> Listing:
    """The tasks in order of `time`, in seconds from the first, with those other columns that the table has.

    `size` is a multiple of the mean, and `device` and `depends_on` are rows. An empty limit is null. If the
    table `lists_devices` too, each row is its own device.
    """
    named = {**reading.columns, **({"size": size_column} if size_column else {})}
    table = read_table(
        source,
        TRACE_TABLE,
        keys=("time", "megacycles", "depends_on"),
        reading=replace(reading, columns=named, usual_sheet="arrivals"),
    )
    refuse_near_misses(table, ("depends_on", "deadline_s", "energy_j"), named)
    refuse_present(table, columns.UNMODELLED_OF_TASKS, NOT_MODELLED)
    if not lists_devices:
        refuse_present(table, _OF_DEVICES, "it is a device's. Give this table as file under [devices] too.")
    seconds = _times_s(table)
    order = np.argsort(seconds, kind="stable")
    found = [
        pl.Series("time", seconds - seconds.min()),
        *(read_quantity(table, name) for name in ("data_mbit", "megacycles") if name in table),
        *(
            read_quantity(table, name, empty=inf).set(table[name].is_null(), None)
            for name in ("deadline_s", "energy_j")
            if name in table
        ),
    ]
    if size_column and "size" not in table.headers:
        raise InputError(f"{table.name} has no column {quoted(size_column)}. Correct size_column.")
    if size_column:
        found.append(_sizes(table))
    if lists_devices or "device" in table:
        found.append(pl.Series("device", range(len(table))) if lists_devices else _devices(table, device_ids))
    if "depends_on" in table:
        found.append(_prerequisites(table, np.argsort(order)))
    if "task" in table:
        found.append(table["task"].alias("id"))
    return Listing.of(table, pl.DataFrame(found)[order])


def _times_s(table: Table) -> np.ndarray:
    """With no such column, every task is there at the start."""
    if "time" not in table.headers and not any(
        re.search(r"(?i)time|arriv|date", each) for each in table.unused
    ):
        return np.zeros(len(table))
    table.require("time")
    table.refuse("time", table["time"].is_null(), "needs a time. Fill it in, or remove the row.")
    return _moments_s(table) if table["time"].str.contains(":").any() else _numbers_s(table)


def _sizes(table: Table) -> pl.Series:
    values = read_measures(table, "size")
    table.refuse(
        "size",
        (values < 0).fill_null(True) | (values.max() == 0),
        "is not a size. Give a number from 0, with some above.",
    )
    return pl.Series("size", np.maximum(values.to_numpy() / values.to_numpy().mean(), 1e-4))


def _devices(table: Table, ids: pl.Series | None) -> pl.Series:
    """With no file of devices, each name that comes up is one more device."""
    table.refuse("device", table["device"].is_null(), "needs a device. Fill it in.")
    known = table["device"].unique(maintain_order=True) if ids is None else ids
    rows = table.convert("device", row_finder(known), pl.Int64)
    table.refuse(
        "device", rows.is_null(), "is not in the file of devices. Correct it, or add --column device=."
    )
    return rows


def _prerequisites(table: Table, place_of_row: np.ndarray) -> pl.Series:
    """For each row, the places in time of the tasks that it waits for."""
    find, texts, named = row_finder(read_ids(table, "task").to_list()), table["depends_on"], {}
    for row, text in enumerate(texts.to_list()):
        try:
            if text:
                named[row] = _rows_named(text, find)
        except ValueError as error:
            table.fail("depends_on", texts == text, str(error))
    try:
        if any(max(rows) >= row for row, rows in named.items() if rows):  # else the rows are already in order
            TopologicalSorter(named).prepare()
    except CycleError as error:
        in_cycle = pl.Series(np.arange(len(table)) == error.args[1][0])
        table.fail(
            "depends_on", in_cycle, "leads back to this task, so it could never start. Break the circle."
        )
    pairs = np.array([(row, each) for row, rows in named.items() for each in rows], int).reshape(-1, 2)
    lists = pl.DataFrame({"row": pairs[:, 0], "depends_on": place_of_row[pairs[:, 1]]}).group_by("row").all()
    rows = pl.DataFrame({"row": np.arange(len(table))})
    return rows.join(lists, on="row", how="left", maintain_order="left")["depends_on"]


def _rows_named(text: str, find: Callable[[str], int | None]) -> list[int]:
    """One id, or several between semicolons, commas, bars or spaces."""
    if (row := find(text)) is not None:
        return [row]
    names = [each.strip(" []'\"") for each in re.split("[;,|]", text)]
    rows = set()
    for name in (word for each in names for word in ([each] if find(each) is not None else each.split())):
        if (row := find(name)) is None:
            raise ValueError(f"names {quoted(name)}, which is no task's id. Correct it.")
        rows.add(row)
    return sorted(rows)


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
