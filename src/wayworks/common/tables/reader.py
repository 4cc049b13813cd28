"""From a file or a data frame to a `Table`: find the header, keep the known columns, set the notes aside."""

import os
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path

import polars as pl

from wayworks.common.errors import Choice, InputError, counted, listed, quoted, refuse_together, suggestion
from wayworks.common.files import File, Upload, decode, read_bytes
from wayworks.common.tables.chosen import narrowed
from wayworks.common.tables.dates import ORDERS
from wayworks.common.tables.frames import PARQUET_SIGNATURE, PandasFrame, frame_grid, parquet_grid
from wayworks.common.tables.grids import MAX_TEXT_CELLS, WORKBOOK_SIGNATURES, Grid, check_size, text_grids
from wayworks.common.tables.header_row import HeaderRow, find_header
from wayworks.common.tables.headers import Column
from wayworks.common.tables.notes import FILLED, FIRST, find_notes
from wayworks.common.tables.sheets import workbook_grids
from wayworks.common.tables.table import ROW, Reading, Table, named_rows
from wayworks.common.tables.ties import open_ties, tie_question

OTHER = "other "

_OVERFLOWS = "overflows"
_PLAIN_FORMS = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # of full-width characters
_PLAIN_FORMS |= dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")

Source = File | pl.DataFrame | pl.LazyFrame | PandasFrame


def read_table(
    source: Source,
    columns: Sequence[Column],
    *,
    keys: Sequence[str],
    reading: Reading,
    wide: bool = False,
    keep_ties: bool = False,
) -> Table:
    """Read the known columns of a table. It must have at least one of `keys`; errors ask for the first.

    A `wide` table keeps its other columns too, under names that start with `OTHER`. Tied columns that
    differ are refused, unless the caller will `keep_ties` and see whether they matter.
    """
    if reading.date_order not in (None, *ORDERS):
        raise InputError(f"--date-order {quoted(reading.date_order)} is not known. Use dmy, mdy or ymd.")
    name, grids = open_grids(source, reading)
    reading = narrowed(reading, top_cells(grids))
    header = find_header(name, grids, columns, keys, reading)
    if len(grids) > 1 and header.grid.sheet:
        name += f", sheet {quoted(header.grid.sheet)}"
    _check_chosen(name, header.cells, header.positions, reading)
    positions = {column: found[0] for column, found in sorted(header.positions.items(), key=itemgetter(1))}
    ties = {
        column: {f"{column} {i}": i for i in found}
        for column, found in header.positions.items()
        if len(found) > 1
    }
    taken = {i for found in header.positions.values() for i in found}
    unused = {i: text.strip() for i, text in enumerate(header.cells) if text.strip() and i not in taken}
    if wide:
        positions |= {f"{OTHER}{i}": i for i in unused}
    headers = {column: header.cells[position].strip() for column, position in positions.items()}

    rivals = {rival: i for each in ties.values() for rival, i in each.items()}
    cells, empty_rows = _collect(name, header, positions | rivals)
    cells, notes = _split_notes(name, header, cells, headers, keys)
    titles = [
        (row, " ".join(filter(None, texts)))
        for row, texts in header.grid.top
        if row <= header.row - header.height
    ]
    table = Table(
        name=name,
        cells=cells.select(ROW, *headers, *rivals),
        headers=headers,
        samples={} if wide else {text: header.top_sample(i) for i, text in unused.items()},
        notes=(*(title for title in titles if title[1]), *notes.select(ROW, FIRST).rows()),
        units=_units(notes.filter(pl.col(ROW) < cells[ROW][0], pl.col(FILLED) > 1), headers),
        empty_rows=empty_rows + sum(not text for _, text in titles),
        date_order=reading.date_order,
        ties={
            column: {key: header.cells[i].strip() for key, i in each.items()} for column, each in ties.items()
        },
        merged={
            column: rows
            for column, position in positions.items()
            if (rows := [span.start for at, span in header.grid.merged if at == position])
        },
        cautions=_cautions(Path(name).name, header, cells, notes),
    )
    if not keep_ties:
        refuse_together(open_ties(table))
    return table


def open_grids(source: Source, reading: Reading, *, of_numbers: bool = False) -> tuple[str, list[Grid]]:
    """A name for messages, and each way to see the source as rows."""
    if isinstance(source, str | os.PathLike | Upload):
        name, data = str(source), read_bytes(source)
        if data.startswith(WORKBOOK_SIGNATURES):
            grids = workbook_grids(data, name, reading.sheet)
            return name, [grid for grid in grids if str(grid.sheet).lower() == reading.usual_sheet] or grids
        if data.startswith(PARQUET_SIGNATURE) and b"\0" in data:
            return name, [parquet_grid(data, name)]
        return name, text_grids(
            decode(data, name=name, encoding=reading.encoding), name, of_numbers=of_numbers
        )
    if not (
        isinstance(source, pl.DataFrame | pl.LazyFrame)
        or (hasattr(source, "columns") and hasattr(source, "index"))
    ):
        raise InputError(
            f"A table cannot be read from a {type(source).__name__}.", remedy="Give a file or a data frame."
        )
    return "the data frame", [frame_grid(source, "the data frame")]


def top_cells(grids: list[Grid]) -> Iterator[str]:
    return (cell for grid in grids for _, row in grid.top for cell in row)


def settle_columns(
    name: str, row: int, cells: list[str], found: dict[str, list[int]], reading: Reading
) -> dict[str, int]:
    """One position for each column of a header whose values are not at hand, or a question."""
    _check_chosen(name, cells, found, reading)
    refuse_together(
        [
            tie_question(f"{name}, row {row}", Choice("column", tuple(cells[i] for i in positions), column))
            for column, positions in found.items()
            if len(positions) > 1
        ]
    )
    return {column: positions[0] for column, positions in found.items()}


def _check_chosen(name: str, cells: list[str], found: dict[str, list[int]], reading: Reading) -> None:
    for column, text in reading.columns.items():
        if text and column not in found:
            raise InputError(
                f"{name} has no column {quoted(text)}.", remedy=suggestion(text, filter(None, cells))
            )


def _split_notes(
    name: str, header: HeaderRow, cells: pl.DataFrame, headers: dict[str, str], keys: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of data, and the others."""
    notes = cells
    if cells.height:
        is_note = find_notes(cells, headers, [key for key in keys if key in headers])
        cells, notes = cells.filter(~is_note), cells.filter(is_note)
    if not cells.height:
        problem = f"there is no data below the header in row {header.row}."
        raise InputError(problem, place=name, remedy="Export it again.")
    if cells[_OVERFLOWS].any():
        raise InputError(
            f"there are more cells than the header's {len(header.cells)}, so they may have shifted.",
            place=f"{name}, row {cells.filter(_OVERFLOWS)[ROW][0]}",
            remedy="Put quotes around text that holds the separator.",
        )
    return cells, notes


def _cautions(name: str, header: HeaderRow, cells: pl.DataFrame, notes: pl.DataFrame) -> tuple[str, ...]:
    """A remark in one cell is plainly no data, and nor is the header again or its units."""
    sentences = []
    repeats_header = pl.col(FIRST).is_in([text.strip() for text in header.cells])
    doubtful = notes.filter(pl.col(FILLED) > 1, pl.col(ROW) > cells[ROW][0], ~repeats_header)
    if doubtful.height:
        sentences.append(
            f"Left out of {name}, as notes or totals, {named_rows(doubtful.select(ROW, FIRST).rows())}."
        )
    if (rows := header.grid.hidden()) and len(hidden := cells[ROW].filter(cells[ROW].is_in(list(rows)))):
        sentences.append(
            f"{name} has {counted(len(hidden), 'hidden row')}, read like the others: {listed(hidden, 5)}. "
            "Delete any that should not count."
        )
    return tuple(sentences)


def _units(notes: pl.DataFrame, headers: dict[str, str]) -> dict[str, str]:
    row = notes.row(0, named=True) if notes.height else {}
    return {
        name: row[name]
        for name, header in headers.items()
        if row.get(name) not in (None, header) and len(row[name]) < 15
    }


def _collect(name: str, header: HeaderRow, positions: dict[str, int]) -> tuple[pl.DataFrame, int]:
    """The known cells of each row that is not empty, and the count of those that are."""
    if header.grid.frame is None:
        table, empty_rows = _from_rows(name, header, positions)
    else:
        filled = pl.when(pl.all().str.strip_chars() != "").then(pl.all())
        rows = header.grid.frame.slice(header.row - 1).select(filled)
        table = rows.select(
            pl.int_range(header.row + 1, header.row + 1 + rows.height).alias(ROW),
            pl.sum_horizontal(pl.all().is_not_null()).cast(pl.Int64).alias(FILLED),
            pl.lit(False).alias(_OVERFLOWS),
            pl.coalesce(pl.all()).alias(FIRST),
            *(pl.nth(position).alias(column) for column, position in positions.items()),
        ).filter(pl.col(FILLED) > 0)
        empty_rows = rows.height - table.height
    return table.with_columns(tidied(table[column]) for column in (FIRST, *positions)), empty_rows


def _from_rows(name: str, header: HeaderRow, positions: dict[str, int]) -> tuple[pl.DataFrame, int]:
    width, known = len(header.cells), itemgetter(*positions.values(), 0)
    kept, empty_rows, most = [], 0, MAX_TEXT_CELLS // width
    for row, cells in header.grid.below(header.row):
        if len(kept) > most:
            check_size(name, cells=len(kept) * width)
        if not (first := next(filter(str.strip, cells), None)):
            empty_rows += 1
            continue
        overflows = len(cells) > width and any(map(str.strip, cells[width:]))
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        kept.append((row, len(cells) - cells.count(""), overflows, first, *known(cells)))
    schema = {ROW: pl.Int64, FILLED: pl.Int64, _OVERFLOWS: pl.Boolean} | dict.fromkeys(
        [FIRST, *positions], pl.String
    )
    columns = [list(map(itemgetter(i), kept)) for i in range(len(schema))]
    return pl.DataFrame(columns, schema=schema, orient="col"), empty_rows


def tidied(texts: pl.Series) -> pl.Series:
    """As written, but with plain digits and dashes, single spaces, and null for nothing."""
    untidy = texts.filter(texts.str.contains(r"[^ -~]|^ | $|  |^$")).unique()
    if untidy.is_empty():
        return texts
    plain = untidy.str.normalize("NFC").str.replace_all(r"\x1b\[[\d;]*m|[\u200b\ufeff]", "")
    plain = plain.str.replace_many(_PLAIN_FORMS).str.replace_all(r"\s+", " ").str.strip_chars()
    return texts.replace(untidy, plain.replace("", None))
