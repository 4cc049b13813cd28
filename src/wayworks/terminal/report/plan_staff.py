"""What a plan's shifts cost, what is short, and what must change on the day, in words."""

from __future__ import annotations

from collections.abc import Mapping
from math import ceil
from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.terminal.report.wording import capitalised, moment, short_day, spell

if TYPE_CHECKING:
    from wayworks.terminal.results import Plan

_NAMED = 3
_ORDERS = {
    "call in": "Call in {staff} to {to}, from {begins} to {until}.",
    "start elsewhere": "Start {who} at {to}.",
    "move": "Move {who} to {to}, from {begins} to {until}.",
    "do not move": "Do not move {who}.",
    "break": "Shift the break of {who} to {begins}.",
    "stay on": "Keep {who} on at {to} until {until}.",
}
_TOTALS = {
    "call in": "call in {}",
    "stay on": "keep {} on",
    "move": "move {}",
    "break": "shift the break of {}",
}


def staff_findings(result: Plan) -> list[Headline]:
    """None without a staff file."""
    if result.shifts is None:
        return []
    found = [_changes(result, result.changes)] if result.changes is not None else []
    found += [_short(result, result.short)] if result.short is not None else []
    return [*found, _cost(result.summary, result.shifts)]


def orders(result: Plan) -> list[tuple[str, str]]:
    """For each change to the published shifts, when it is due and what to do."""
    rows, dated = (
        [] if result.changes is None else result.changes.rows(named=True),
        result.summary["days"] > 1,
    )
    return [(moment(row["time"], dated=dated), _order(row)) for row in rows]


def short_spells(short: pl.DataFrame) -> pl.DataFrame:
    """Periods in a row at a place, joined, with the most that any of them lacks."""
    run = (pl.col("start") != pl.col("end").shift()).fill_null(True).cum_sum().over("place")
    return short.group_by("place", run.alias("run"), maintain_order=True).agg(
        pl.first("start"), pl.last("end"), pl.max("servers", "staff"), hours=_staff_hours()
    )


def _order(row: Mapping[str, Any]) -> str:
    times = {key: f"{row[key]:%H:%M}" for key in ("begins", "until")}
    who = f"{row['staff']} of {row['place']}'s {row['start']:%H:%M} {row['shift']} shift"
    who += f" (break {row['break_start']:%H:%M})" if row["break_start"] else ""
    return _ORDERS[row["change"]].format(**{**row, **times, "who": who})


def _changes(result: Plan, changes: pl.DataFrame) -> Headline:
    if changes.is_empty():
        return Headline(
            "Changes",
            "The published shifts stand. Nobody need move, stay on or be called in.",
            "good" if result.short is None else "plain",
        )
    kind = pl.col("change").replace({"start elsewhere": "move", "do not move": "move"})
    totals, summary = dict(changes.group_by(kind).agg(pl.sum("staff")).rows()), result.summary
    text = (
        capitalised(listed(words.format(totals[key]) for key, words in _TOTALS.items() if key in totals))
        + "."
    )
    if more := summary["paid_hours"] - summary["published"]["paid_hours"]:
        dearer = summary["cost"] - summary["published"]["cost"]
        text += f" That adds {more:,g} paid hours{_costing(dearer, more)}."
    when, order = orders(result)[0]
    return Headline("Changes", f"{text} The first is due at {when}: {order}", "caution")


def _short(result: Plan, short: pl.DataFrame) -> Headline:
    summary, spells = result.summary, short_spells(short).sort("hours", descending=True, maintain_order=True)
    worst = [
        f"{row['place']} lacks up to {row['staff']} from "
        + spell(row["start"], row["end"], dated=summary["days"] > 1)
        for row in spells.head(_NAMED).rows(named=True)
    ]
    limits, hours = summary["short"]["limits"], ceil(spells["hours"].sum())
    best = "that the staff allow" if summary["short"]["gap"] <= 0.02 else "that was found with these staff"
    cause = f"The limit is {listed(limits)}." if limits else "No shift can be added in time for them."
    text = (
        f"This is the best {best}. It is {counted(hours, 'staff-hour')} short"
        f"{', mostly of the reserve for a busy day' * summary['met']}. {'; '.join(worst)}"
        f"{'; the rest is in short.csv' * (spells.height > _NAMED)}. {cause}"
    )
    return Headline("Short of staff", text, "caution" if summary["met"] else "bad")


def _cost(summary: Mapping[str, Any], shifts: pl.DataFrame) -> Headline:
    if shifts.is_empty():
        return Headline("Shifts", "Nobody is rostered.", "caution")
    types = shifts.group_by("shift").agg(pl.sum("staff")).sort("staff", "shift", descending=True)
    text = f"{counted(int(shifts['staff'].sum()), 'shift')}"
    text += f" ({listed(f'{staff:,} {name}' for name, staff in types.rows())})" * (types.height > 1)
    text += f" make {summary['paid_hours']:,g} paid hours{_costing(summary['cost'], summary['paid_hours'])}."
    if summary["days"] > 1:
        days = shifts.group_by(pl.col("start").dt.date(), maintain_order=True).agg(pl.sum("staff"))
        date, most = days.row(days["staff"].arg_max() or 0)
        text += f" The most on one day is {most:,}, on {short_day(date)}."
    gap = ceil(1000 * summary["gap"]) / 10
    proof = f"is more than {gap:g}% cheaper" if gap else "is cheaper"
    return Headline("Shifts", f"{text} No roster that meets the same needs {proof}.")


def _costing(cost: float, hours: float) -> str:
    return f", at a cost of {cost:,.0f}" if abs(cost - hours) > 0.01 else ""


def _staff_hours() -> pl.Expr:
    return (pl.col("staff") * (pl.col("end") - pl.col("start")).dt.total_minutes() / 60).sum()
