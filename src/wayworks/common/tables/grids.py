"""A view of a source as rows of text. A text file has one for each separator."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.tables.archives import ZIP_SIGNATURE

HEADER_WITHIN_ROWS = 100
MAX_ROWS, MAX_TEXT_CELLS = 2_000_000, 200_000_000
_TOP_LINES = 10 * HEADER_WITHIN_ROWS  # a quoted cell may hold several
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")  # zip (xlsx, xlsb, ods) and xls

Rows = Iterator[tuple[int, list[str]]]  # each with its number, as an editor or a spreadsheet shows it


@dataclass(frozen=True)
class Grid:
    """One view of a file."""

    sheet: str | None
    top: list[tuple[int, list[str]]]  # the rows among which the header must be
    below: Callable[[int], Rows]  # the rows after a given one
    frame: pl.DataFrame | None = None  # the rows from the second on, where they came as columns
    merged: Sequence[tuple[int, range]] = ()  # a position, and the rows that a merged cell above them fills
    hidden: Callable[[], Sequence[int]] = tuple  # the rows that a spreadsheet does not show


def check_size(name: str, *, rows: int = 0, cells: int = 0) -> None:
    """Refuse a table that would fill the memory."""
    if rows > MAX_ROWS:
        problem = f"the table is over the limit of {MAX_ROWS:,} rows."
        raise InputError(problem, place=name, remedy="Export only what you need.")
    if cells > MAX_TEXT_CELLS:
        problem = f"the table is over the limit of {MAX_TEXT_CELLS:,} cells."
        raise InputError(problem, place=name, remedy="Export fewer columns.")


def text_grids(text: str, name: str, *, of_numbers: bool = False) -> list[Grid]:
    """A text file under each usual separator. Rows of numbers may be very long, or set apart by spaces."""
    plain = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    check_size(name, rows=plain.count("\n"))
    lines = [line.rstrip(" ") + "\n" for line in plain.split("\n")]
    top = lines if of_numbers else [line[:20_000] for line in lines[:_TOP_LINES]]
    return [
        Grid(None, _top_rows(top, separator), partial(_text_rows, lines, separator, name))
        for separator in ",;\t|" + " " * of_numbers
    ]


def _top_rows(lines: list[str], separator: str) -> list[tuple[int, list[str]]]:
    """Read leniently, since a title may use quotes as it likes."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for cells in islice(reader, HEADER_WITHIN_ROWS):
            rows.append((reader.line_num, cells))
    except csv.Error:
        pass  # below the header, the strict reading reports it with its row
    return rows


def _text_rows(lines: list[str], separator: str, name: str, after: int) -> Rows:
    """Read strictly, since a stray quote would swallow the rows below it."""
    reader = csv.reader(lines[after:], delimiter=separator, skipinitialspace=True, strict=True)
    row = after + 1
    try:
        for cells in reader:
            yield row, cells
            row = after + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"a quote mark here is not closed properly ({error}).",
            place=f"{name}, row {row}",
            remedy="Close or remove it.",
        ) from error
