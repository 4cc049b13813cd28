"""Workbooks, Parquet files and data frames."""

import datetime as dt
import io

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from tests.common.tables.test_reader import COLUMNS, ROWS, TYPED, read
from wayworks import InputError
from wayworks.common.files import Upload
from wayworks.common.tables import Reading, read_moments, read_table

FRAME = pl.DataFrame(TYPED[1:], schema=TYPED[0], orient="row")
UNUSED = {"took": dt.timedelta(minutes=3), "tags": pl.concat_list("Place"), "raw": b"\xff"}


def sheet_with(fill, **options):
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        book.add_worksheet("Notes").set_row(2, options={"hidden": True})
        sheet = book.add_worksheet("Table")
        for row, cells in enumerate([["Time", "Place"], ["06:00", "Hall"], ["07:00"], ["08:00"]], 1):
            sheet.write_row(row, 1, cells)
        fill(book, sheet)
    return read_table(Upload("book", file.getvalue()), COLUMNS, keys=["time"], reading=Reading())


def test_a_merged_cell_fills_its_rows_and_a_title_stays_one_cell():
    def fill(book, sheet):
        sheet.merge_range("B1:D1", "Time")
        sheet.merge_range("C3:C4", "Pier")

    table = sheet_with(fill)
    assert (table["place"].to_list(), table.notes) == (["Pier", "Pier", None], ((1, "Time"),))


def test_a_hidden_row_is_read_and_named():
    table = sheet_with(lambda book, sheet: sheet.set_row(3, options={"hidden": True}))
    assert len(table) == 3
    assert "has 1 hidden row, read like the others: 4." in table.cautions[0]


@pytest.mark.parametrize("date_1904", [False, True])
@pytest.mark.parametrize("style", ["[h]:mm", "hh:mm"])
def test_times_past_midnight_are_the_next_day(style, date_1904):
    def fill(book, sheet):
        sheet.write_column("B3", [0.25, 1, 24.5 / 24], book.add_format({"num_format": style}))

    assert read_moments(sheet_with(fill, date_1904=date_1904), "time")["minute"].to_list() == [
        360,
        1440,
        1470,
    ]


def parquet(frame):
    frame.write_parquet(file := io.BytesIO())
    return Upload("table", file.getvalue())


@pytest.mark.parametrize(
    "source",
    [
        FRAME.with_columns(**UNUSED),
        FRAME.lazy(),
        FRAME.with_columns(pl.col("Place").cast(pl.Categorical), pl.col("People").cast(float)),
        FRAME.with_columns(pl.col("Time").dt.replace_time_zone("Europe/Oslo")),
        pl.concat([FRAME, FRAME.clear(2)]),
        parquet(FRAME.with_columns(**UNUSED)),
        pd.DataFrame(TYPED[1:], columns=TYPED[0]).assign(took=pd.Timedelta(minutes=3)).set_index("Time"),
        pd.DataFrame([["March", None, None], *TYPED]),
    ],
    ids=["odd types", "lazy", "categories", "zoned", "empty rows", "Parquet", "pandas", "header in a row"],
)
def test_typed_columns_read_like_a_file(source):
    assert read(source) == ROWS


def test_a_fault_in_a_frame_has_the_row_that_a_file_would_give():
    with pytest.raises(InputError, match=r'row 2, column "People": "<List>" is not'):
        read(FRAME.with_columns(pl.concat_list("People")))
    with pytest.raises(InputError, match="the Parquet file cannot be opened"):
        read(Upload("table", parquet(FRAME).data[:-20]))
