"""Where and when the service level fails."""

import datetime as dt
from collections.abc import Mapping

import polars as pl

from wayworks.terminal.layout import Terminal

SECURITY_WAIT, CHECKIN_WAIT, CROWDING = "security wait", "check-in wait", "crowding"
WAIT_COLUMNS = ("wait_mean_min", "wait_p95_min", "wait_mean_p10_min", "wait_mean_p90_min")

_SOMEONE_OVER = pl.col("over_limit") >= 0.5


def tells_of_waits(limit_min: float) -> pl.Expr:
    """Whether an interval's waits are more than those of a stray passenger in an odd run.

    Failures, the worst wait and the charts all go by this, so that they agree.
    """
    return _SOMEONE_OVER | ((pl.col("arrivals") >= 1) & (pl.col("wait_p95_min") <= limit_min))


def find_failures(tables: Mapping[str, pl.DataFrame], terminal: Terminal, interval_min: int) -> pl.DataFrame:
    """One row for each unbroken spell at one place. `worst` and `limit` are minutes, or people in a zone."""
    zones = tables["zones"].filter(pl.col("share_of_capacity") > 1)
    levels = terminal.service_levels
    capacity = pl.col("zone").replace_strict(
        {zone.name: round(zone.floor_m2 / levels.least_m2(zone.kind), 3) for zone in terminal.zones},
        return_dtype=pl.Float64,
    )
    failing = pl.concat(
        [
            _long_waits(tables["checkpoints"], "checkpoint", SECURITY_WAIT, levels.security_wait_min),
            _long_waits(tables["checkin"], "checkin", CHECKIN_WAIT, levels.checkin_wait_min),
            zones.select(
                "time",
                "chance_of_failing",
                kind=pl.lit(CROWDING),
                place="zone",
                worst="people",
                limit=capacity.floor(),
                people=pl.col("people") - capacity.floor(),
            ),
        ]
    )
    step = dt.timedelta(minutes=interval_min)
    spell = pl.col("time").diff().ne_missing(step).cum_sum().over("kind", "place")
    waited = pl.col("kind").first() != CROWDING
    spells = failing.group_by("kind", "place", spell.alias("spell")).agg(
        start=pl.col("time").min(),
        end=pl.col("time").max() + step,
        worst=pl.col("worst").max(),
        limit=pl.col("limit").first(),
        people_over=pl.when(waited).then(pl.col("people").sum()).otherwise(pl.col("people").max()).round(1),
        chance=pl.col("chance_of_failing").max(),
    )
    return spells.drop("spell").sort("start", "kind", "place")


def _long_waits(table: pl.DataFrame, place: str, kind: str, limit_min: float) -> pl.DataFrame:
    return table.filter(tells_of_waits(limit_min), pl.col("wait_p95_min") > limit_min).select(
        "time",
        "chance_of_failing",
        kind=pl.lit(kind),
        place=place,
        worst="wait_p95_min",
        limit=pl.lit(float(limit_min)),
        people="over_limit",
    )
