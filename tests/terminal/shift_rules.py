"""Checks a roster against a staff file's plain values, minute by minute, with none of the product's code."""

import datetime as dt
from collections import Counter

MINUTE = dt.timedelta(minutes=1)
DAYS = {"Daily": range(7), "Mon-Fri": range(5), "Sat-Sun": (5, 6)}


def each_minute(start, end):
    return (start + number * MINUTE for number in range(length_min(start, end)))


def length_min(start, end):
    return (end - start) // MINUTE


def clock_min(text):
    return 60 * int(text[:2]) + int(text[3:])


def holds(spell, time):
    start, end = clock_min(spell.get("start", "00:00")), clock_min(spell.get("end", "24:00"))
    for day in (time.date(), time.date() - dt.timedelta(days=1)):
        since = length_min(dt.datetime.combine(day, dt.time()), time)
        if day.weekday() in DAYS[spell.get("days", "Daily")] and start <= since < end + 1440 * (end <= start):
            return True
    return False


def where(row, time):
    """The place at which a row's staff work then, if any."""
    if row["break_start"] and row["break_start"] <= time < row["break_end"]:
        return None
    if row.get("moves_to") and time >= row["leaves"]:
        return row["moves_to"] if time >= row["arrives"] else None
    return row["place"]


def check_cover(rows, servers, staff):
    present = Counter()
    for row in rows:
        for time in each_minute(row["start"], row["end"]):
            present[where(row, time), time] += row["staff"]
    for period in servers:
        for time in each_minute(period["start"], period["end"]):
            assert present[period["place"], time] >= staff["staff_per_server"] * period["servers"], (
                period,
                time,
            )
            if period["servers"] and "opening" in staff:
                assert any(holds(each, time) for each in staff["opening"]), period


def check_shift(row, staff, overtime_h=0):
    kind = next(each for each in staff["shifts"] if each["name"] == row["shift"])
    start_min = 60 * row["start"].hour + row["start"].minute
    assert 0 <= length_min(row["start"], row["end"]) - round(60 * kind["hours"]) <= 60 * overtime_h, row
    assert row["start"].weekday() in DAYS[kind.get("days", "Daily")], row
    if "starts" in kind:
        assert start_min in map(clock_min, kind["starts"]), row
    else:
        assert start_min % staff.get("starts_every_min", 30) == 0, row
        assert start_min >= clock_min(kind.get("earliest_start", "00:00")), row
    if kind.get("break_min"):
        first_h, last_h = kind["break_after_h"]
        assert 60 * first_h <= length_min(row["start"], row["break_start"]) <= 60 * last_h, row
        assert length_min(row["break_start"], row["break_end"]) == kind["break_min"], row
    else:
        assert row["break_start"] is row["break_end"] is None, row
    if row.get("moves_to"):
        (pool,) = (each for each in staff["pools"] if {row["place"], row["moves_to"]} <= set(each["places"]))
        assert row["start"] < row["leaves"] <= row["arrives"] < row["end"], row
        assert length_min(row["leaves"], row["arrives"]) == pool["walk_min"], row
        assert not (
            row["break_start"] and row["leaves"] < row["break_end"] and row["break_start"] < row["arrives"]
        )


def paid_hours(rows):
    return sum(row["staff"] * length_min(row["start"], row["end"]) for row in rows) / 60


def check_limits(rows, limits, days):
    starting = Counter()
    for row in rows:
        starting[row["start"].date()] += row["staff"]
        on_duty = sum(each["staff"] for each in rows if each["start"] <= row["start"] < each["end"])
        assert on_duty <= limits.get("most_on_duty", on_duty), row
    assert all(count <= limits.get("most_staff", count) for count in starting.values()), starting
    assert paid_hours(rows) <= limits.get("most_hours_per_week", 1e9) * days / 7 + 1e-6


def cost(rows, staff):
    total = 0
    for row in rows:
        kind = next(each for each in staff["shifts"] if each["name"] == row["shift"])
        hourly = kind["cost"] / kind["hours"] if "cost" in kind else staff.get("cost_per_hour", 1)
        for time in each_minute(row["start"], row["end"]):
            rate = max([1, *(each["rate"] for each in staff.get("premiums", ()) if holds(each, time))])
            total += row["staff"] * hourly * rate / 60
    return total


def check_roster(rows, servers, summary, staff):
    """Every rule of a new roster of up to a week."""
    check_cover(rows, servers, staff)
    check_limits(rows, staff, summary["days"])
    for row in rows:
        check_shift(row, staff)
        assert row["staff"] > 0 == row["staff"] % staff.get("team_size", 1), row
    for kind in staff["shifts"]:
        own = [row for row in rows if row["shift"] == kind["name"]]
        check_limits(own, kind, summary["days"])
        assert paid_hours(own) <= kind.get("most_share", 1) * paid_hours(rows) + 1e-6
    for pool in staff.get("pools", ()):
        check_limits([row for row in rows if row["place"] in pool["places"]], pool, summary["days"])
    assert abs(summary["paid_hours"] - paid_hours(rows)) < 0.011
    assert abs(summary["cost"] - cost(rows, staff)) < 0.011
