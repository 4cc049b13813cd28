"""The one table reader: CSV, workbooks, Parquet and data frames, as people really save them."""

from wayworks.common.tables.chosen import check_names, shared_by_tables
from wayworks.common.tables.dates import holds_date, read_dates
from wayworks.common.tables.headers import Column, Hint, any_order
from wayworks.common.tables.moments import read_moments
from wayworks.common.tables.reader import Source, read_table
from wayworks.common.tables.table import Reading, Table
from wayworks.common.tables.values import read_flags, read_measures, read_numbers

__all__ = [
    "Column",
    "Hint",
    "Reading",
    "Source",
    "Table",
    "any_order",
    "check_names",
    "holds_date",
    "read_dates",
    "read_flags",
    "read_measures",
    "read_moments",
    "read_numbers",
    "read_table",
    "shared_by_tables",
]
