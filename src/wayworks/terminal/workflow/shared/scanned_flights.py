"""Finding, for each scan that names a flight, when that flight leaves."""

from dataclasses import replace

import polars as pl

from wayworks.common.days import DAY
from wayworks.terminal.observations import Counts
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.schedule.airlines import known_airline
from wayworks.terminal.schedule.identity import designator
from wayworks.terminal.workflow.shared.process_flights import Passage

_LATEST, _WITHIN = (
    "-1h",
    "11h",
)  # a scan is for a flight from an hour before it, if delayed, to ten hours after


def with_departures(counts: Counts, schedule: Schedule, passage: Passage | None) -> Counts:
    """Only scans of the schedule's departures are kept. A codeshare's number finds its aircraft."""
    if counts.scans.is_empty() or (passage and passage.direction == "arrival"):
        return replace(counts, scans=counts.scans.clear())
    written = counts.scans["flight"].unique()
    scans = counts.scans.drop("departure").with_columns(
        name=pl.col("flight").replace_strict(written, [_name(text) for text in written]),
        since=pl.col("time").dt.offset_by(_LATEST),
    )
    matched = scans.sort("since").join_asof(
        _named(schedule.departures(counts.first_day, counts.last_day + DAY)),
        left_on="since",
        right_on="departure",
        by="name",
        strategy="forward",
        tolerance=_WITHIN,
        check_sortedness=False,
    )
    matched = matched.select(counts.scans.columns).drop_nulls("departure")
    share = f"{matched.height / scans.height:.0%} of the scans that name a flight fit one in the schedule"
    use = ", and teach the show-up curves." if matched.height else ", so only their times are used."
    return replace(counts, scans=matched, note=f"{counts.note} {share}{use}")


def _name(text: str) -> str:
    """`XA 451`, or `451` if it has no airline. A column of airlines comes before the flight, with a tab."""
    airline, _, flight = text.rpartition("\t")
    carrier, number = designator(flight)
    carrier = carrier or airline.upper()
    return f"{known_airline(carrier) or carrier} {number or '?'}".lstrip()


def _named(flights: pl.DataFrame) -> pl.DataFrame:
    """Each flight under its full name, and under its number if no other airline has that."""
    full = flights.select("departure", name=pl.concat_str("carrier", "flight", separator=" "))
    bare = flights.filter(pl.col("carrier").n_unique().over("flight") == 1).select("departure", name="flight")
    return pl.concat([full, bare]).drop_nulls().sort("departure")
