"""Traces as they were recorded, and the points at which they were."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, counted

LEAST_SAMPLES = 32
MAX_SAMPLES = 200_000_000  # in one command
POINT_SCHEMA = pl.Schema(
    {"id": pl.String, "label": pl.String, "group": pl.String, "x": pl.Float64, "y": pl.Float64}
)


@dataclass(frozen=True, eq=False)
class Recording:
    """Traces of one length and rate, a row each."""

    name: str  # for messages
    samples: np.ndarray
    rate_hz: float
    start_s: np.ndarray | float = 0.0  # the time of the first sample after the trigger, for all or for each

    @property
    def starts_s(self) -> np.ndarray:
        return np.broadcast_to(self.start_s, len(self.samples))

    @property
    def length(self) -> int:
        return self.samples.shape[1]

    def check_length(self) -> None:
        if self.length < LEAST_SAMPLES:
            raise InputError(
                f"{self.name}: a trace has {counted(self.length, 'sample')}, too few to hold a wave. "
                f"Record at least {LEAST_SAMPLES}."
            )

    @classmethod
    def pick(cls, recordings: Sequence[Self], rows: np.ndarray) -> list[Self]:
        """Only these traces, which are counted through all the recordings, in rising order."""
        starts = np.cumsum([0, *(len(each.samples) for each in recordings)])
        parts = np.split(rows, np.searchsorted(rows, starts[1:-1]))
        return [
            replace(each, samples=each.samples[part - start], start_s=each.starts_s[part - start])
            for each, start, part in zip(recordings, starts, parts, strict=False)
            if len(part)
        ]


@dataclass(frozen=True, eq=False)
class Survey:
    """Points, and their traces in the same order."""

    points: pl.DataFrame  # `id`, `label`, `group`, `x` and `y`; all but the first may be null
    recordings: tuple[Recording, ...]
    synthetic: bool = False
    notes: tuple[str, ...] = ()  # how the files were read, for the report
    files: tuple[Path, ...] = ()

    def __len__(self) -> int:
        return self.points.height

    def pick(self, rows: np.ndarray) -> Self:
        return replace(
            self, points=self.points[rows], recordings=tuple(Recording.pick(self.recordings, rows))
        )


def points_frame(count: int, **known: pl.Series | Sequence[object]) -> pl.DataFrame:
    """The points, with nulls for what is not known."""
    return pl.DataFrame(
        [pl.Series(name, known.get(name, [None] * count)).cast(kind) for name, kind in POINT_SCHEMA.items()]
    )
