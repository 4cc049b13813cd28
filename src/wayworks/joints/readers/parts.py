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
    start_s: float = 0.0  # the time of its first sample, on the file's clock
    number: int | None = None  # its place in the file, where some before it are no points


def rate_of(step_s: float) -> float | None:
    """The sampling rate in Hz, unless the step is a placeholder such as 0 or 1."""
    return float(f"{1 / step_s:.12g}") if 0 < step_s < 1 else None


@dataclass(frozen=True, eq=False)
class Rows:
    """The traces of a table or an array."""

    samples: np.ndarray
    rates_hz: np.ndarray | None = None
    known: dict[str, pl.Series] = field(default_factory=dict)
    synthetic: bool = False
    notes: tuple[str, ...] = ()
