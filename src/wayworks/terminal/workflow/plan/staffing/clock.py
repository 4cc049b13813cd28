"""The clock of duties outside the solver: minutes since 1970, which never jump."""

import datetime as dt

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.terminal.engine.day import instants_s, local_times


def instants_min(local: pl.Series, timezone: str | None) -> pl.Series:
    """From times on the wall clock, which may be null."""
    return pl.Series(instants_s(local, timezone) // 60, nan_to_null=True).cast(pl.Int64)


def midnight_min(date: dt.date, timezone: str | None) -> int:
    """When a day starts."""
    return instants_min(pl.Series([midnight(date)]), timezone)[0]


def wall_times(minutes: np.ndarray, timezone: str | None) -> pl.Series:
    """The way back."""
    return local_times(60 * minutes, timezone)
