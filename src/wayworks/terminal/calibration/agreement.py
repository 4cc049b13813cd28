"""Whether a file of counts and a schedule can be of the same airport, on the same clock."""

import numpy as np
import polars as pl

from wayworks.common.errors import InputError
from wayworks.terminal.calibration.curve import USUAL_CURVE
from wayworks.terminal.observations import Counts
from wayworks.terminal.observations.counts import HOUR_SLOTS, SLOT_MIN

MOST_PER_SEAT = 2.5  # real counts reach 1.4 where small carriers' flights are not listed

_LEAST_FLIGHTS = 30
_LEAST_HOURS = 14
_PLAUSIBLE_SHIFTS_H = range(-2, 2)  # these cannot be told from an early or a late crowd
_CLOSE, _CLOSER = (
    0.22,
    0.65,
)  # after a true shift, at most this share misfits, and this part of what did before
_LEAST_MISFIT = 0.12


def check_seats(counts: Counts, flights: pl.DataFrame) -> None:
    """Refuse counts of far more people than could fly, on a usual day."""
    people = counts.readings.group_by(date=pl.col("start").dt.date()).agg(pl.sum("value"))
    seats = flights.group_by(date=pl.col("departure").dt.date()).agg(
        pl.max_horizontal("seats", "passengers").sum()
    )
    both = people.filter(pl.col("value") > 0).join(seats, on="date")
    counted, offered = (
        np.median((both if both.height else own)[column].to_numpy())
        for own, column in ((people, "value"), (seats, "seats"))
    )
    if counted > MOST_PER_SEAT * offered:
        raise InputError(
            f"{counts.name} counts {counted:,.0f} passengers on a usual day, but the schedule has "
            f"{offered:,.0f} seats. Give all the flights that these checkpoints serve, "
            "and only the passengers screened in each interval."
        )


def check_clocks(counts: Counts, flights: pl.DataFrame) -> None:
    """Refuse counts whose day has the flights' shape, but some hours earlier or later."""
    if not (shift := hours_apart(counts, flights)):
        return
    raise InputError(
        f"{counts.name} and the schedule are about {abs(shift)} hours apart: people are counted "
        f"{'later' if shift > 0 else 'earlier'} than their flights allow. If the flights are in UTC, add "
        "--column departure_utc=HEADER and --timezone, like --timezone Europe/Oslo. "
        'If the counts are, add --timezone and put "UTC" in the header of their times.'
    )


def hours_apart(counts: Counts, flights: pl.DataFrame) -> int:
    """How much later the counts are than the flights say, or 0 unless that is beyond doubt."""
    hours = counts.readings["start"].dt.hour().to_numpy()
    counted = np.bincount(hours, counts.readings["value"].to_numpy(), 24)
    if flights.height < _LEAST_FLIGHTS or np.count_nonzero(counted) < _LEAST_HOURS:
        return 0
    counted, expected = counted / counted.sum(), _daily_shape(flights)
    shifts = np.arange(-11, 13)
    misfits = {shift: np.abs(np.roll(expected, shift) - counted).sum() / 2 for shift in shifts.tolist()}
    best = min(misfits, key=misfits.__getitem__)
    is_clear = misfits[best] < min(_CLOSE, _CLOSER * misfits[0]) and misfits[0] > _LEAST_MISFIT
    return best if is_clear and best not in _PLAUSIBLE_SHIFTS_H else 0


def _daily_shape(flights: pl.DataFrame) -> np.ndarray:
    """[hour]: the share of passengers at security, if they come as they usually do."""
    clock, kernel = flights["departure"].dt, USUAL_CURVE.kernel()
    slots = clock.hour().to_numpy().astype(int) * HOUR_SLOTS + clock.minute().to_numpy() // SLOT_MIN
    seats = np.bincount(slots, flights["seats"].to_numpy(), 24 * HOUR_SLOTS)
    flow = np.resize(seats, len(kernel)) @ kernel
    return flow / flow.sum()
