"""Schedules as tables: one row per flight, or per weekly pattern."""

import datetime as dt

from wayworks.common.errors import counted, listed, quoted
from wayworks.common.tables import Reading, Source, Table, read_numbers, read_table
from wayworks.terminal.schedule.columns import COLUMNS, DATES, TIMES
from wayworks.terminal.schedule.identity import read_identity
from wayworks.terminal.schedule.legs import LegFile, make_legs
from wayworks.terminal.schedule.seats import MAX_PER_FLIGHT, stated_seats
from wayworks.terminal.schedule.timing import read_timing, time_column
from wayworks.terminal.schedule.traffic import read_traffic, with_type_column


def read_tabular(source: Source, *, date: dt.date | None, reading: Reading) -> LegFile:
    """The legs in a CSV file, a workbook or a data frame."""
    table = with_type_column(read_table(source, COLUMNS, keys=(*TIMES, *DATES), reading=reading))
    traffic, identity = read_traffic(table), read_identity(table)
    traffic["marketed"] |= (identity["operator"] != identity["carrier"]).fill_null(False)
    flown = traffic["left_out"].is_null() & ~traffic["cancelled"]
    timing = read_timing(table, needed=flown, date=date, reading=reading)
    loads = {
        column: read_numbers(table, column, most=MAX_PER_FLIGHT, units="pax|passengers?")
        for column in ("passengers", "connecting")
    }
    table.refuse(
        "connecting",
        loads["connecting"] > loads["passengers"],
        "is more than the flight's passengers, which include them. Correct one.",
    )
    legs = make_legs(**traffic, **identity, **timing, **loads, **stated_seats(table))
    return LegFile(table.name, legs, _notes(table))


def _notes(table: Table) -> tuple[str, ...]:
    times = quoted(table.headers[time_column(table)])
    notes = [f"{counted(len(table), 'row')} read, with departure times from {times}."]
    skipped = {"title or note row": len(table.notes), "empty row": table.empty_rows}
    if kinds := [counted(count, kind) for kind, count in skipped.items() if count]:
        notes.append(f"Skipped: {listed(kinds)}.")
    if table.unused:
        notes.append(f"Columns not used: {listed(map(quoted, table.unused), 12)}.")
    return tuple(notes)
