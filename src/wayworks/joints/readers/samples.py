"""Turning many cells of text into samples, with an error that points at the cell."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, quoted
from wayworks.common.tables.values import UNCLEAR_MARK, parse_measures
from wayworks.joints.traces.survey import LEAST_SAMPLES

LARGEST = 1e18  # its square still fits 32 bits
_CELLS_A_CHUNK = 200_000


class SampleCells:
    """Rows of equally many cells. They are packed as they come, since Python's own strings are large."""

    def __init__(self, name: str, describe_column: Callable[[int], str]) -> None:
        self.rows: list[int] = []
        self._name, self._describe_column = name, describe_column
        self._packed: list[pl.Series] = []
        self._loose: list[str] = []

    def add(self, row: int, cells: Sequence[str]) -> None:
        self.rows.append(row)
        self._loose += cells
        if len(self._loose) > _CELLS_A_CHUNK:
            self._pack()

    def numbers(self) -> np.ndarray:
        if not self.rows:
            raise InputError(f"{self._name}: there are no samples below the header. Export it again.")
        self._pack()
        texts = pl.concat(self._packed)
        numbers, unclear = parse_measures(texts)
        self._refuse(texts, unclear, UNCLEAR_MARK)
        problem = "is not a sample. Every trace needs all of its samples: export it again, or remove it."
        self._refuse(texts, (numbers.abs() > LARGEST).fill_null(True), problem)
        return numbers.to_numpy().reshape(len(self.rows), -1)

    def has_decimal_commas(self) -> bool:
        first = self._packed[0].head(5000)
        return first.str.contains(r",(?:\d\d?|\d{4,})\b|\b0,\d").any()

    def _pack(self) -> None:
        self._packed.append(pl.Series(self._loose, dtype=pl.String))
        self._loose = []

    def _refuse(self, texts: pl.Series, faulty: pl.Series, problem: str) -> None:
        if faulty.any():
            index = faulty.arg_true()[0]
            row, column = divmod(index, len(texts) // len(self.rows))
            value = quoted(texts[index]) if texts[index].strip() else "the empty cell"
            raise InputError(
                f"{self._name}, row {self.rows[row]}, column {self._describe_column(column)}: {value} "
                f"{problem}"
            )


def checked_samples(name: str, samples: np.ndarray) -> np.ndarray:
    """The rows of an array as traces, unless one holds something that is no measurement."""
    if samples.dtype.kind not in "iuf" or samples.ndim != 2 or not samples.size:
        raise InputError(f"{name}: the traces must be a table of real numbers, with a row for each trace.")
    if len(faulty := np.argwhere(~(np.abs(samples) <= np.float64(LARGEST)))):
        trace, sample = faulty[0]
        raise InputError(
            f"{name}, trace {trace + 1}, sample {sample + 1}: {samples[trace, sample]} is not a measurement. "
            "Export the trace again, or remove it."
        )
    return np.ascontiguousarray(samples, dtype=np.float32)


def check_direction(name: str, samples: np.ndarray, remedy: str) -> None:
    """A wave is smoother in time than from one blow to the next."""
    corner = samples[:2000, :2000].astype(float)
    if len(corner) < LEAST_SAMPLES:
        return
    down, along = (np.abs(np.diff(corner, axis=axis)).sum() for axis in (0, 1))
    bend_down, bend_along = (np.abs(np.diff(corner, 2, axis=axis)).sum() for axis in (0, 1))
    # Unrelated values bend 1.7 times as much as they step, and a well-sampled wave far less.
    is_wave_down = bend_down < 1.2 * down and bend_along > 1.5 * along and down < 2 * along
    if 0 < down < 0.4 * along or is_wave_down:
        raise InputError(f"{name}: the traces seem to run down the columns. If they do, {remedy}")
