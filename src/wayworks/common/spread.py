"""Summing up groups of rows, such as an experiment over its seeds."""

from collections.abc import Sequence

import polars as pl


def steady_mean(name: str) -> pl.Expr:
    """A group's mean. Polars's own adds up in the order that its threads finish, so its last digit varies."""
    return pl.col(name).implode().list.mean()


def over_seeds(rows: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """The mean of every other column but `seed`, each with its standard deviation as `NAME_sd`."""
    figures = [name for name in rows.columns if name not in (*by, "seed")]
    pairs = ((steady_mean(name), pl.col(name).std().alias(f"{name}_sd")) for name in figures)
    return rows.group_by(by, maintain_order=True).agg(each for pair in pairs for each in pair)


def band_over_seeds(rows: pl.DataFrame, by: Sequence[str], figure: str) -> pl.DataFrame:
    """One figure's mean, with its `low` and `high` over the seeds."""
    column = pl.col(figure)
    return rows.group_by(by, maintain_order=True).agg(
        steady_mean(figure), low=column.min(), high=column.max()
    )
