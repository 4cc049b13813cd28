"""A path's times in seconds, from ISO 8601 or from numbers in any unit down to nanoseconds."""

import re

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.tables import Table, read_measures
from wayworks.common.tables.units import SECONDS, unit_of

_UNITS = SECONDS | dict.fromkeys(("µs", "μs", "usec", "microseconds"), 1e-6)
_UNITS |= dict.fromkeys(("ns", "nsec", "nanoseconds"), 1e-9)
_UNNAMED = {"seconds": 1.0, "milliseconds": 1e-3, "microseconds": 1e-6, "nanoseconds": 1e-9}
_UNIX_S = (9e8, 4e9)  # the years 1998 to 2096
_LIKELY_STEP_S, _LIKELY_SPEED = (2e-4, 60), (0.02, 100)  # the speed is in m/s
_ISO, _ZONE = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d", r"(?:Z|[+-]\d\d:?\d\d)$"


def read_seconds(table: Table, places: np.ndarray) -> tuple[np.ndarray, tuple[str, ...]]:
    """The times, and a remark if their unit was inferred."""
    table.require("time")
    if table["time"].str.contains(_ISO).any():
        return _from_iso(table), ()
    unit, scale = unit_of(table, "time", _UNITS)
    numbers = read_measures(table, "time", units=unit or "s")
    table.refuse(
        "time", (numbers.abs() > 1e20).fill_null(True), "is not a time. Correct it, or remove the row."
    )
    times = numbers.to_numpy()
    is_plural = unit == "s" and re.search(r"(?i)(?:times|stamps)$", table.heading("time"))
    if (unit and not is_plural) or len(times) < 2 or np.diff(times).min() <= 0:
        return times * scale, ()
    name = _likely_unit(table, times, places)
    remark = f"{table.name} names no unit of time. From their size, its times are read as {name}."
    return times * _UNNAMED[name], (remark,) * (name != "seconds")


def _likely_unit(table: Table, times: np.ndarray, places: np.ndarray) -> str:
    """Seconds, unless the numbers are a clock's ticks. Then the unit must be the only likely one."""
    step = float(np.median(np.diff(times)))
    is_stamp = "stamp" in table.heading("time").lower() and not (times % 1).any()
    if step < (5 if is_stamp or times[0] > 100 * _UNIX_S[0] else 1000):
        return "milliseconds" if _UNIX_S[0] < times[0] / 1000 < _UNIX_S[1] else "seconds"
    # A smaller clock may count from power-on, so only a large one is known by its date.
    dated = [
        name for name, size in _UNNAMED.items() if size < 1 and _UNIX_S[0] < times[0] * size < _UNIX_S[1]
    ]
    travel_m = np.linalg.norm(np.diff(places, axis=0), axis=1).sum()
    likely = [
        name
        for name, size in _UNNAMED.items()
        if (size == 1 or _LIKELY_STEP_S[0] <= step * size <= _LIKELY_STEP_S[1])
        and _LIKELY_SPEED[0] <= travel_m / (np.ptp(times) * size) <= _LIKELY_SPEED[1]
    ]
    if dated and (dated[0] in likely or not likely):
        return dated[0]
    if len(likely) != 1:
        raise InputError(
            f"{table.name}: the times of {quoted(table.heading('time'))} are {step:,.0f} apart, and could be "
            f"in {listed(likely or _UNNAMED).replace(' and ', ' or ')}. Name the unit in the header: time_s, "
            "time_ms, time_us or time_ns."
        )
    return likely[0]


def _from_iso(table: Table) -> np.ndarray:
    texts = table["time"].str.replace(r"^(.{10}) ", "${1}T").str.replace(r" ?UTC$", "Z")
    texts = texts.str.replace(",", ".", literal=True)
    zoned = texts.str.contains(_ZONE).fill_null(False)
    table.refuse("time", zoned != zoned[0], "differs from the first time. Give all a time zone, or none.")
    moments = (texts if zoned[0] else texts + "Z").str.to_datetime(
        "%Y-%m-%dT%H:%M:%S%.f%#z", time_unit="us", strict=False
    )
    table.refuse("time", moments.is_null(), "is not a time like 2026-06-10T14:30:05.25. Correct it.")
    microseconds = moments.cast(pl.Int64).to_numpy()
    return (microseconds - microseconds[0]) / 1e6
