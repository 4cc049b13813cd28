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
    """Flights, with stand-ins for those that the schedule lacks, and when their passengers pass security.

    An area is the gates that the same checkpoints lead to.
    """

    flights: pl.DataFrame  # `row` is a flight's row of the arrays, and `listed` is false for a stand-in
    expected: np.ndarray  # [row, step back from the last slot]: passengers
    last_slots: np.ndarray  # [row]: from the first midnight of the flow
    last_early_s: np.ndarray  # [row]: how long before departure that slot ends
    areas: np.ndarray  # [row]
    shares: np.ndarray  # [area, slot, checkpoint]: how an area's passengers divide among the checkpoints


def allocate(
    flights: pl.DataFrame,
    flow: np.ndarray,
    *,
    first: dt.date,
    curve: Curve,
    habits: Passengers,
    gates: list[int],
    reach: np.ndarray,
) -> Allocation:
    """Share each checkpoint's flow among the flights that it leads to, without overfilling any.

    `flow` is [slot, checkpoint], and `reach` is [gate, checkpoint] for the places `gates`.
    """
    reach, gate_areas = np.unique(reach, axis=0, return_inverse=True)
    stand_ins = (
        _stand_ins(flights, first, len(flow), np.array(gates)[gate_areas == area])
        for area in range(len(reach))
    )
    unlisted = expect_passengers(pl.concat(stand_ins), habits).with_columns(listed=False)
    flights = pl.concat([flights, unlisted], how="vertical_relaxed").sort("departure", maintain_order=True)
    areas = gate_areas[np.searchsorted(gates, flights["gate_place"].to_numpy())]

    leaves_min = (flights["departure"] - midnight(first)).dt.total_minutes().to_numpy()
    latest_min = max(habits.latest_show_up_min - _LANDSIDE_MIN, habits.gate_closes_min + SLOT_MIN)
    steps = np.arange(max((habits.earliest_show_up_min - _LANDSIDE_MIN - latest_min) // SLOT_MIN, 7) + 1)
    last_slots = (leaves_min - latest_min) // SLOT_MIN - 1
    last_early_min = leaves_min - SLOT_MIN * (last_slots + 1)
    earlier = curve.share_earlier(leaves_min[:, None], last_early_min[:, None] + SLOT_MIN * steps)
    slots = last_slots[:, None] - steps[:-1]
    claims = (1e-9 - np.diff(earlier)) * ((slots >= 0) & (slots < len(flow)))
    claims *= (flights["originating"].to_numpy() * curve.load(leaves_min))[:, None]
    seats = np.where(flights["listed"], np.maximum(flights["seats"], flights["originating"]), np.inf)
    cells = areas[:, None] * len(flow) + slots.clip(0, len(flow) - 1)
    expected, per_claim = _within_seats(claims, cells, flow, reach, seats)

    originating = pl.Series(expected.sum(axis=1))
    flights = flights.with_row_index("row").with_columns(
        originating=originating,
        connecting=pl.col("connecting").clip(0, (pl.col("seats") - originating).clip(0)),
        known=True,
        counted=0,  # security's counts have the last word
    )
    needed = flights.filter(pl.col("listed") | (pl.col("originating") > 0.02))
    shares = per_claim * reach[:, None]
    shares /= np.maximum(shares.sum(axis=2, keepdims=True), 1e-300)
    return Allocation(needed, expected.astype(np.float32), last_slots, 60 * last_early_min, areas, shares)


def _stand_ins(flights: pl.DataFrame, first: dt.date, slots: int, gates: np.ndarray) -> pl.DataFrame:
    """One leaves every half hour, with so small a claim that it takes only those whom no flight can.

    Its journey is the commonest at its gates.
    """
    departures = [
        midnight(first) + dt.timedelta(minutes=SLOT_MIN * slot) for slot in range(0, slots + DAY_SLOTS, 6)
    ]
    own = flights.filter(pl.col("gate_place").is_in(gates.tolist()))
    own = own if own.height else flights
    return flights.clear(len(departures)).with_columns(
        departure=pl.Series(departures),
        gate_place=pl.Series(np.resize(gates, len(departures))),
        journey=pl.lit(own["journey"].mode().min()),
        seats=0,
        passengers=_STAND_IN_LOAD,
        delay_min=0,
        flight=pl.lit("unlisted"),
    )


def _within_seats(
    claims: np.ndarray, cells: np.ndarray, flow: np.ndarray, reach: np.ndarray, seats: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weaken the claims of overfull flights until their excess has gone to others.

    `cells` places each claim in a flat [area, slot]. Returns the passengers of each claim, and those that a
    unit of claim wins at each [slot, checkpoint].
    """
    expected, per_claim = claims, flow
    for _ in range(100):
        claimed = np.bincount(cells.ravel(), claims.ravel(), len(reach) * len(flow)).reshape(len(reach), -1)
        per_claim = flow / np.maximum(claimed.T @ reach, 1e-200)
        expected = claims * (reach @ per_claim.T).ravel()[cells]
        fullness = np.maximum(expected.sum(axis=1) / seats, 1)
        if fullness.max() < 1.005:
            break
        claims = claims / fullness[:, None] ** 1.5
    return expected, per_claim
