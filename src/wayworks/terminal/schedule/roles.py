"""Columns whose header leaves their meaning open, such as `Type` or `Day`. All of their values settle it."""

from dataclasses import replace

import polars as pl

from wayworks.common.tables import Table, holds_date
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.ties import with_rival
from wayworks.common.tables.weekdays import DAY_NAMES
from wayworks.terminal.schedule.aircraft import typical_seats
from wayworks.terminal.schedule.columns import DATES, EACH_WAY
from wayworks.terminal.schedule.traffic import ARRIVES, DEPARTS


def with_roles(table: Table) -> Table:
    """Each such column under the name of what it holds."""
    for step in (
        _with_direction,
        _with_type,
        _with_operator,
        _with_day,
        _with_weekdays,
        _with_period,
        _with_airport,
    ):
        table = step(table)
    return table.filled_down(*DATES)


def with_halves(table: Table) -> Table:
    """In `Flight, From, STA, Flight, To, STD`, a header that is there twice goes with each time in turn."""
    times = [column for column in table.headers if column in ("arrival", "departure")]
    for name, rivals in table.ties.items():
        if len(times) == len(rivals) == 2 and len(set(rivals.values())) == 1 and name in EACH_WAY:
            rival_of = dict(zip(times, rivals, strict=True))
            table = with_rival(table, name, rival_of["departure"])
            table = replace(
                table.with_texts(f"arriving_{name}", table.cells[rival_of["arrival"]]),
                headers={**table.headers, f"arriving_{name}": table.headers[name]},
                ties={other: tie for other, tie in table.ties.items() if other != name},
            )
    return table


def _words(table: Table, column: str) -> set[str]:
    return {squashed(text) for text in table[column].drop_nulls().unique()}


def _with_direction(table: Table) -> Table:
    """`D` beside `I` is domestic beside international, and so is a rotation's `A D/I`."""
    words = _words(table, "direction")
    if (
        words
        and words <= {"d", "i"}
        and "international" in table
        and squashed(table.headers["direction"]) == "adi"
    ):
        return table.renamed("direction", "arriving_international")
    return table.renamed("direction", "international") if words == {"d", "i"} else table


def _with_type(table: Table) -> Table:
    """`Type` may hold directions, aircraft or services, or say domestic or international."""
    words = _words(table, "type")
    if not words:
        return table
    if words <= {"d", "i", "s", "n", "e", "t", "dom", "int", "intl", "domestic", "international"}:
        is_plain = words != {"d"} and all(word[0] in "di" for word in words)  # and not Schengen or the like
        return table.renamed("type", "international") if is_plain else table
    if words <= {"p", "c", "f"} and "p" in words:  # passenger, cargo and freight, and not IATA's letters
        return table.renamed("type", "cargo", table["type"].str.contains("(?i)[cf]").cast(pl.String))
    if all(ARRIVES.fullmatch(word) or DEPARTS.fullmatch(word) for word in words):
        return table.renamed("type", "direction")
    return table.renamed("type", "aircraft" if any(map(typical_seats, words)) else "service")


def _with_operator(table: Table) -> Table:
    """`Operating` may name an airline, or say whether the row's own flies it."""
    words = _words(table, "operator")
    if not words or not words <= {"o", "n", "y", "yes", "no", "true", "false"}:
        return table
    is_marketed = table["operator"].str.contains("(?i)^[nf]").cast(pl.String)
    return table.renamed("operator", "codeshare", is_marketed).without("operator")


def _with_day(table: Table) -> Table:
    """`Day` may hold dates, days of the month or weekdays."""
    if "day" not in table or any(column in table for column in DATES):
        return table
    if "year" in table and "month" in table:
        return table.renamed("day", "date", table["year"] + "-" + table["month"] + "-" + table["day"])
    return table.renamed("day", "date" if holds_date(table["day"].drop_nulls()[0]) else "weekdays")


def _with_weekdays(table: Table) -> Table:
    """The days of operation may have a column each, with any mark for a day that is flown."""
    if not all(day in table.headers for day in DAY_NAMES):
        return table
    is_off = r"(?i)^(?:[-._0]+|n|no|false)$"
    marks = (
        pl.when(~table[day].str.contains(is_off)).then(pl.lit("Y")).otherwise(pl.lit("N"))
        for day in DAY_NAMES
    )
    return table.renamed(DAY_NAMES[0], "weekdays", pl.select(pl.concat_str(marks)).to_series())


def _with_period(table: Table) -> Table:
    """`From` and `To` may hold dates."""
    for column, role in (("origin", "first_day"), ("destination", "last_day")):
        if column in table and holds_date(table[column].drop_nulls()[0]):
            table = table.renamed(column, role)
    return table


def _with_airport(table: Table) -> Table:
    """`Airport` is the far end of each flight, unless another column is and this one varies far less."""
    if "airport" not in table:
        return table
    far = [
        table[each].n_unique()
        for each in ("other_airport", "origin", "destination", "route")
        if each in table
    ]
    found = table["airport"].n_unique()
    is_code = table["airport"].str.contains(r"(?i)^[a-z]{3,4}$|\([a-z]{3}\b").all()
    if (found == 1 and is_code) or (found > 1 and far and 2 * found <= max(far)):
        return table
    return table.without("airport") if far or found == 1 else table.renamed("airport", "other_airport")
