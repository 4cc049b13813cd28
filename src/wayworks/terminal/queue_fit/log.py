"""Reading a queue log: for each place and period, its passengers, its open servers and the measured wait."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.tables import Reading, Source, Table, check_names, read_numbers, read_table
from wayworks.common.tables.table import ROW
from wayworks.terminal.layout.journeys import MAX_CLASSES
from wayworks.terminal.observations.places import first_spellings
from wayworks.terminal.observations.times import label_of, read_intervals, read_times, time_column
from wayworks.terminal.queue_fit.columns import (
    CITIZEN,
    GLOBAL_ENTRY,
    LOG_COLUMNS,
    SERVED,
    class_columns,
    class_name,
    read_waits_min,
)

CLASS = "class "  # starts the name of a column of one class's passengers
MOST_ROWS, MOST_PLACES, MOST_YEARS = 1_000_000, 50, 15

_KEYS = ("process", "place", "time")
_MOST_PASSENGERS, _MOST_SERVERS, _MOST_FLIGHTS = 100_000, 10_000, 200
_HOUR = dt.timedelta(hours=1)
_WHOLE_HOUR = "^(?:{})$".format(
    "|".join(f"{n:02}:?00 ?- ?(?:{n + 1:02}|{(n + 1) % 24:02}):?00" for n in range(24))
)


@dataclass(frozen=True)
class QueueLog:
    """`rows` has the `_KEYS`, `start`, `end`, `passengers`, `servers`, `flights`, `wait_min` and classes."""

    name: str
    rows: pl.DataFrame  # in the file's order. `time` is as it was written, and may repeat.
    classes: tuple[str, ...]
    server_noun: str  # as the header calls them
    airport: str | None
    note: str  # which columns were read
    cautions: tuple[str, ...]


def read_log(
    source: Source,
    *,
    reading: Reading,
    classes: Sequence[str] = (),
    labels: str | None = None,
    timezone: str | None = None,
) -> QueueLog:
    """`classes` are those of the terminal file, if it has any."""
    check_names(reading.columns, LOG_COLUMNS)
    table = read_table(
        source, LOG_COLUMNS, keys=["log_time", "log_hour", "log_end"], reading=reading, wide=True
    )
    if len(table) > MOST_ROWS:
        raise InputError(f"{table.name} has over {MOST_ROWS:,} rows. Export fewer months, or longer periods.")
    table, doubts = table.filled_down("log_date", "place"), list(table.cautions)
    passengers = _passengers(table, classes, doubts)
    if re.search(SERVED, table.headers.get("passengers", "").lower()):
        doubts.append(
            f"{quoted(table.headers['passengers'])} seems to count those served, and is read as those who "
            "joined. That hides the rushes, so the fixed delay may be too long. Give arrivals if you can."
        )
    table.require("servers")
    table.require("wait")
    table = table.with_texts("servers", table["servers"].str.replace("(?i)^closed$", "0"))
    rows = pl.DataFrame(
        {
            ROW: table.cells[ROW],
            **_places(table),
            "servers": read_numbers(table, "servers", most=_MOST_SERVERS),
            "flights": read_numbers(table, "flights", most=_MOST_FLIGHTS, whole=True),
            "wait_min": read_waits_min(table),
        }
    ).hstack(passengers)
    rows = rows.hstack(_times(table, rows, labels, timezone))
    table.refuse(
        "passengers" if "passengers" in table.headers else "wait",
        rows["passengers"].is_null() & (rows["wait_min"] > 0),
        "leaves a wait with no count of passengers. Fill it in, or remove the row.",
    )
    table.refuse(
        "servers",
        rows["servers"].is_null() & (rows["passengers"] > 0),
        "must say how many were open. Write a number, or remove the row.",
    )
    rows = rows.with_columns(pl.col("servers", "passengers", f"^{CLASS}.*$").fill_null(0))
    rows = _pooled(table, rows, classes) if "class" in table else rows
    _check_repeats(table, rows)
    names = tuple(sorted(name.removeprefix(CLASS) for name in rows.columns if name.startswith(CLASS)))
    if len(names) > MAX_CLASSES:
        raise InputError(
            f"{table.name} has {len(names)} classes, over the limit of {MAX_CLASSES}. Merge some."
        )
    noun = re.search("booth|lane|desk|counter|kiosk", table.headers["servers"].lower())
    airports = first_spellings(table, "airport").drop_nulls().unique()
    airport = airports[0].upper() if len(airports) == 1 and re.fullmatch("[A-Za-z]{3}", airports[0]) else None
    read = listed(
        (
            f"{name.removeprefix('log_')} from {quoted(header)}"
            for name, header in table.headers.items()
            if any(name == each.name for each in LOG_COLUMNS)
        ),
        20,
    )
    return QueueLog(
        table.name,
        rows,
        names,
        noun[0] if noun else "server",
        airport,
        f"Read {read}." + f" The classes are {listed(names, MAX_CLASSES)}." * bool(names),
        tuple(doubts),
    )


def _places(table: Table) -> dict[str, pl.Series]:
    places = first_spellings(table, "place")
    if "place" in table:
        table.refuse("place", places.is_null(), "names no place. Fill it in.")
    if (airports := first_spellings(table, "airport")).drop_nulls().n_unique() > 1:
        places = (airports.fill_null("") + " " + places.fill_null("")).str.strip_chars()
    columns = {"process": first_spellings(table, "process"), "place": places.str.slice(0, 100)}
    if (count := pl.DataFrame(columns).n_unique()) > MOST_PLACES:
        raise InputError(f"{table.name} has {count:,} places, over the limit of {MOST_PLACES}. Split it.")
    return columns


def _passengers(table: Table, known: Sequence[str], doubts: list[str]) -> pl.DataFrame:
    """The total, and each class's where the columns of classes add up to it."""

    def numbers(column: str) -> pl.Series:
        has_decimals = table[column].str.contains(r"[.,](?:\d\d?|\d{4,})$").any()  # as a mean of days has
        return read_numbers(table, column, most=_MOST_PASSENGERS, whole=not has_decimals)

    columns = {} if "class" in table else class_columns(table, known)
    if len(columns) < 2:
        table.require("passengers")
        return numbers("passengers").to_frame("passengers")
    counts = {name: numbers(column).fill_null(0) for name, column in columns.items()}
    total = numbers("passengers") if "passengers" in table else None

    def adds_up() -> bool:
        summed = pl.DataFrame(counts).sum_horizontal()
        return total is None or (summed - total).abs().sum() <= 0.01 * float(total.sum())

    members, citizens = (class_name(each, known) for each in (GLOBAL_ENTRY, CITIZEN))
    if not adds_up() and {members, citizens} <= counts.keys():  # CBP counts members in both its other classes
        counts[members] = counts[members].clip(upper_bound=counts[citizens])
        counts[citizens] -= counts[members]
        if known and members not in known:
            counts[citizens] += counts.pop(members)
    if not adds_up():
        headers = listed(quoted(table.headers[column]) for column in columns.values())
        doubts.append(f"{headers} do not add up to the passengers, so they are not read as classes.")
        return numbers("passengers").to_frame("passengers")
    classes = pl.DataFrame({CLASS + name: each for name, each in counts.items() if each.sum()})
    return classes.with_columns(passengers=pl.DataFrame(counts).sum_horizontal() if total is None else total)


def _times(table: Table, rows: pl.DataFrame, labels: str | None, timezone: str | None) -> pl.DataFrame:
    """Hours with no flight have no row, so such a log's commonest step may be long."""
    at_end = (labels or label_of(table, "log")) == "end"
    column = time_column(table, "log")
    if names_hours := table[column].str.contains(_WHOLE_HOUR).fill_null(False).all():
        table, at_end = table.with_texts(column, table[column].str.head(2) + ":00"), False
    times = read_times(table, "log", is_settled=at_end or labels is not None, timezone=timezone)
    years = times.dt.year()
    is_far = (years - years.median()).abs() > MOST_YEARS
    table.refuse(column, is_far, f"is over {MOST_YEARS} years from the others. Correct it.")
    is_hourly = (times.dt.minute() == 0).all() and (times.sort().diff() == _HOUR).any()
    if names_hours or (is_hourly and "flights" in table):
        starts = times - _HOUR * at_end
        return pl.DataFrame({"time": times, "start": starts, "end": starts + _HOUR})
    is_alone = rows.select(pl.len().over("process", "place") == 1).to_series()
    table.refuse(
        "place" if "place" in table else column, is_alone, "is its queue's only row. Add more, or correct it."
    )
    numbered = rows.with_row_index("number")
    parts = [
        read_intervals(
            table.where(numbered["number"].is_in(own["number"].implode())),
            "log",
            labels=labels,
            timezone=timezone,
        ).with_columns(own["number"])
        for own in numbered.partition_by("process", "place")
    ]
    return pl.concat(parts).sort("number").select(times, "start", "end")


def _pooled(table: Table, rows: pl.DataFrame, known: Sequence[str]) -> pl.DataFrame:
    """One row for each period, where the log has one for each class. They must share their servers."""
    table.refuse("class", table["class"].is_null(), "names no class. Fill it in.")
    names = table.convert("class", lambda text: class_name(text, known), pl.String)
    rows = rows.with_columns(names)
    _check_repeats(table, rows, "class")
    table.refuse(
        "servers",
        rows.select(pl.col("servers") != pl.first("servers").over(_KEYS)).to_series(),
        "differs from another class's at that time. If each has its own queue, add "
        "--column place=HEADER for the classes' column.",
    )
    people, wait = pl.col("passengers"), pl.col("wait_min")
    is_known = (wait.is_not_null() | (people == 0)).all() & (people.sum() > 0)
    return (
        rows.unique([*_KEYS, "class"], keep="first", maintain_order=True)
        .group_by(_KEYS, maintain_order=True)
        .agg(
            pl.first(ROW, "start", "end", "servers", "flights"),
            people.sum(),
            *(
                people.filter(pl.col("class") == name).sum().alias(CLASS + name)
                for name in names.unique(maintain_order=True)[: MAX_CLASSES + 1]
            ),
            wait_min=pl.when(is_known).then((wait * people).sum() / people.sum()),
        )
    )


def _check_repeats(table: Table, rows: pl.DataFrame, *others: str) -> None:
    """Exports overlap, and the clocks repeat an hour on a Sunday night. Any other repeat is a question."""
    time = pl.col("time")
    clocks_go_back = (time.dt.weekday() == 7) & (time.dt.hour() < 4) & time.dt.month().is_in([4, 10, 11])
    differing = rows.filter(pl.struct(pl.exclude(ROW)).is_first_distinct(), ~clocks_go_back)
    if (again := differing.filter(~pl.struct(*_KEYS, *others).is_first_distinct())).height:
        table.fail(
            time_column(table, "log"),
            table.cells[ROW] == again[ROW][0],
            "is there twice, with other figures. Keep one row or, "
            "if they are two queues, add a place column.",
        )
