"""Sharing a fitted flow through security among the flights."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.terminal.calibration import Curve
from wayworks.terminal.demand.expected import expect_passengers
from wayworks.terminal.layout import Passengers
from wayworks.terminal.observations.counts import DAY_SLOTS, SLOT_MIN

_LANDSIDE_MIN = 10  # taken from the limits on entering, to give those on passing security
_STAND_IN_LOAD = 0.01


@dataclass(frozen=True)
class Allocation:
    """Flights, with stand-ins for those that the schedule lacks, and when their passengers pass security."""

    flights: pl.DataFrame  # `row` is a flight's row of the arrays, and `listed` is false for a stand-in
    expected: np.ndarray  # [row, step back from the last slot]: passengers
    last_slots: np.ndarray  # [row]: from the first midnight of the flow
    last_early_s: np.ndarray  # [row]: how long before departure that slot ends


def allocate(
    flights: pl.DataFrame, flow: np.ndarray, first: dt.date, curve: Curve, habits: Passengers
) -> Allocation:
    """Share each slot of `flow`, [day, slot], by the show-up curve, without overfilling a flight."""
    flights = _with_stand_ins(flights, first, len(flow), habits)
    leaves_min = (flights["departure"] - midnight(first)).dt.total_minutes().to_numpy()
    latest_min = max(habits.latest_show_up_min - _LANDSIDE_MIN, habits.gate_closes_min + SLOT_MIN)
    steps = np.arange(max((habits.earliest_show_up_min - _LANDSIDE_MIN - latest_min) // SLOT_MIN, 7) + 1)
    last_slots = (leaves_min - latest_min) // SLOT_MIN - 1
    last_early_min = leaves_min - SLOT_MIN * (last_slots + 1)
    earlier = curve.share_earlier(leaves_min[:, None], last_early_min[:, None] + SLOT_MIN * steps)
    slots = last_slots[:, None] - steps[:-1]
    claims = (1e-9 - np.diff(earlier)) * ((slots >= 0) & (slots < flow.size))
    claims *= (flights["originating"].to_numpy() * curve.load(leaves_min))[:, None]
    seats = np.where(flights["listed"], np.maximum(flights["seats"], flights["originating"]), np.inf)
    expected = _within_seats(claims, slots.clip(0, flow.size - 1), flow.ravel(), seats)

    originating = pl.Series(expected.sum(axis=1))
    flights = flights.with_row_index("row").with_columns(
        originating=originating,
        connecting=pl.col("connecting").clip(0, (pl.col("seats") - originating).clip(0)),
        known=True,
    )
    needed = flights.filter(pl.col("listed") | (pl.col("originating") > 0.02))
    return Allocation(needed, expected.astype(np.float32), last_slots, 60 * last_early_min)


def _with_stand_ins(flights: pl.DataFrame, first: dt.date, days: int, habits: Passengers) -> pl.DataFrame:
    """One leaves every half hour, with so small a claim that it takes only those whom no flight can."""
    departures = pl.Series(
        "departure",
        [
            midnight(first) + dt.timedelta(minutes=SLOT_MIN * slot)
            for slot in range(0, (days + 1) * DAY_SLOTS, 6)
        ],
    )
    blank = flights.clear(len(departures)).with_columns(
        departures, seats=0, passengers=_STAND_IN_LOAD, delay_min=0, flight=pl.lit("unlisted")
    )
    stand_ins = expect_passengers(blank, habits).with_columns(listed=False)
    return pl.concat([flights, stand_ins], how="vertical_relaxed").sort("departure", maintain_order=True)


def _within_seats(claims: np.ndarray, slots: np.ndarray, flow: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """Weaken the claims of overfull flights until their excess has gone to others."""
    expected = claims
    for _ in range(100):
        claimed = np.bincount(slots.ravel(), claims.ravel(), len(flow))
        expected = claims * (flow / np.maximum(claimed, 1e-300))[slots]
        fullness = np.maximum(expected.sum(axis=1) / seats, 1)
        if fullness.max() < 1.005:
            break
        claims = claims / fullness[:, None] ** 1.5
    return expected
