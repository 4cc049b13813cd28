"""The user's list of days that are out of the ordinary."""

import datetime as dt

from wayworks.common.tables import Column, Reading, Source, read_dates, read_table
from wayworks.common.tables.headers import squashed

SPECIAL_DAY_COLUMNS = (
    Column("special_date", ("date|day|datum|(?:first|start|from)(?:day|date)?",)),
    Column("special_last_date", ("(?:last|end|to|until)(?:day|date)?",)),
    Column("special_name", ("(?:event|holiday)?name|event|holiday|label|description|reason",)),
)
_LONGEST_DAYS = 366


def read_special_days(source: Source, *, reading: Reading) -> dict[dt.date, str]:
    """Each day with its name. Days of one name share an effect, and a day with none stands alone."""
    table = read_table(source, SPECIAL_DAY_COLUMNS, keys=["special_date"], reading=reading)
    first, last = read_dates(table, "special_date", "special_last_date")
    table.refuse("special_date", first.is_null(), "has no date. Give every row its date.")
    lengths = (last - first).dt.total_days().fill_null(0)
    table.refuse(
        "special_last_date",
        ~lengths.is_between(0, _LONGEST_DAYS),
        "is not within a year after the first date. Correct one.",
    )
    return {
        start + dt.timedelta(days=day): squashed(name or str(start))
        for start, length, name in zip(first, lengths, table["special_name"], strict=True)
        for day in range(length + 1)
    }
