"""The tables of a sizing."""

import datetime as dt
from math import log

import numpy as np
import polars as pl

from wayworks.terminal.metrics.failures import tells_of_waits
from wayworks.terminal.results import Forecast
from wayworks.terminal.sizing.parts import AREA, SPEED, UNMET, UNUSED, Part
from wayworks.terminal.workflow.size.choice import DesignDay

_KEPT = "more than its mean crowd takes up, against jams"
_SCHEMA = {
    **dict.fromkeys(("kind", "place", "unit"), pl.String),
    **dict.fromkeys(("has", "needs", "fails_at_growth"), pl.Float64),
    "peak_time": pl.String,
    "note": pl.String,
}


def part_row(part: Part, needs: float, fails_at: float, can_meet: bool, outcome: Forecast) -> tuple:
    """For a process's part or a floor, with the time at which it is hardest pressed once it is built."""
    if part.unit == AREA:
        rows = outcome.zones.filter(zone=part.zone).select("time", "people", load="share_of_capacity")
    else:
        own = pl.col("place").is_in(part.names_in(outcome.terminal))
        rows = outcome.processes.filter(own, process=part.kind).select(
            "time", load=pl.col("wait_p95_min") * tells_of_waits(), people="arrivals"
        )
    is_used, fast_track = rows["people"].sum() > 0, sum(each.fast_track_servers for each in part.facilities)
    notes = [
        *[UNUSED] * (not is_used),
        *[UNMET] * (not can_meet),
        *[_KEPT] * bool(part.unit == AREA and (rows["load"] * needs < 0.9 * (needs - 1)).all()),
        *[f"and {fast_track} for fast track"] * bool(fast_track),
    ]
    peak = rows.sort("load", "people", descending=True, maintain_order=True)["time"][0] if is_used else None
    return _row(part, needs if can_meet else None, fails_at, peak, "; ".join(notes) or None)


def gate_row(part: Part, needs: float, fails_at: float, most: float, when: dt.datetime) -> tuple:
    """`most` aircraft stand there at once, `when`."""
    return _row(part, needs, fails_at, when if most else None, None if most else UNUSED)


def _row(
    part: Part, needs: float | None, fails_at: float, peak: dt.datetime | None, note: str | None
) -> tuple:
    return part.kind, part.place, part.unit, part.has, needs, fails_at, peak and f"{peak:%H:%M}", note


def sizes_table(
    rows: list[tuple], *, growth: float, horizon: float, yearly_percent: float | None, assumed: bool
) -> pl.DataFrame:
    """Belts' speed is listed only where it must rise. An assumed building has nothing, and never fails.

    The growth at which a part fails comes from fewer runs than its needs, which so have the last word.
    """
    has, needs, fails_at = pl.col("has"), pl.col("needs"), pl.col("fails_at_growth")
    table = pl.DataFrame(rows, _SCHEMA, orient="row").with_columns(has.floor().alias("has_whole"))
    is_short = (needs > has).fill_null(True)
    too_slow = ((pl.col("unit") == SPEED) & is_short).shift(-1, fill_value=False)
    agreed = (
        pl.when(is_short | too_slow)
        .then(fails_at.clip(upper_bound=growth))
        .otherwise(fails_at.clip(growth + 0.01))
    )
    table = table.with_columns(pl.when(agreed <= horizon).then(agreed.round(2)).alias("fails_at_growth"))
    table = table.filter((pl.col("unit") != SPEED) | (needs > has)).with_columns(
        has=pl.when(pl.col("unit") == AREA).then("has_whole").otherwise(has)
    )
    if assumed:
        table = table.with_columns(
            pl.lit(None, pl.Float64).alias(name) for name in ("has", "fails_at_growth")
        )
    years = fails_at.log().clip(0) / log(1 + yearly_percent / 100) if yearly_percent else None
    table = table.with_columns(
        add=(needs - has).clip(0),
        fails_in_years=pl.lit(None, pl.Float64) if years is None else years.round(1),
    )
    counts = ("has", "needs", "add")
    if table.select(pl.all_horizontal((pl.col(counts) % 1 == 0).all())).item():
        table = table.with_columns(pl.col(counts).cast(pl.Int64))
    return table.select(
        "place", "kind", "unit", *counts, "fails_at_growth", "fails_in_years", "peak_time", "note"
    )


def days_table(design: DesignDay) -> pl.DataFrame:
    """The days that the design day was chosen from."""
    days = design.days
    return pl.DataFrame(
        {
            "date": days.dates,
            "passengers": days.totals.round().astype(int),
            "peak_hour": [f"{hour:02}:00" for hour in days.hourly.argmax(axis=1)],
            "peak_hour_passengers": days.peaks.round().astype(int),
            "is_design_day": days.dates == np.datetime64(design.study.dates[0]),
        }
    )
