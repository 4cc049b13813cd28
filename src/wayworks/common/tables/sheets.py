"""Worksheets as rows of text, as a spreadsheet shows them."""

import datetime as dt
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from functools import partial
from itertools import islice
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from wayworks.common.errors import InputError, quoted, suggestion
from wayworks.common.tables.archives import ZIP_SIGNATURE, check_unpacked_size
from wayworks.common.tables.grids import HEADER_WITHIN_ROWS, Grid, Rows

_DAY_ZERO = {1900: dt.date(1899, 12, 31), 1904: dt.date(1904, 1, 1)}  # of a sheet's two calendars
_HIDDEN_ROW = re.compile(rb'row r="(\d{1,9})"[^<>]*? hidden="(?:1|true)"')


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
                    f"{name} has no sheet {quoted(sheet)}.", remedy=suggestion(sheet, workbook.sheet_names)
                )
        can_merge = b"opendocument.spreadsheet" not in data[:200]  # calamine reads no merged cells from ods
        sheets = [workbook.get_sheet_by_name(title, load_merged_cells=can_merge) for title in titles]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"the workbook cannot be opened ({error}).",
            place=name,
            remedy="Save it as xlsx or CSV, with no password.",
        ) from error
    return [_grid(each, data, can_merge=can_merge) for each in sheets if each.height]


def _grid(sheet: CalamineSheet, data: bytes, *, can_merge: bool) -> Grid:
    """A merged cell fills its rows, and not its columns: a title across the sheet stays one cell."""
    left = sheet.start[1] if sheet.start else 0
    merged = [
        (column - left, range(top + 2, bottom + 2))
        for (top, column), (bottom, _) in (can_merge and sheet.merged_cell_ranges) or ()
        if bottom > top and 0 <= column - left < sheet.width
    ]
    below = partial(_sheet_rows, sheet, merged)
    top = list(islice(below(0), HEADER_WITHIN_ROWS))
    return Grid(sheet.name, top, below, merged=merged, hidden=partial(_hidden_rows, data, sheet.name))


def _sheet_rows(sheet: CalamineSheet, merged: Sequence[tuple[int, range]], after: int) -> Rows:
    starting: dict[int, dict[int, int]] = {}
    for position, rows in merged:
        starting.setdefault(rows.start, {})[position] = rows.stop
    stops: dict[int, int] = {}
    above: list[str] = []
    for row, values in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        cells = [value if isinstance(value, str) else cell_text(value) for value in values]
        if merged and above:
            stops = {at: stop for at, stop in (stops | starting.get(row, {})).items() if row < stop}
            for position in stops:
                cells[position] = above[position]
        above = cells
        if row > after:
            yield row, cells


def cell_text(value: object) -> str:
    """A typed cell, spelled so that it can be read in only one way."""
    match value:
        case CellError():
            return value.value
        case float() if value.is_integer():
            return str(int(value))
        case dt.timedelta() if value.days >= 0:
            minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
            days, minutes = divmod(int(minutes), 24 * 60) if minutes > 24 * 60 else (0, int(minutes))
            clock = f"{minutes // 60:02}:{minutes % 60:02}" + f":{seconds:06.3f}".removesuffix(".000") * bool(
                seconds
            )
            return f"{clock}+{days}" if days else clock
        case dt.date() if value.year in _DAY_ZERO:  # a time of 24:00 or later, kept as the calendar's start
            return f"{value:%H:%M}+{value.toordinal() - _DAY_ZERO[value.year].toordinal()}"
        case _:
            return str(value)


def _hidden_rows(data: bytes, title: str) -> list[int]:
    """Of an xlsx sheet. It is the one thing that calamine does not report."""
    if not data.startswith(ZIP_SIGNATURE):
        return []
    archive = zipfile.ZipFile(io.BytesIO(data))
    try:
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{part}"))
            for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        ids = {
            value
            for sheet in book.iterfind(".//{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and sheet.get("name") == title
        }
        target = next(link.attrib["Target"] for link in links if link.get("Id") in ids)
        content = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except (KeyError, StopIteration, ElementTree.ParseError):
        return []
    return [int(row) for row in _HIDDEN_ROW.findall(content)] if b" hidden=" in content else []
