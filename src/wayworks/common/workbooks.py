"""Excel workbooks, in which text stays text."""

import datetime as dt
import io
from collections.abc import Mapping
from typing import Any

import polars as pl
import polars.selectors as cs

MAX_SHEET_ROWS = 1_048_575
_A4 = 9


def workbook_bytes(sheets: Mapping[str, pl.DataFrame]) -> bytes:
    """A sheet for each table that has rows. The same tables give the same bytes."""
    import xlsxwriter

    file = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(file, options) as book:
        book.set_properties({"created": dt.datetime(2000, 1, 1)})
        heading = book.add_format({"bold": True, "bottom": 1})
        styles = {
            pl.Datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm"}),
            pl.Date: book.add_format({"num_format": "yyyy-mm-dd"}),
        }
        for name, table in sheets.items():
            if not 0 < table.height <= MAX_SHEET_ROWS:
                continue
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, lambda own, row, column, *rest: own.write_string(row, column, *rest))
            sheet.freeze_panes(1, 0)
            _fit_to_paper(sheet)
            for number, column in enumerate(table.with_columns(cs.datetime().dt.replace_time_zone(None))):
                sheet.set_column(number, number, 18)
                sheet.write(0, number, column.name, heading)
                sheet.write_column(1, number, column, styles.get(column.dtype.base_type()))
    return file.getvalue()


def _fit_to_paper(sheet: Any) -> None:
    """One page wide, with lines, and with the sheet's name and headings on every page."""
    sheet.set_paper(_A4)
    sheet.fit_to_pages(1, 0)
    sheet.hide_gridlines(0)
    sheet.repeat_rows(0)
    sheet.set_header("&A")
