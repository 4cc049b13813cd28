"""What a duty manager should do next: where the plan for the rest of the day differs from the roster."""

import datetime as dt
from dataclasses import dataclass

import polars as pl

from wayworks.terminal.results import Plan

_AHEAD = dt.timedelta(hours=4)


@dataclass(frozen=True)
class Advice:
    """For one place and stretch of time. `current` is None where it has no roster."""

    start: dt.datetime
    end: dt.datetime
    process: str
    place: str
    noun: str
    servers: int
    current: float | None


def next_steps(plan: Plan, as_of: str | None) -> list[Advice]:
    """For four hours from the latest count or, with none, from when the first passengers come."""
    rows = plan.servers.with_columns(pl.col("start", "end").dt.replace_time_zone(None))
    busy = rows.filter(pl.col("workload") >= 0.5)["start"]
    since = dt.datetime.fromisoformat(as_of) if as_of else (busy if len(busy) else rows["start"])[0]
    run = pl.struct("servers", "current").rle_id().over("process", "place")
    stretches = (
        rows.filter(pl.col("start") >= since)
        .group_by("process", "place", run.alias("run"), maintain_order=True)
        .agg(pl.first("start", "servers", "current"), pl.last("end"))
        .filter(pl.col("start") < since + _AHEAD, pl.col("servers") != pl.col("current").fill_null(0))
        .drop("run")
    )
    nouns = {name: own["servers"].removesuffix("s") for name, own in plan.summary["processes"].items()}
    return [Advice(**row, noun=nouns[row["process"]]) for row in stretches.iter_rows(named=True)]
