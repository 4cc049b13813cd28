"""The roster to pin up: for each day and place, who starts, breaks and ends when, and what is open."""

from __future__ import annotations

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
import polars.selectors as cs

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import counted
from wayworks.terminal.report.wording import day_name, short_day

if TYPE_CHECKING:
    from wayworks.terminal.results import Plan

_GRID_COLUMNS = 14  # fit across A4
_TICK_H = 3
_HOUR = dt.timedelta(hours=1)
_SHEET = ("Place", "Staff", "Shift", "Start", "Break", "End", "Move", "Names")


def place_labels(places: Sequence[tuple[str, str]]) -> list[str]:
    """From each place's process and name, its name in shifts: with the process, where two have the same."""
    counts = Counter(name for _, name in places)
    return [name + f" ({process})" * (counts[name] > 1) for process, name in places]


def server_grid(periods: pl.DataFrame) -> list[dict[str, Any]]:
    """A day's times at which anything changes, and each place's servers from then, in lines that fit A4."""
    starts, places = periods.select("start").unique().sort("start"), periods.partition_by("place")
    servers = np.column_stack(
        [starts.join_asof(each.select("start", "servers"), on="start")["servers"] for each in places]
    )
    shown = np.flatnonzero(np.diff(servers, axis=0, prepend=0).any(axis=1)).tolist() or [0]
    return [
        {
            "starts": [f"{time:%H:%M}" for time in starts["start"][line]],
            "places": {each["place"][0]: row for each, row in zip(places, servers[line].T, strict=True)},
            "blanks": _GRID_COLUMNS - len(line),
        }
        for line in (shown[at : at + _GRID_COLUMNS] for at in range(0, len(shown), _GRID_COLUMNS))
    ]


def roster_days(result: Plan) -> Iterator[dict[str, Any]]:
    """A shift is on the sheet of each day and place that it touches."""
    if result.shifts is None:
        return
    shifts = result.shifts.with_columns(
        cs.datetime().dt.replace_time_zone(None),
        hours=(pl.col("end") - pl.col("start")).dt.total_minutes() / 60,
    )
    places = result.servers.select("process", "place").unique(maintain_order=True).rows()
    for (date,), periods in result.servers.group_by(pl.col("start").dt.date(), maintain_order=True):
        own = shifts.filter(pl.col("start") < midnight(date + DAY), pl.col("end") > midnight(date))
        starting = own.filter(pl.col("start").dt.date() == date)
        staff, paid_h = starting.select(pl.sum("staff"), paid_h=pl.col("staff").dot("hours")).row(0)
        rows, first, hours = own.rows(named=True), *_span(own, date)
        yield {
            "date": date,
            "name": day_name(date),
            "short_name": short_day(date),
            "totals": f"{counted(staff, 'shift')}, {paid_h:,g} paid hours",
            "ticks": [(100 * at / hours, f"{first + at * _HOUR:%H}") for at in range(0, hours - 1, _TICK_H)],
            "places": [
                {
                    "name": label,
                    "unit": result.summary["processes"][process]["servers"],
                    "rows": [
                        _line(row, label, date, first, hours)
                        for row in rows
                        if label in (row["place"], row.get("moves_to"))
                    ],
                    "grid": server_grid(periods.filter(process=process, place=name)),
                }
                for label, (process, name) in zip(place_labels(places), places, strict=True)
            ],
        }


def day_sheets(result: Plan) -> dict[str, pl.DataFrame]:
    """The same for a workbook, with a column for the names."""
    return {
        f"{day['short_name']} {day['date'].year}": pl.DataFrame(
            [[row.get(key.lower(), "") for key in _SHEET] for place in day["places"] for row in place["rows"]]
            or [["No shifts", 0, *[""] * (len(_SHEET) - 2)]],
            schema=list(_SHEET),
            orient="row",
        )
        for day in roster_days(result)
    }


def _span(shifts: pl.DataFrame, date: dt.date) -> tuple[dt.datetime, int]:
    """Where a day's bars begin, and the hours that they cover."""
    first = min(shifts["start"].dt.truncate(f"{_TICK_H}h"), default=midnight(date))
    return first, -((first - max(shifts["end"], default=first + DAY)) // _HOUR)


def _line(row: dict[str, Any], place: str, date: dt.date, first: dt.datetime, hours: int) -> dict[str, Any]:
    def clock(time: dt.datetime, *, ends: bool = False) -> str:
        if ends and time == midnight(date + DAY):
            return "24:00"
        return f"{time:%H:%M}" if time.date() == date else f"{time:%a %H:%M}"

    def bar(kind: str, start: dt.datetime, end: dt.datetime) -> tuple[str, float, float]:
        return kind, 100 * (start - first) / (hours * _HOUR), 100 * (end - start) / (hours * _HOUR)

    here, move, rest = (row["start"], row["end"]), "", ""
    if row.get("moves_to") == place:
        here, move = (row["arrives"], row["end"]), f"From {row['place']}, {clock(row['arrives'])}"
    elif row.get("moves_to"):
        here, move = (row["start"], row["leaves"]), f"To {row['moves_to']}, {clock(row['leaves'])}"
    bars = [bar("away", row["start"], row["end"])] * bool(move) + [bar("work", *here)]
    if row["break_start"]:
        rest = f"{clock(row['break_start'])}\N{EN DASH}{row['break_end']:%H:%M}"
        bars.append(bar("rest", row["break_start"], row["break_end"]))
    times = {"start": clock(row["start"]), "break": rest, "end": clock(row["end"], ends=True)}
    return {"place": place, "staff": row["staff"], "shift": row["shift"], **times, "move": move, "bars": bars}
