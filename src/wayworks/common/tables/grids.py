"""The ways to see a file as rows of text: one for each separator, or for each worksheet."""

import csv
import datetime as dt
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from wayworks.common.errors import InputError, quoted, suggestion
from wayworks.common.tables.archives import ZIP_SIGNATURE, check_unpacked_size

HEADER_WITHIN_ROWS = 100
MAX_ROWS = 2_000_000
_TOP_LINES = 10 * HEADER_WITHIN_ROWS  # a quoted cell may hold several
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")  # zip (xlsx, xlsb, ods) and xls

Rows = Iterator[tuple[int, list[str]]]  # each with its number, as an editor or a spreadsheet shows it


@dataclass(frozen=True)
class Grid:
    """One view of a file."""

    sheet: str | None
    top: list[tuple[int, list[str]]]  # the rows among which the header must be
    below: Callable[[int], Rows]  # the rows after a given one


def text_grids(text: str, name: str, *, of_numbers: bool = False) -> list[Grid]:
    """A text file under each usual separator. Rows of numbers may be very long, or set apart by spaces."""
    plain = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    if plain.count("\n") > MAX_ROWS:
        raise InputError(
            f"{name}: the table is over the limit of {MAX_ROWS:,} rows. Export only what you need."
        )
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
            f"{name}, row {row}: a quote mark here is not closed properly ({error}). Close or remove it."
        ) from error


def workbook_grids(data: bytes, name: str, sheet: str | None) -> list[Grid]:
    """The chosen worksheet, or every visible one."""
    try:
        check_unpacked_size(data, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            titles = [title for title in workbook.sheet_names if title.lower() == sheet.lower()]
            if not titles:
                raise InputError(
                    f"{name} has no sheet {quoted(sheet)}. {suggestion(sheet, workbook.sheet_names)}"
                )
        sheets = [workbook.get_sheet_by_name(title, load_merged_cells=False) for title in titles]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{name}: the workbook cannot be opened ({error}). Save it as xlsx or CSV, with no password."
        ) from error
    return [
        Grid(each.name, list(islice(_sheet_rows(each, 0), HEADER_WITHIN_ROWS)), partial(_sheet_rows, each))
        for each in sheets
        if each.height
    ]


def _sheet_rows(sheet: CalamineSheet, after: int) -> Rows:
    for row, values in islice(enumerate(sheet.iter_rows(preserve_errors=True), 1), after, None):
        yield row, [value if isinstance(value, str) else _as_text(value) for value in values]


def _as_text(value: object) -> str:
    """A typed cell, spelled so that it can be read in only one way."""
    match value:
        case CellError():
            return value.value
        case float() if value.is_integer():
            return str(int(value))
        case dt.timedelta():
            return "{:02}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
        case dt.date() if value.year <= 1900:  # a time of 24:00 or later, which a sheet keeps as day one
            return f"{value:%H:%M}+1"
        case _:
            return str(value)
