"""Data frames and Parquet files as columns of text."""

import io
from functools import partial
from itertools import islice
from typing import Any, Protocol

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.tables.grids import HEADER_WITHIN_ROWS, Grid, Rows, check_size
from wayworks.common.tables.sheets import cell_text

PARQUET_SIGNATURE = b"PAR1"


class PandasFrame(Protocol):
    @property
    def index(self) -> Any: ...
    @property
    def columns(self) -> Any: ...
    def items(self) -> Any: ...


def parquet_grid(data: bytes, name: str) -> Grid:
    """Its size is checked before it is unpacked."""
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        rows = scan.select(pl.len()).collect().item()
        check_size(name, rows=rows, cells=rows * len(scan.collect_schema()))
        return frame_grid(scan.collect(), name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(
            "the Parquet file cannot be opened.", place=name, remedy="Export it again."
        ) from error


def frame_grid(source: pl.DataFrame | pl.LazyFrame | PandasFrame, name: str) -> Grid:
    """The names are row 1, as they would be in a file."""
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        columns = [(each.name, each) for each in source.lazy().collect()]
    else:  # a named index is one of the user's columns, unless it repeats one
        levels = [level for level in source.index.names if level and level not in source.columns]
        named = [*((level, source.index.get_level_values(level)) for level in levels), *source.items()]
        columns = [(_label(label), _from_pandas(values)) for label, values in named]
    check_size(name, rows=max((len(values) for _, values in columns), default=0))
    frame = pl.DataFrame([_as_text(values).alias(str(i)) for i, (_, values) in enumerate(columns)])
    below = partial(_frame_rows, [label for label, _ in columns], frame.fill_null(""))
    return Grid(None, list(islice(below(0), HEADER_WITHIN_ROWS)), below, frame=frame)


def _frame_rows(names: list[str], frame: pl.DataFrame, after: int) -> Rows:
    if not after:
        yield 1, names
    yield from enumerate(map(list, frame.slice(max(after - 1, 0)).iter_rows()), max(after + 1, 2))


def _label(label: object) -> str:
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _from_pandas(column: Any) -> pl.Series:
    values = column.to_numpy()
    if values.dtype.kind in "biuf":
        return pl.Series(values)
    texts = [
        None if missing else cell_text(each) for each, missing in zip(column, column.isna(), strict=True)
    ]
    return pl.Series(texts, dtype=pl.String)


def _as_text(values: pl.Series) -> pl.Series:
    """What has no plain spelling, such as a list, stands as its type: it is an error only if it is used."""
    dtype = values.dtype
    if dtype == pl.Duration:
        return pl.Series([each if each is None else cell_text(each) for each in values], dtype=pl.String)
    if dtype.is_nested() or dtype in (pl.Object, pl.Binary):
        return pl.repeat(f"<{dtype.base_type()}>", len(values), eager=True)
    if dtype.is_temporal():
        return values.dt.to_string("iso")
    return (values.fill_nan(None) if dtype.is_float() else values).cast(pl.String)
