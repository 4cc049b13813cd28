"""Where and when the service level fails."""

import datetime as dt
from collections.abc import Mapping

import polars as pl

from wayworks.terminal.layout import Terminal

CROWDING, WAIT = "crowding", " wait"  # a failure's kind is the first, or a process's name with the second
WAIT_COLUMNS = ("wait_mean_min", "wait_p95_min", "wait_mean_p10_min", "wait_mean_p90_min")
LIMIT_MIN = pl.col("wait_limit_min")

_SOMEONE_OVER = pl.col("over_limit") >= 0.5


def tells_of_waits() -> pl.Expr:
    """Whether the waits in a row of `processes` are more than those of a stray passenger in an odd run.

    Failures, the worst wait and the charts all go by this, so that they agree.
    """
    return _SOMEONE_OVER | ((pl.col("arrivals") >= 1) & (pl.col("wait_p95_min") <= LIMIT_MIN))


def find_failures(tables: Mapping[str, pl.DataFrame], terminal: Terminal, interval_min: int) -> pl.DataFrame:
    """One row for each unbroken spell at one place. `worst` and `limit` are minutes, or people in a zone."""
    zones = tables["zones"].filter(pl.col("share_of_capacity") > 1)
    levels = terminal.service_levels
    capacity = pl.col("zone").replace_strict(
        {zone.name: round(zone.floor_m2 / levels.least_m2(zone.use), 3) for zone in terminal.zones},
        return_dtype=pl.Float64,
    )
    failing = pl.concat(
        [
            _long_waits(tables["processes"]),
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


def _long_waits(processes: pl.DataFrame) -> pl.DataFrame:
    return processes.filter(tells_of_waits(), pl.col("wait_p95_min") > LIMIT_MIN).select(
        "time",
        "chance_of_failing",
        kind=pl.col("process") + WAIT,
        place="place",
        worst="wait_p95_min",
        limit=LIMIT_MIN.cast(pl.Float64),
        people="over_limit",
    )
