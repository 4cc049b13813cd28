"""A later year's traffic: seats fill up to a load limit, and then there are more flights like today's."""

from dataclasses import replace
from math import ceil

import numpy as np
import polars as pl

from wayworks.common.errors import counted
from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.workflow.shared.study import Study, check_size

_APART_MIN = 10  # between a flight and its first copy
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over any stretch of flights
_KEY_STEP = np.uint64(0x9E3779B97F4A7C15)


def with_growth(study: Study, growth: float, load_limit: float) -> Study:
    """Every day has `growth` times the passengers, each way. That holds for counted hours too."""
    if growth == 1:
        return study
    zones = study.model.stations["zone"]
    flights, arrivals = (_grown(each, zones, growth, load_limit) for each in (study.flights, study.arrivals))
    check_size(flights)
    check_size(arrivals)
    grown = replace(study, flights=flights.drop("factor"), arrivals=arrivals.drop("factor"))
    if study.allocation and study.fitted:
        expected = study.allocation.expected.copy()
        expected[flights["row"].to_numpy()] *= flights["factor"].to_numpy()[:, None]
        grown = replace(
            grown,
            allocation=replace(study.allocation, expected=expected),
            fitted=replace(study.fitted, flow=growth * study.fitted.flow),
        )
    added = grown.departing.height + grown.arriving.height - study.departing.height - study.arriving.height
    change = f"There are {abs(growth - 1):.0%} {'more' if growth > 1 else 'fewer'} passengers."
    if growth > 1:
        others = f", and {counted(added, 'added flight')} like the present ones" if added else ""
        change += f" They fill seats up to {load_limit:.0%}{others}."
    return replace(grown, changes=(*study.changes, change))


def _grown(flights: pl.DataFrame, zones: np.ndarray, growth: float, load_limit: float) -> pl.DataFrame:
    """With its copies, and the `factor` by which each row's passengers were multiplied."""
    time, people = time_column(flights), "aboard" if "aboard" in flights.columns else "originating"
    if flights.is_empty():
        return flights.with_columns(factor=1.0)
    aboard = flights[people] if people == "aboard" else flights[people] + flights["connecting"]
    room = (load_limit * pl.col("seats") / pl.col("load")).clip(1)  # a fuller flight stays as it is
    marked = flights.with_columns(load=aboard, pier=zones[flights["gate_place"].to_numpy()]).with_columns(
        room=pl.when(pl.col("listed") & (pl.col("load") > 0)).then(room).fill_null(np.inf),
        day=pl.col(time).dt.date(),
    )
    days = (_with_copies(day, growth) for day in marked.partition_by("day"))
    copy = pl.col("copy")
    apart = pl.duration(minutes=_APART_MIN * ((copy + 1) // 2) * (1 - 2 * ((copy + pl.col("side")) % 2)))
    later, earlier = pl.col(time) + apart, pl.col(time) - apart
    grown = pl.concat(days).with_columns(
        pl.col(people, "connecting") * pl.col("factor"),
        pl.when(later.dt.date() == pl.col("day")).then(later).otherwise(earlier).alias(time),
        flight=pl.when(copy > 0)
        .then(pl.concat_str("flight", pl.lit("+"), copy, ignore_nulls=True))
        .otherwise("flight"),
    )
    keys = grown["key"].to_numpy() + _KEY_STEP * grown["copy"].to_numpy().astype(np.uint64)
    return grown.with_columns(key=keys).sort(time, maintain_order=True).select(*flights.columns, "factor")


def _with_copies(day: pl.DataFrame, growth: float) -> pl.DataFrame:
    """One day's flights and the fewest copies that carry the growth, which all then share.

    Copies fall due in one order whatever the growth, evenly over the journeys, the piers and the hours.
    """
    day = day.sort("journey", "pier", maintain_order=True)
    loads, room, rows = day["load"].to_numpy(), day["room"].to_numpy(), np.arange(day.height)
    factors = np.minimum(growth, room)
    due = room * (np.arange(1, ceil(growth) + 2)[:, None] + (rows * _GOLDEN + 0.5) % 1)
    copies, copied = np.divmod(np.argsort(due, axis=None, kind="stable"), day.height)
    carried = loads @ factors + np.append(0, (loads * factors)[copied].cumsum())
    wanted = growth * loads.sum()
    count = int(np.searchsorted(carried, wanted - 1e-6))
    rows = np.append(rows, copied[:count])
    return day[rows].with_columns(
        factor=factors[rows] * (wanted / carried[count] if count else 1),
        copy=np.append(np.zeros(day.height, int), copies[:count] + 1),
        side=rows % 2,
    )
