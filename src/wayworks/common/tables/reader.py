"""From a file or a data frame to a `Table`: find the header, keep the known columns, set the notes aside."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from operator import itemgetter
from typing import Any, Protocol

import polars as pl

from wayworks.common.errors import InputError, listed, quoted, suggestion
from wayworks.common.files import File, Upload, decode, read_bytes
from wayworks.common.tables.chosen import narrowed
from wayworks.common.tables.dates import ORDERS
from wayworks.common.tables.grids import WORKBOOK_SIGNATURES, Grid, text_grids, workbook_grids
from wayworks.common.tables.headers import Column, match_headers
from wayworks.common.tables.notes import FILLED, FIRST, find_notes
from wayworks.common.tables.table import ROW, Reading, Table

MAX_TEXT_CELLS = 200_000_000
OTHER = "other "


class PandasFrame(Protocol):
    @property
    def index(self) -> Any: ...
    @property
    def columns(self) -> Any: ...
    def to_csv(self, *args: Any, **kwargs: Any) -> Any: ...


Source = File | pl.DataFrame | pl.LazyFrame | PandasFrame


@dataclass(frozen=True)
class _Header:
    grid: Grid
    row: int
    cells: list[str]
    positions: dict[str, list[int]]


def read_table(
    source: Source, columns: Sequence[Column], *, keys: Sequence[str], reading: Reading, wide: bool = False
) -> Table:
    """Read the known columns of a table. It must have at least one of `keys`; errors ask for the first.

    A `wide` table keeps its other columns too, under names that start with `OTHER`.
    """
    _check_reading(reading)
    name, grids = open_grids(source, reading)
    reading = narrowed(reading, top_cells(grids))
    header = _find_header(name, grids, columns, keys, reading)
    if len(grids) > 1 and header.grid.sheet:
        name += f", sheet {quoted(header.grid.sheet)}"
    positions = settle_columns(name, header.row, header.cells, header.positions, reading)
    if wide:
        taken = set(positions.values())
        positions |= {
            f"{OTHER}{i}": i for i, text in enumerate(header.cells) if text.strip() and i not in taken
        }
    headers = {column: header.cells[position].strip() for column, position in positions.items()}

    cells, empty_rows = _collect(name, header, positions)
    if cells.height:
        is_note = find_notes(cells, headers, [key for key in keys if key in headers])
        cells, notes = cells.filter(~is_note), cells.filter(is_note)
    else:
        notes = cells
    if not cells.height:
        raise InputError(f"{name}: there is no data below the header in row {header.row}. Export it again.")
    _check_width(name, cells, header)
    titles = [(row, " ".join(filter(None, texts))) for row, texts in header.grid.top if row < header.row]
    return Table(
        name=name,
        cells=cells.select(ROW, *headers),
        headers=headers,
        unused=_unused(header, positions, cells[ROW][0]),
        notes=(*(title for title in titles if title[1]), *notes.select(ROW, FIRST).rows()),
        units=_units(notes.filter(pl.col(ROW) < cells[ROW][0], pl.col(FILLED) > 1), headers),
        empty_rows=empty_rows + sum(not text for _, text in titles),
        date_order=reading.date_order,
    )


def _check_reading(reading: Reading) -> None:
    if reading.date_order not in (None, *ORDERS):
        raise InputError(f"--date-order {quoted(reading.date_order)} is not known. Use dmy, mdy or ymd.")


def open_grids(source: Source, reading: Reading, *, of_numbers: bool = False) -> tuple[str, list[Grid]]:
    """A name for messages, and each way to see the source as rows."""
    if isinstance(source, str | os.PathLike | Upload):
        name, data = str(source), read_bytes(source)
        if data.startswith(WORKBOOK_SIGNATURES):
            grids = workbook_grids(data, name, reading.sheet)
            return name, [grid for grid in grids if str(grid.sheet).lower() == reading.usual_sheet] or grids
        return name, text_grids(
            decode(data, name=name, encoding=reading.encoding), name, of_numbers=of_numbers
        )
    if not (isinstance(source, pl.DataFrame | pl.LazyFrame) or hasattr(source, "to_csv")):
        raise InputError(
            f"A table cannot be read from a {type(source).__name__}. Give a file or a data frame."
        )
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    if isinstance(source, pl.DataFrame):
        text = source.write_csv()
    else:  # a named index is one of the user's columns, unless it repeats one
        text = source.to_csv(index=all(name and name not in source.columns for name in source.index.names))
    return "the data frame", text_grids(text, "the data frame", of_numbers=of_numbers)[:1]


def top_cells(grids: list[Grid]) -> Iterator[str]:
    return (cell for grid in grids for _, row in grid.top for cell in row)


def _find_header(
    name: str, grids: list[Grid], columns: Sequence[Column], keys: Sequence[str], reading: Reading
) -> _Header:
    """The first row with the most known columns. A line such as `Date, 1 June` above it has fewer."""
    best, key_columns = [], [column for column in columns if column.name in keys]
    for grid in grids:
        rows = [
            _Header(grid, row, cells, match_headers(cells, columns, reading.columns))
            for row, cells in grid.top
            if match_headers(cells, key_columns, reading.columns)  # far quicker than trying every column
        ]
        if keyed := [each for each in rows if each.positions.keys() & keys]:
            best.append(max(keyed, key=lambda each: len(each.positions)))
    if not best:
        widest = max((cells for grid in grids for _, cells in grid.top), key=_worded, default=[])
        seen = listed(map(quoted, filter(None, widest)), 12) or "its rows"
        raise InputError(
            f"{name}: no {keys[0]} column was found among {seen}. "
            f"Add a header row, or name the column with --column {keys[0]}=HEADER."
        )
    header = max(best, key=lambda each: len(each.positions))
    rivals = [each.grid.sheet for each in best if 2 * len(each.positions) > len(header.positions)]
    if header.grid.sheet and len(rivals) > 1:
        raise InputError(
            f"{name}: the sheets {listed(map(quoted, rivals))} each hold a table. "
            f"Choose with {reading.sheet_option}."
        )
    return header


def _worded(cells: list[str]) -> tuple[int, int]:
    """How like a header a row is."""
    return sum(cell[:1].isalpha() for cell in cells), _filled(cells)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def settle_columns(
    name: str, row: int, cells: list[str], found: dict[str, list[int]], reading: Reading
) -> dict[str, int]:
    """One position for each column of a header, or a question."""
    for column, text in reading.columns.items():
        if text and column not in found:
            raise InputError(f"{name} has no column {quoted(text)}. {suggestion(text, filter(None, cells))}")
    for column, positions in found.items():
        if len(positions) > 1:
            raise InputError(
                f"{name}, row {row}: the columns {listed(quoted(cells[i]) for i in positions)} could each "
                f"be the {column}. Rename one, or choose with --column {column}=HEADER."
            )
    return {column: positions[0] for column, positions in found.items()}


def _units(notes: pl.DataFrame, headers: dict[str, str]) -> dict[str, str]:
    row = notes.row(0, named=True) if notes.height else {}
    return {
        name: row[name]
        for name, header in headers.items()
        if row.get(name) not in (None, header) and len(row[name]) < 15
    }


def _unused(header: _Header, positions: dict[str, int], first_row: int) -> dict[str, str]:
    values = next((cells for row, cells in header.grid.top if row >= first_row), [])
    pairs = enumerate(zip_longest(header.cells, values, fillvalue=""))
    return {text.strip(): value.strip() for i, (text, value) in pairs if text and i not in positions.values()}


def _collect(name: str, header: _Header, positions: dict[str, int]) -> tuple[pl.DataFrame, int]:
    """The known cells of each row that is not empty, and the count of those that are."""
    width, known = len(header.cells), itemgetter(*positions.values(), 0)
    kept, empty_rows = [], 0
    for row, cells in header.grid.below(header.row):
        if len(kept) * width > MAX_TEXT_CELLS:
            raise InputError(
                f"{name}: the table is over the limit of {MAX_TEXT_CELLS:,} cells. Export fewer columns."
            )
        if not (first := next(filter(str.strip, cells), None)):
            empty_rows += 1
            continue
        overflows = len(cells) > width and any(map(str.strip, cells[width:]))
        cells += [""] * (width - len(cells))
        kept.append((row, _filled(cells), overflows, first, *known(cells)[:-1]))
    schema = {ROW: pl.Int64, FILLED: pl.Int64, "overflows": pl.Boolean} | dict.fromkeys(
        [FIRST, *positions], pl.String
    )
    table = pl.DataFrame(kept, schema=schema, orient="row")
    return table.with_columns(tidied(table[column]) for column in (FIRST, *positions)), empty_rows


def tidied(texts: pl.Series) -> pl.Series:
    """Plain characters, single spaces, and null for nothing."""
    distinct = texts.unique()
    plain = distinct.str.normalize("NFKC").str.replace_all(r"\x1b\[[\d;]*m|[\u200b\ufeff]", "")
    plain = plain.str.replace_all("[\u2010-\u2015\u2212]", "-").str.replace_all(r"\s+", " ").str.strip_chars()
    return texts.replace(distinct, plain.replace("", None))


def _check_width(name: str, cells: pl.DataFrame, header: _Header) -> None:
    if cells["overflows"].any():
        raise InputError(
            f"{name}, row {cells.filter('overflows')[ROW][0]}: there are more cells than the header's "
            f"{len(header.cells)}, so they may have shifted. Put quotes around text that holds the separator."
        )
