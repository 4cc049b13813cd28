"""What one file holds, before the command's options and the manifest are applied."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl


@dataclass(frozen=True, eq=False)
class Channel:
    """One trace of an instrument's file."""

    name: str
    samples: np.ndarray
    rate_hz: float | None
    unit_assumed: bool = False  # its times had no unit, and were taken for seconds


@dataclass(frozen=True, eq=False)
class Rows:
    """The traces of a table or an array."""

    samples: np.ndarray
    rates_hz: np.ndarray | None = None
    known: dict[str, pl.Series] = field(default_factory=dict)
    synthetic: bool = False
    notes: tuple[str, ...] = ()
