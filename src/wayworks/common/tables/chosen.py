"""The user's `--column` choices. One that fits no table is refused, since its column would go unread."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from wayworks.common.errors import InputError, quoted, suggestion
from wayworks.common.tables.headers import Column, squashed
from wayworks.common.tables.table import Reading


def check_names(chosen: Iterable[str], columns: Iterable[Column]) -> None:
    names = list(dict.fromkeys(column.name for column in columns))
    for name in chosen:
        if name not in names:
            raise InputError(f"--column: no column is called {quoted(name)}. {suggestion(name, names)}")


@contextmanager
def shared_by_tables(reading: Reading) -> Iterator[Reading]:
    """For choices that serve several tables. Each table may lack some, but one must have each."""
    unmet = {name for name, header in reading.columns.items() if header}
    yield replace(reading, unmet=unmet)
    if unmet:
        raise InputError(
            f"--column {min(unmet)}: no table has a column {quoted(reading.columns[min(unmet)])}. "
            "Check its spelling."
        )


def narrowed(reading: Reading, cells: Iterable[str]) -> Reading:
    """Of choices that serve several tables, those that fit the one with these cells at its top."""
    if reading.unmet is None or not reading.columns:
        return reading
    found = {"", *(squashed(cell) for cell in cells if len(cell) < 200)}
    own = {name: header for name, header in reading.columns.items() if squashed(header) in found}
    reading.unmet.difference_update(own)
    return replace(reading, columns=own)
