"""The leader's path, from timed points, a TUM trajectory or Crazyswarm's polynomials."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.files import File, Upload, decode, read_bytes
from wayworks.common.tables import Column, Reading, Table, check_names, read_measures, read_table
from wayworks.common.tables.grids import WORKBOOK_SIGNATURES
from wayworks.common.tables.table import ROW
from wayworks.common.tables.units import METRES, SECONDS, unit_of

_DEGREE = 7
POINT_COLUMNS = (
    Column("time", ("(?:t|time|timestamp|seconds)(?:[mu]?s|secs?|seconds)?",)),
    *(Column(axis, (f"(?:t|p|pos|position)?{axis}(?:[cmk]?m|ft)?",)) for axis in "xyz"),
)
PIECE_COLUMNS = (
    Column("duration", ("duration",)),
    *(Column(f"{axis}{power}", (f"{axis}{power}",)) for axis in "xyz" for power in range(_DEGREE + 1)),
)
_BARE_HEADERS = {  # by the count of numbers in a row
    8: ["time", *"xyz", "qx", "qy", "qz", "qw"],
    33: ["duration", *(f"{axis}{power}" for axis in (*"xyz", "yaw") for power in range(_DEGREE + 1))],
}
_RECORDED_S, _USUAL_SMOOTHING_S = 0.05, 0.06  # points closer than the first are measurements, with noise
_LARGEST, _MOST_SMOOTHED = 1e12, 5_000_000


@dataclass(frozen=True, eq=False)
class LeaderPath:
    curve: Any  # SciPy's piecewise polynomial, from time 0
    duration_s: float

    def at(self, times_s: np.ndarray, *, repeat: bool) -> np.ndarray:
        """Position, velocity and acceleration as (3, time, axis).

        After its end it rests, unless it repeats.
        """
        times_s = times_s % self.duration_s if repeat else times_s
        motion = np.array([self.curve(np.minimum(times_s, self.duration_s), order) for order in range(3)])
        motion[1:, times_s > self.duration_s] = 0
        return motion


def read_path(source: File, reading: Reading, smoothing_s: float | None, axes: int = 3) -> LeaderPath:
    """A path may have fewer axes than the vehicle, unless a column that could be one goes unread."""
    check_names(reading.columns, (*POINT_COLUMNS, *PIECE_COLUMNS))
    name, data, added_rows = str(source), read_bytes(source), 0
    if not data.startswith(WORKBOOK_SIGNATURES):
        text, added_rows = _as_table(decode(data, name=name, encoding=reading.encoding))
        data, reading = text.encode(), replace(reading, encoding="utf-8")
    table = read_table(
        Upload(name, data), (*POINT_COLUMNS, *PIECE_COLUMNS), keys=("time", "duration"), reading=reading
    )
    table = replace(table, cells=table.cells.with_columns(table.cells[ROW] - added_rows))
    if "duration" in table.headers and "x0" in table.headers:
        return _from_pieces(name, _numbers(table, [column.name for column in PIECE_COLUMNS]))
    count = max(("xyz".index(axis) + 1 for axis in "xyz" if axis in table.headers), default=1)
    if count < axes and table.unused and (missing := "xyz"[count]) not in reading.columns:
        raise InputError(
            f"{name} has no {missing} column. If it is one of {listed(map(quoted, table.unused))}, add "
            f"--column {missing}=HEADER. If not, add --column {missing}=."
        )
    return from_points(name, _numbers(table, ["time", *"xyz"[:count]]), smoothing_s)


def from_points(name: str, points: np.ndarray, smoothing_s: float | None) -> LeaderPath:
    """Rows of time and position. Waypoints are joined by a spline that starts and ends at rest."""
    from scipy.interpolate import CubicSpline
    from scipy.ndimage import gaussian_filter1d

    times_s, places = points[:, 0] - points[0, 0], points[:, 1:]
    if len(times_s) < 2:
        raise InputError(
            f"{name}: a path needs at least two points. For a leader at rest, give its position."
        )
    if (steps_s := np.diff(times_s)).min() < 1e-9:
        late = int(np.argmax(steps_s < 1e-9)) + 1
        raise InputError(
            f"{name}: point {late + 1}, at time {points[late, 0]:.15g}, is no later than the one before. "
            "Sort the points, and keep one for each time."
        )
    usual_s = float(np.median(steps_s))
    smoothing_s = _USUAL_SMOOTHING_S * (usual_s < _RECORDED_S) if smoothing_s is None else smoothing_s
    if not smoothing_s:
        return LeaderPath(CubicSpline(times_s, places, bc_type="clamped"), float(times_s[-1]))
    even_s = np.linspace(0, times_s[-1], min(int(8 * times_s[-1] / smoothing_s) + 4, _MOST_SMOOTHED))
    sums = np.vstack(
        [np.zeros(places.shape[1]), np.cumsum(steps_s[:, None] * (places[1:] + places[:-1]) / 2, axis=0)]
    )
    edges_s = np.clip(np.append(even_s, 2 * even_s[-1]) - even_s[1] / 2, 0, times_s[-1])
    # Means, so noise cannot alias.
    evenly = np.diff(CubicSpline(times_s, sums)(edges_s), axis=0) / np.diff(edges_s)[:, None]
    width = min(smoothing_s / even_s[1], 8)
    padded = np.pad(evenly, ((40, 40), (0, 0)), "reflect", reflect_type="odd")
    return LeaderPath(
        CubicSpline(even_s, gaussian_filter1d(padded, width, axis=0)[40:-40]), float(times_s[-1])
    )


def _from_pieces(name: str, rows: np.ndarray) -> LeaderPath:
    from scipy.interpolate import PPoly

    if rows[:, 0].min() <= 0:
        raise InputError(
            f"{name}: piece {np.argmax(rows[:, 0] <= 0) + 1} has no duration. Give each a number of seconds "
            "above 0."
        )
    ends_s = np.append(0, np.cumsum(rows[:, 0]))
    return LeaderPath(
        PPoly(rows[:, 1:].reshape(len(rows), 3, -1).transpose(2, 0, 1)[::-1], ends_s), float(ends_s[-1])
    )


def _as_table(text: str) -> tuple[str, int]:
    """TUM files and polynomials may be set apart by spaces, with their header in a comment or left out.

    Returns text with a plain header and separator, and how many rows that added.
    """
    lines = [line.strip() for line in text.splitlines()]
    first = next(
        (
            i
            for i, line in enumerate(lines)
            if re.fullmatch(r"[-+.,\deE\s]+", line) and re.search(r"\d", line)
        ),
        None,
    )
    if first is None:
        return text, 0
    gap = r"\t" if "\t" in lines[first] else r"\s*,\s*"
    if re.search(r"\d +[-+.\d]", lines[first]):
        gap = r"\s+"
    rows = [re.split(gap, line.lstrip("# ").rstrip(",")) if line else [] for line in lines]
    above = next((i for i in reversed(range(first)) if lines[i]), None)
    is_titled = above is not None and (
        len(rows[above]) == len(rows[first]) or not lines[above].startswith("#")
    )
    kept = [
        "\t".join(cells) if not line.startswith("#") or (i == above and is_titled) else ""
        for i, (line, cells) in enumerate(zip(lines, rows, strict=True))
    ]
    if is_titled or len(rows[first]) not in _BARE_HEADERS:
        return "\n".join(kept), 0
    return "\n".join(["\t".join(_BARE_HEADERS[len(rows[first])]), *kept]), 1


def _numbers(table: Table, names: list[str]) -> np.ndarray:
    columns = []
    for name in names:
        table.require(name)
        unit, scale = unit_of(table, name, SECONDS if name in ("time", "duration") else METRES)
        values = read_measures(table, name, units=unit or "m|s") * scale
        table.refuse(
            name,
            (values.abs() > _LARGEST).fill_null(True),
            "is not a number of seconds or metres. Correct it, or remove the row.",
        )
        columns.append(values.to_numpy())
    return np.column_stack(columns)
