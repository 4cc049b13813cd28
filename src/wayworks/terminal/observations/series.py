"""Measurements by time and place, whether long (a row for each) or wide (a column for each place)."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from wayworks.common.errors import Choice, InputError, counted, listed, quoted
from wayworks.common.tables import Reading, Source, Table, read_table
from wayworks.common.tables.header_row import with_samples
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.reader import OTHER
from wayworks.common.tables.table import ROW
from wayworks.terminal.observations.places import (
    Layout,
    could_be_place,
    first_spellings,
    holds_numbers,
    measures_among,
    place_columns,
    read_values,
    says_closed,
    with_value_column,
    without_totals,
)
from wayworks.terminal.observations.scans import (
    INTERVAL_MIN,
    SCANS,
    counted_by_interval,
    is_log,
    named_flights,
    without_seconds,
)
from wayworks.terminal.observations.times import (
    label_of,
    read_intervals,
    read_times,
    time_column,
    time_columns,
)

MAX_PLACES = 200

_MOST = 1_000_000


@dataclass(frozen=True)
class Measurements:
    """`rows` has `start`, `end`, `place`, `value` and `closed`. The place is null if the file has none."""

    name: str
    rows: pl.DataFrame
    value_header: str  # empty for a wide table
    note: str  # how the file was read
    left_out: list[str]  # the columns of numbers, or the names among the places, that are something else
    blank: list[str]  # the places, or columns, without a single value
    cautions: tuple[str, ...]  # on rows that were left out or hidden
    scans: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=SCANS))
    processes: dict[str | None, str] = field(default_factory=dict)  # by place, if a column names them


def read_series(
    source: Source,
    layout: Layout,
    *,
    reading: Reading,
    labels: str | None,
    timezone: str | None,
    airport: str | None,
) -> Measurements:
    """Read a table of measurements. An empty cell is no measurement, and a repeated row counts once."""
    keys = [column.name for column in time_columns(layout.prefix)[:-1]]
    table = read_table(source, layout.columns, keys=keys, reading=reading, wide=True)
    table = _of_airport(table.filled_down(*keys), f"{layout.prefix}_airport", airport)
    table, left_out = _without_measures(table, layout)
    if layout.may_be_log and is_log(table, layout, time_column(table, layout.prefix)):
        return _read_log(table, layout, timezone)
    table = with_value_column(table, layout)
    labelled = labels or label_of(table, layout.prefix)
    common = read_intervals(table, layout.prefix, labels=labels, timezone=timezone).with_columns(
        table.cells[ROW], sensor=table[f"{layout.prefix}_sensor"]
    )
    if wide := place_columns(table, layout):
        places = [(pl.lit(table.headers[column]), column) for column in wide]
    else:
        places = [(pl.lit(_place_names(table, layout.place.name)), layout.value.name)]
    rows_given = pl.concat(
        common.with_columns(
            place=place, value=_values(table, column, layout), closed=says_closed(table[column])
        )
        for place, column in places
    )
    rows = rows_given.drop_nulls("value").unique(
        ["start", "place", "sensor", "value"], keep="first", maintain_order=True
    )
    rows = without_totals(without_totals(rows, "sensor", "start", "place"), "place", "start")
    if rows.is_empty():
        raise InputError(f"{table.name}: every row is empty. Export it again.")
    _check_places(table, layout, rows["place"])
    read = [column for _, column in places]
    columns = listed((quoted(table.headers[column]) for column in read), 12)
    note = f"{Path(table.name).name}: read from {columns}. Times label the {labelled} of each interval."
    if unused := [column for column in table.headers if column.startswith(OTHER) and column not in read]:
        note += f" Columns not used: {listed((quoted(table.headers[column]) for column in unused), 12)}."
    if wide:
        left_out += [table.headers[column] for column in unused if could_be_place(table, column, layout)]
    names = rows_given["place"].drop_nulls().unique(maintain_order=True)
    blank = names.filter(~names.is_in(rows_given.drop_nulls("value")["place"].unique().implode())).to_list()
    blank += [table.headers[column] for column in unused if wide and table[column].is_null().all()]
    value_header = "" if wide else table.headers[layout.value.name]
    rows = _without_repeats(table, layout, rows)
    return Measurements(
        table.name,
        rows,
        value_header,
        note,
        left_out,
        blank,
        table.cautions,
        processes=_processes(table, layout),
    )


def _read_log(table: Table, layout: Layout, timezone: str | None) -> Measurements:
    table = without_seconds(table, time_column(table, layout.prefix))
    times = read_times(table, layout.prefix, is_settled=True, timezone=timezone)
    places = _place_names(table, layout.place.name)
    _check_places(table, layout, places)
    rows = counted_by_interval(table, layout, times, places)
    note = f"{Path(table.name).name}: {counted(len(table), 'row')}, counted every {INTERVAL_MIN} minutes."
    return Measurements(
        table.name,
        rows,
        "",
        note,
        [],
        [],
        table.cautions,
        named_flights(table, times, places),
        _processes(table, layout),
    )


def _processes(table: Table, layout: Layout) -> dict[str | None, str]:
    columns = [name for name, header in table.headers.items() if squashed(header) == "process"]
    if not (layout.may_be_log and columns):
        return {}
    pairs = pl.DataFrame({"place": _place_names(table, layout.place.name), "process": table[columns[0]]})
    pairs = (
        pairs.drop_nulls("process")
        .unique(maintain_order=True)
        .unique(["place", pl.col("process").str.to_lowercase()], keep="first", maintain_order=True)
    )
    for place in pairs.filter(pl.col("place").is_duplicated())["place"][:1]:
        problem = f"{quoted(str(place))} is a place of several processes."
        raise InputError(problem, place=table.name, remedy="Give each its own name.")
    return dict(pairs.rows())


def _check_places(table: Table, layout: Layout, places: pl.Series) -> None:
    if (found := places.n_unique()) > MAX_PLACES:
        problem = f"{counted(found, layout.place.name)} are over the limit of {MAX_PLACES}."
        raise InputError(problem, place=table.name, remedy="Merge some.")


def _of_airport(table: Table, column: str, airport: str | None) -> Table:
    airports = table[column].str.to_uppercase().forward_fill()
    found = airports.drop_nulls().unique(maintain_order=True).to_list()
    if len(found) > 1 and airport not in found:
        choice = Choice("airport", tuple(found), example=found[0])
        raise InputError(
            f"it covers {listed(found)}.", place=table.name, remedy="Choose yours.", choices=[choice]
        )
    if len(found) == 1 and airport and len(found[0]) == len(airport) and found[0] != airport:
        raise InputError(
            f"{table.name} is for {found[0]}, but the flights leave from {airport}. Check the files."
        )
    return replace(table, cells=table.cells.filter(airports == airport)) if len(found) > 1 else table


def _without_measures(table: Table, layout: Layout) -> tuple[Table, list[str]]:
    """A long table may list a forecast, or the length of the queue, among its places."""
    places = table[layout.place.name]
    names = places.drop_nulls().unique(maintain_order=True).to_list()
    measures = measures_among(names, layout) if len(names) <= MAX_PLACES else []
    if not 0 < len(measures) < len(names):
        return table, []
    return replace(table, cells=table.cells.filter(~places.is_in(measures).fill_null(False))), measures


def _place_names(table: Table, column: str) -> pl.Series:
    if column in table:
        table.refuse(column, table[column].is_null(), f"names no {column}. Give every row its {column}.")
    return first_spellings(table, column)


def _values(table: Table, column: str, layout: Layout) -> pl.Series:
    """Whole numbers if all can be, so that `1,250` is no question."""
    if layout.may_be_log:  # people who pass, unlike people who stay, would count again in each row
        is_merged = table.cells[ROW].is_in(list(table.merged.get(column, ()))) & table[column].str.contains(
            "[1-9]"
        )
        table.refuse(column, is_merged, "is merged with the cell above. Give each row its own count.")
    try:
        return read_values(table, column, layout, most=_MOST, whole=True)
    except InputError:
        return read_values(table, column, layout, most=_MOST, whole=False)


def _without_repeats(table: Table, layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """Add up a place's sensors. Two values for one time are a question, unless clocks went back."""
    key = ("start", "place", "sensor")
    start = pl.col("start").dt
    autumn = ((start.month() == 10) & (start.day() > 24)) | (start.month().is_in([4, 11]) & (start.day() < 8))
    clocks_go_back = autumn & (start.weekday() == 7) & start.hour().is_between(1, 3)  # in either hemisphere
    clashes = rows.filter(pl.struct(key).is_duplicated() & ~clocks_go_back).sort(*key, ROW)
    if clashes.height:
        (row, other), (value, rival) = clashes[ROW][:2], clashes["value"][:2]
        pair = table.where(table.cells[ROW].is_in([row, other]))
        apart = {
            header: pair[name][0] or ""
            for name, header in table.headers.items()
            if name.startswith(OTHER) and pair[name].n_unique() > 1 and not holds_numbers(pair[name], layout)
        }
        column = f"{layout.prefix}_sensor" if layout.place.name in table else layout.place.name
        choice = Choice("column", tuple(apart), column, tuple(apart.values()))
        raise InputError(
            f"both are for {clashes['start'][0]:%Y-%m-%d %H:%M} at the same place, "
            f"with {value:g} and {rival:g}." + (f" They differ in {with_samples(choice)}." if apart else ""),
            place=f"{table.name}, rows {row} and {other}",
            remedy="Remove one, or name the column that tells them apart.",
            choices=[choice],
        )
    return (
        rows.group_by("start", "end", "place")
        .agg(pl.sum("value"), pl.col("closed").all())
        .sort("start", "place")
    )
