"""Summing up an experiment over its seeds."""

from collections.abc import Sequence

import polars as pl


def over_seeds(rows: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """The mean of every other column but `seed`, each with its standard deviation as `NAME_sd`."""
    figures = [name for name in rows.columns if name not in (*by, "seed")]
    pairs = ((pl.col(name).mean(), pl.col(name).std().alias(f"{name}_sd")) for name in figures)
    return rows.group_by(by, maintain_order=True).agg(each for pair in pairs for each in pair)


def band_over_seeds(rows: pl.DataFrame, by: Sequence[str], figure: str) -> pl.DataFrame:
    """One figure's mean, with its `low` and `high` over the seeds."""
    column = pl.col(figure)
    return rows.group_by(by, maintain_order=True).agg(column.mean(), low=column.min(), high=column.max())
