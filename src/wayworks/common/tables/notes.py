"""Telling data from the notes around it. In doubt a row is data, so it is read or refused, never lost."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from wayworks.common.tables.headers import squashed
from wayworks.common.tables.table import ROW
from wayworks.common.tables.values import parse_measures

FIRST, FILLED = "first cell", "filled cells"

_STARTS_AS_A_VALUE = r"(?i)^(?:[a-z]{3,9}\.?,? ){0,2}\d"
_PROSE = r"\p{L}{2,}[\s:]+\p{L}{2,}|^(?:```|#|[-=*_]{3})|^\p{L}+:|^(?i:page|end) "
_TOTAL = (
    r"(?i)^(?:(?:grand|sub|daily|day|[\d/.-]{6,10})[ -]?)?"
    r"(?:totals?|totaal|totale|sum|summe|gesamt|合计|总计)(?: flights| seats| passengers)?:?$"
)
_LABEL = r"(?i):$|^(?:source|notes?|exported|generated|printed|created|updated|last updated|page)\b"
_UNIT = re.compile(r"(?:[dmyhs]+|local|lt|time|date|text|24h|min|minutes)*")


def find_notes(cells: pl.DataFrame, headers: Mapping[str, str], keys: Sequence[str]) -> pl.Series:
    """Mark footers, totals, repeated headers and a row of units.

    `cells` holds the known columns, each row's first filled cell, and the count of its filled cells.
    """
    first, filled = pl.col(FIRST), pl.col(FILLED)
    marks = cells.select(
        remark=(first.str.contains(_LABEL) & (filled <= 2))
        | (first.str.contains(_PROSE) & (filled == 1) & ~first.str.contains(r"\d:\d\d\s*(?i:[ap]m)?$"))
        | pl.all_horizontal(pl.col(key).eq_missing(" ".join(headers[key].split())) for key in keys),
        called_total=pl.any_horizontal(pl.col(FIRST, *keys).str.contains(_TOTAL)).fill_null(False),
        keyed=pl.any_horizontal(pl.col(*keys).str.contains(_STARTS_AS_A_VALUE)).fill_null(False),
    )
    note = marks["remark"] | _are_totals(cells, list(headers), keys, marks)
    sure = marks["keyed"] & ~note
    note |= _after_the_end(cells, list(headers), sure)
    doubtful = ~note & ~sure
    if not doubtful.any():
        return note
    data = cells.filter(sure)
    fewest = data[FILLED].min() if data.height else (len(headers) + 1) // 2
    telling = [name for name in headers if name in keys or cells[name].n_unique() > 1]  # not filled down
    sparse = doubtful & (_likeness(cells, data, telling) == 0) & (cells[FILLED] < fewest)
    return (note | sparse).scatter(0, note[0] or sparse[0] or _holds_units(cells, keys))


def _are_totals(cells: pl.DataFrame, names: list[str], keys: Sequence[str], marks: pl.DataFrame) -> pl.Series:
    """A total adds up. One that is only called so is data, unless it lacks what every row of data has."""
    called, keyed = marks["called_total"], marks["keyed"]
    suspect = called | (~keyed & ~marks["remark"] & keyed.any() & (cells[ROW] == cells[ROW][-1]))
    if not suspect.any():
        return suspect
    texts = pl.col(*names)
    only_numbers = cells.select(
        pl.all_horizontal((texts.str.contains(_TOTAL) | ~texts.str.contains(r"[^\d.,\s/-]")).fill_null(True))
    ).to_series()
    no_key = ~keyed | cells.select(pl.any_horizontal(pl.col(*keys).str.contains(_TOTAL))).to_series()
    return suspect & only_numbers & ((called & no_key.fill_null(False)) | _adds_up(cells, names, suspect))


def _adds_up(cells: pl.DataFrame, names: list[str], suspect: pl.Series) -> pl.Series:
    """Whether each number is the sum, mean or count of those in its section or of all, and one is a sum."""
    numbers = pl.DataFrame({name: parse_measures(cells[name], large=False)[0] for name in names})
    numbers = numbers.with_columns(suspect.alias("is total"), (suspect.cum_sum() - suspect).alias("part of"))
    section, own = pl.col("part of"), pl.col(*names)
    parts = pl.when(~pl.col("is total")).then(own)

    def is_near(value: pl.Expr) -> pl.Expr:
        return (own - value).abs() <= 0.005 * own.abs()

    is_sum = is_near(parts.sum()) | is_near(parts.sum().over(section))
    fits = is_sum | is_near(parts.mean()) | is_near(parts.mean().over(section)) | is_near(parts.count())
    adds_up = pl.any_horizontal(is_sum.fill_null(False)) & pl.all_horizontal(fits.fill_null(own.is_null()))
    return numbers.select(adds_up).to_series()


def _after_the_end(cells: pl.DataFrame, names: list[str], sure: pl.Series) -> pl.Series:
    """The last blocks of rows, each below an empty one, in which no row is much like the data."""
    block = (cells[ROW].diff().fill_null(1) > 1).cum_sum()
    if not block[-1] or not sure.any():
        return block < 0
    body = cells.filter(sure).head(5000)
    usual = body.select(pl.sum_horizontal(pl.col(*names).is_not_null()).median()).item()
    likeness = _likeness(cells, body.filter(pl.col(FILLED) >= pl.median(FILLED)), names)
    is_data = (2 * likeness >= usual) | ((likeness > 1) & (sure | (2 * cells[FILLED] >= usual)))
    is_data |= sure & cells[FIRST].str.contains(r"^\d")
    return block > (block.filter(is_data | (sure & (block == block.filter(sure)[0]))).max() or 0)


def reads_as_note(cells: Sequence[str]) -> bool:
    """Whether one row, among rows of numbers, is a total or a remark."""
    filled = pl.Series([cell.strip() for cell in cells if cell.strip()])
    remark = len(filled) <= 2 and filled.str.contains(_LABEL)[0]
    return bool(
        remark or filled.str.contains(_TOTAL)[0] or (len(filled) == 1 and filled.str.contains(_PROSE)[0])
    )


def _likeness(cells: pl.DataFrame, data: pl.DataFrame, names: Sequence[str]) -> pl.Series:
    """How many of each row's cells repeat a value of their column, or the shape of a number or code in it."""

    def shape(text: pl.Expr) -> pl.Expr:
        return text.str.replace_all(r"\p{L}", "a").str.replace_all(r"\d+", "9")

    def is_like(name: str) -> pl.Expr:
        cell, values = pl.col(name), data[name].drop_nulls().unique()
        shapes = pl.select(shape(pl.lit(values))).to_series()
        same_shape = cell.str.contains(r"\d|^[A-Z]{2,4}$") & shape(cell).is_in(shapes.implode())
        return (cell.is_in(values.implode()) | same_shape).fill_null(False)

    return cells.select(pl.sum_horizontal(map(is_like, names))).to_series()


def _holds_units(cells: pl.DataFrame, keys: Sequence[str]) -> bool:
    """Whether the first row says `hh:mm` and the like."""
    row = cells.row(0, named=True)
    texts = [text for text in row.values() if isinstance(text, str)]
    return not any(re.search(r"\d(?!4 ?h|h)", text) for text in texts) and all(
        _UNIT.fullmatch(squashed(row[key] or "")) for key in keys
    )
