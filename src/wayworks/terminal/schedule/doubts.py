"""Signs that a table is not what it would be read as. Each is a question for the user."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from wayworks.common.errors import Choice, InputError, quoted
from wayworks.common.tables import Reading, Table
from wayworks.common.tables.header_row import with_samples
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.kinds import are_times
from wayworks.terminal.schedule.airports import as_iata
from wayworks.terminal.schedule.columns import ARRIVAL_TIMES, NO_FLIGHT_TIME, TIMES, are_airport_codes

_NAMES_A_PLACE = re.compile("(?i)concourse|pier|hall|area|zone|desk|check")
_ENDS = ("origin", "destination", "other_airport", "airport", "route")
_OF_FLIGHTS = ("flight", "carrier", "aircraft", "seats", "cabin", "gate", *_ENDS)


def refuse_counts(table: Table, reading: Reading) -> None:
    """Counts name no flight, and have a checkpoint or come at even steps."""
    if any(name in table for name in _OF_FLIGHTS) or "departure" in reading.columns:
        return
    header = table.headers.get("departure", "")
    if re.search("(?i)dep|std|sched", header):
        return
    has_numbers = "passengers" in table or any(value.isdigit() for value in table.unused.values())
    screens = any(re.search("(?i)checkpoint|throughput|screened", each) for each in table.unused)
    if screens or (has_numbers and _comes_at_even_steps(table["departure"])):
        raise InputError(
            "this looks like counts of passengers, and not a schedule: it names no flights.",
            place=table.name,
            remedy="Give it as the counts. If each row is a flight, name its time.",
            choices=[Choice("column", (header,), "departure")],
        )


def _comes_at_even_steps(times: pl.Series) -> bool:
    """Whether a dozen rows or more mostly follow each other by one step, as no day's flights do."""
    hours, minutes = (times.str.extract(r"(\d\d?):(\d\d)", group).cast(pl.Int32) for group in (1, 2))
    steps = (hours * 60 + minutes).diff().drop_nulls()
    return len(steps) >= 11 and (usual := steps.mode()[0]) != 0 and (steps == usual).sum() >= 0.8 * len(steps)


def unread_columns(table: Table, reading: Reading) -> Iterator[InputError]:
    """Columns that are not known, but whose values suggest that the answer depends on them."""
    if "direction" not in table and "direction" not in reading.columns:
        for header, cells in table.samples.items():
            if {cell.upper() for cell in cells} == {"A", "D"} and not _NAMES_A_PLACE.search(header):
                yield InputError(
                    f"the column {quoted(header)} holds A and D, and may tell arrivals from departures.",
                    place=table.name,
                    remedy="Give its header if it does, and an empty one if not,",
                    choices=[Choice("column", (header, ""), "direction", (cells[0],))],
                )
    if not any(name in table or name in reading.columns for name in (*TIMES[:2], *ARRIVAL_TIMES[:2])):
        timed = {name: cells[0] for name, cells in table.samples.items() if _may_be_scheduled(name, cells)}
        if timed and any(name in table for name in TIMES):
            choice = Choice("column", tuple(timed), "departure", tuple(timed.values()))
            yield InputError(
                f"no column is known as the scheduled time, which may be in {with_samples(choice)}.",
                place=table.name,
                remedy="Give its header, or an empty one to use the estimated or actual time,",
                choices=[choice],
            )
    if not any(name in table or name in reading.columns for name in _ENDS):
        firsts = {header: cells[0] for header, cells in table.samples.items() if are_airport_codes(cells)}
        if as_iata(pl.Series(list(firsts.values()), dtype=pl.String)).n_unique() > 1:
            choice = Choice("column", tuple(firsts), "origin", tuple(firsts.values()))
            yield InputError(
                f"the columns {with_samples(choice)} hold airports, and one may be where flights leave from.",
                place=table.name,
                remedy="Give its header, or an empty one if none is,",
                choices=[choice],
            )


def _may_be_scheduled(header: str, cells: Sequence[str]) -> bool:
    return are_times(cells) and ":" in cells[0] and not re.search(NO_FLIGHT_TIME, squashed(header))
