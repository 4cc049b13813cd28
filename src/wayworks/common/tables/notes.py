"""Telling data from the notes around it. In doubt a row is data, so it is read or refused, never lost."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from wayworks.common.tables.headers import squashed

FIRST, FILLED = "first cell", "filled cells"

_STARTS_AS_A_VALUE = r"(?i)^(?:[a-z]{3,9}\.?,? ){0,2}\d"
_PROSE = r"\p{L}{2,}[\s:]+\p{L}{2,}|^(?:```|#|[-=*_]{3})|^\p{L}+:|^(?i:page|end) "
_TOTAL = (
    r"(?i)^(?:(?:grand|sub|daily|day)[ -]?)?"
    r"(?:totals?|totaal|totale|sum|summe|gesamt|合计|总计)(?: flights| seats| passengers)?:?$"
)
_LABEL = r"(?i):$|^(?:source|notes?|exported|generated|printed|created|updated|last updated|page)\b"
_UNIT = re.compile(r"(?:[dmyhs]+|local|lt|time|date|text|24h|min|minutes)*")


def find_notes(cells: pl.DataFrame, headers: Mapping[str, str], keys: Sequence[str]) -> pl.Series:
    """Mark footers, totals, repeated headers and a row of units.

    `cells` holds the known columns, each row's first filled cell, and the count of its filled cells.
    """
    first, filled = pl.col(FIRST), pl.col(FILLED)
    numbers_only = pl.all_horizontal(
        (pl.col(name).is_null() | (pl.col(name) == first) | ~pl.col(name).str.contains(r"[^\d.,\s-]"))
        for name in headers
    )
    marks = cells.select(
        note=(first.str.contains(_TOTAL) & numbers_only)
        | (first.str.contains(_LABEL) & (filled <= 2))
        | (first.str.contains(_PROSE) & (filled == 1) & ~first.str.contains(r"\d:\d\d\s*(?i:[ap]m)?$"))
        | pl.all_horizontal(pl.col(key).eq_missing(" ".join(headers[key].split())) for key in keys),
        keyed=pl.any_horizontal(pl.col(key).str.contains(_STARTS_AS_A_VALUE) for key in keys).fill_null(
            False
        ),
    )
    doubtful = ~marks["note"] & ~marks["keyed"]
    if not doubtful.any():
        return marks["note"]
    sure = cells.filter(marks["keyed"] & ~marks["note"])
    fewest = sure[FILLED].min() if sure.height else (len(headers) + 1) // 2
    telling = [name for name in headers if name in keys or cells[name].n_unique() > 1]  # not filled down
    familiar = cells.select(pl.any_horizontal(_is_like(sure[name]) for name in telling)).to_series()
    sparse = doubtful & ~familiar & (cells[FILLED] < fewest)
    return (marks["note"] | sparse).scatter(0, marks["note"][0] or sparse[0] or _holds_units(cells, keys))


def reads_as_note(cells: Sequence[str]) -> bool:
    """Whether one row, among rows of numbers, is a total or a remark."""
    filled = pl.Series([cell.strip() for cell in cells if cell.strip()])
    remark = len(filled) <= 2 and filled.str.contains(_LABEL)[0]
    return bool(
        remark or filled.str.contains(_TOTAL)[0] or (len(filled) == 1 and filled.str.contains(_PROSE)[0])
    )


def _is_like(column: pl.Series) -> pl.Expr:
    """Whether a cell repeats a value of its column, or the shape of one that has digits."""

    def shape(text: pl.Expr) -> pl.Expr:
        return text.str.replace_all(r"\p{L}", "a").str.replace_all(r"\d+", "9")

    cell, values = pl.col(column.name), column.drop_nulls().unique()
    shapes = pl.select(shape(pl.lit(values))).to_series()
    same_shape = cell.str.contains(r"\d") & shape(cell).is_in(shapes.implode())
    return (cell.is_in(values.implode()) | same_shape).fill_null(False)


def _holds_units(cells: pl.DataFrame, keys: Sequence[str]) -> bool:
    """Whether the first row says `hh:mm` and the like."""
    row = cells.row(0, named=True)
    texts = [text for text in row.values() if isinstance(text, str)]
    return not any(re.search(r"\d(?!4 ?h|h)", text) for text in texts) and all(
        _UNIT.fullmatch(squashed(row[key] or "")) for key in keys
    )
