"""Which columns and rows of a table of measurements are places, and which are totals or something else."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import polars as pl

from wayworks.common.errors import Choice, InputError, listed, quoted
from wayworks.common.tables import Column, Table, read_numbers
from wayworks.common.tables.header_row import with_samples
from wayworks.common.tables.headers import folded, squashed
from wayworks.common.tables.reader import OTHER
from wayworks.common.tables.values import NOTHING
from wayworks.terminal.observations.times import time_columns

_CLOSED = r"(?i)^(?:closed|shut|off)$"
_TOTAL_WORDS = {
    "total",
    "totals",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "totaal",
    "totale",
    "combined",
    "合计",
}
_CALENDAR_WORDS = {
    "iso",
    "week",
    "weekday",
    "day",
    "dow",
    "month",
    "year",
    "quarter",
    "of",
    "id",
    "index",
    "row",
    "no",
    "unnamed",
}


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of measurement, beside those for its time."""

    prefix: str
    value: Column
    place: Column
    units: str
    other_measures: frozenset[str]  # words in the headers of numbers that are no place's value
    is_measure: Callable[[str, list[str]], bool] | None = None  # the same, of a name among all the names
    may_be_log: bool = False  # whether a table may instead have a row for each passenger

    @property
    def columns(self) -> tuple[Column, ...]:
        return (
            *time_columns(self.prefix),
            self.place,
            self.value,
            Column(f"{self.prefix}_airport", ("(?:airport)?(?:iata)?code|iata", "airport|station")),
            Column(
                f"{self.prefix}_sensor",
                ("(?:lane|sensor|device)name", "(?:lane|sensor|device)(?:no|number|id|type)?"),
            ),
        )


def _number_columns(table: Table, layout: Layout) -> list[str]:
    """The other columns of numbers, but for those that are named as something else."""
    others = {column: _words(header) for column, header in table.headers.items() if column.startswith(OTHER)}
    measures = measures_among([table.headers[column] for column in others], layout)
    return [
        column
        for column, words in others.items()
        if holds_numbers(table[column], layout)
        and not _is_another_measure(words, list(others.values()), layout)
        and table.headers[column] not in measures
    ]


def place_columns(table: Table, layout: Layout) -> list[str]:
    """The columns of a wide table. Beside a value column, they count only if that is their total."""
    places = _number_columns(table, layout)
    if layout.value.name in table:
        has_parts = len(places) > 1 and layout.place.name not in table
        return places if has_parts and is_total(table.headers[layout.value.name]) else []
    if not places or layout.place.name in table:
        seen = listed(map(quoted, table.headers.values()), 12)
        samples = tuple(str(table[column].drop_nulls().first() or "") for column in places)
        choice = Choice("column", tuple(table.headers[each] for each in places), layout.value.name, samples)
        likely = f" Going by the values, look at {with_samples(choice)}." if places else ""
        problem = f"no {layout.value.name} column was found among {seen}.{likely}"
        raise InputError(problem, place=table.name, remedy="Name it.", choices=[choice])
    return places


def with_value_column(table: Table, layout: Layout) -> Table:
    """Beside a column of places, the one column of numbers that could be their values is that."""
    if layout.value.name in table.headers or layout.place.name not in table:
        return table
    found = [column for column in _number_columns(table, layout) if not _names_an_id(table.headers[column])]
    return table.renamed(found[0], layout.value.name) if len(found) == 1 else table


def _names_an_id(header: str) -> bool:
    return bool(_words(header) & {"id", "code", "no"})


def measures_among(names: list[str], layout: Layout) -> list[str]:
    """The names that say that their numbers are something else, such as a forecast."""
    return [name for name in names if layout.is_measure and layout.is_measure(name, names)]


def could_be_place(table: Table, column: str, layout: Layout) -> bool:
    """Whether a user might expect it to be read: it holds numbers, and is no date or total."""
    header, texts = table.headers[column], table[column].str.strip_suffix("%")
    is_plain = _words(header) <= _CALENDAR_WORDS or "unnamed" in _words(header) or is_total(header)
    return not is_plain and holds_numbers(texts, layout)


def first_spellings(table: Table, column: str) -> pl.Series:
    """Each place under its first spelling, whatever the case and spacing of the others."""
    first: dict[str, str] = {}
    return table.convert(column, lambda text: first.setdefault(squashed(text) or text, text), pl.String)


def says_closed(texts: pl.Series) -> pl.Series:
    return texts.str.contains(_CLOSED).fill_null(False)


def read_values(table: Table, column: str, layout: Layout, *, most: int, whole: bool) -> pl.Series:
    """A place's numbers, where `closed` is 0."""
    table = replace(table, cells=table.cells.with_columns(table[column].str.replace(_CLOSED, "0")))
    return read_numbers(table, column, most=most, whole=whole, units=layout.units)


def is_total(name: str) -> bool:
    words = _words(name)
    return bool(words & _TOTAL_WORDS) or (
        "all" in words and words <= {"all", "checkpoints", "zones", "lanes"}
    )


def without_totals(rows: pl.DataFrame, label: str, *within: str) -> pl.DataFrame:
    """A total beside its parts would count everyone twice. It is known by its name, or by being their sum."""
    name, value = pl.col(label), pl.col("value")
    named = name.is_in([each for each in rows[label].drop_nulls().unique() if is_total(each)]).fill_null(
        False
    )
    rows = rows.filter(~named | named.all().over(within))
    among_parts = (value > 0).sum().over(within) > 2
    sums = rows.select(
        label, is_sum=pl.when(among_parts).then((2 * value - value.sum().over(within)).abs() <= 0.005 * value)
    ).drop_nulls()
    found = sums.group_by(label).agg(always=(pl.mean("is_sum") > 0.95) & (pl.len() > 2)).filter("always")
    return rows.filter(~name.is_in(found[label].implode()).fill_null(False))


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(name))


def _words(header: str) -> set[str]:
    return set(words_of(header))


def holds_numbers(texts: pl.Series, layout: Layout) -> bool:
    """Mostly, so that a slip in one cell is reported and does not hide the column."""
    telling = texts.filter(~texts.str.contains(f"{_CLOSED}|^(?:{NOTHING.pattern})$"))
    numbers = telling.str.contains(rf"(?i)^[\d.,' e+-]+(?:{layout.units})?$").sum()
    return 2 * numbers > len(telling) or texts.str.contains(_CLOSED).any()


def _is_another_measure(words: set[str], headers: list[set[str]], layout: Layout) -> bool:
    """Such as `Week` or `Lanes open`, or `North lanes` beside `North`. `Fast lanes` alone is a place."""
    if words <= _CALENDAR_WORDS or ("unnamed" in words) or "wait" in words & layout.other_measures:
        return True
    rest = words - layout.other_measures - {"open", "min", "minutes"}
    return rest != words and (
        not rest or any(rest <= each and not each & layout.other_measures for each in headers)
    )
