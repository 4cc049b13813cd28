"""Arrays of a day's measures, as data frames."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.engine import Day

Columns = dict[str, np.ndarray]


def long_frame(day: Day, labels: Mapping[str, Sequence[Any]], places: Sequence[Columns]) -> pl.DataFrame:
    """A row for each interval and place, in order of time. `labels` are the columns that name the places."""
    interval, place = np.divmod(np.arange(len(day.times) * len(places)), len(places))
    measures = {name: np.column_stack([each[name] for each in places]).ravel() for name in places[0]}
    names = {label: pl.Series(own)[place] for label, own in labels.items()}
    return rounded_frame({"time": day.times[interval], **names, **measures})


def rounded_frame(columns: Mapping[str, Any]) -> pl.DataFrame:
    """Three decimals are beyond what any number of runs can tell."""
    return pl.DataFrame(
        {
            name: values.round(3) if isinstance(values, np.ndarray) else values
            for name, values in columns.items()
        }
    )
