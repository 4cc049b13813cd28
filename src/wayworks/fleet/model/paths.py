"""The leader's path, from timed points, a TUM trajectory or Crazyswarm's polynomials."""

import re
from dataclasses import replace

import numpy as np

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.files import File, Upload, decode, read_bytes
from wayworks.common.tables import Column, Reading, Table, check_names, read_measures, read_table
from wayworks.common.tables.grids import WORKBOOK_SIGNATURES
from wayworks.common.tables.table import ROW, named_rows
from wayworks.common.tables.units import METRES, SECONDS, unit_of
from wayworks.fleet.model.curves import LeaderPath, from_points
from wayworks.fleet.model.timestamps import read_seconds

_DEGREE = 7
_TIME_UNIT = "(?:[muµμn]?(?:s|secs?)|(?:milli|micro|nano)?seconds)?"
_POSITION = "t|p|pos|(?:field)?(?:pose)*position|p(?:rsr|rs|r|w[bis]?)"  # ROS's, then EuRoC's p_RS_R_x
POINT_COLUMNS = (
    Column("time", (f"(?:no)?(?:t|time|timestamp|stamp|datetime|seconds){_TIME_UNIT}",)),
    *(Column(axis, (f"(?:{_POSITION})?{axis}(?:[cmk]?m|ft)?",)) for axis in "xyz"),
)
PIECE_COLUMNS = (
    Column("duration", ("duration",)),
    *(Column(f"{axis}{power}", (f"{axis}{power}",)) for axis in "xyz" for power in range(_DEGREE + 1)),
)
_BARE_HEADERS = {  # by the count of numbers in a row
    8: ["time", *"xyz", "qx", "qy", "qz", "qw"],
    33: ["duration", *(f"{axis}{power}" for axis in (*"xyz", "yaw") for power in range(_DEGREE + 1))],
}
_LARGEST = 1e12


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
    table = _renumbered(table, added_rows) if added_rows else table
    if "duration" in table.headers and "x0" in table.headers:
        path = _from_pieces(name, _numbers(table, [column.name for column in PIECE_COLUMNS]))
        return replace(path, remarks=table.cautions)
    count = max(("xyz".index(axis) + 1 for axis in "xyz" if axis in table.headers), default=1)
    if count < axes and table.unused and (missing := "xyz"[count]) not in reading.columns:
        raise InputError(
            f"{name} has no {missing} column. If it is one of {listed(map(quoted, table.unused))}, add "
            f"--column {missing}=HEADER. If not, add --column {missing}=."
        )
    table.require("time")
    places = _numbers(table, [*"xyz"[:count]])
    times_s, remarks = read_seconds(table, places)
    path = from_points(name, np.column_stack([times_s, places]), smoothing_s)
    return replace(path, remarks=(*table.cautions, *remarks))


def _renumbered(table: Table, added_rows: int) -> Table:
    """With the rows as they are in the user's file, which lacks the header that was added."""
    notes = [(row - added_rows, text) for row, text in table.notes]
    cautions = [f"Left out of {table.name}, as notes, {named_rows(notes)}."] if table.cautions else []
    cells = table.cells.with_columns(table.cells[ROW] - added_rows)
    return replace(table, cells=cells, cautions=tuple(cautions))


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
        unit, scale = unit_of(table, name, SECONDS if name == "duration" else METRES)
        values = read_measures(table, name, units=unit or "m|s") * scale
        table.refuse(
            name,
            (values.abs() > _LARGEST).fill_null(True),
            "is not a number of seconds or metres. Correct it, or remove the row.",
        )
        columns.append(values.to_numpy())
    return np.column_stack(columns)
