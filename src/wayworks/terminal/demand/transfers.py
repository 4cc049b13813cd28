"""Which arriving flights the connecting passengers of each departure come by."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wayworks.terminal.demand.filters import matches
from wayworks.terminal.layout import Terminal, Transfers

_ROUNDS = 60
_MOST_SHARE = 0.95  # of a flight's passengers


class Connections(NamedTuple):
    """Each departure's inbound flights, one departure after another."""

    starts: np.ndarray = np.zeros(1, np.int64)  # [departure, and one more]: its first entry
    inbound: np.ndarray = np.zeros(0, np.int64)  # [entry]: an arrival
    journeys: np.ndarray = np.zeros(0, np.int64)
    cumulative: np.ndarray = np.zeros(0)  # shares of its connecting passengers. Any left start airside.


def with_connecting(flights: pl.DataFrame, arrivals: pl.DataFrame, transfers: Transfers) -> pl.DataFrame:
    """Where only the arrivals say how many connect, share those among the departures that they can catch."""
    aboard = (flights["originating"] + flights["connecting"]).to_numpy()
    connecting = np.where(flights["known"], transfers.share * aboard, flights["connecting"])
    if arrivals["connecting"].count():
        first, last = np.searchsorted(_minutes(flights["departure"]), _window(arrivals, transfers))
        totals = np.append(0, aboard.cumsum())
        per_head = arrivals["connecting"].fill_null(0).to_numpy() / np.maximum(
            totals[last] - totals[first], 1e-9
        )
        on, off = (np.bincount(at, per_head * (last > first), len(aboard) + 1) for at in (first, last))
        connecting = aboard * (on - off).cumsum()[:-1].clip(0, _MOST_SHARE)
    connecting = np.where(flights["connecting_known"], flights["connecting"], connecting)
    return flights.with_columns(originating=pl.Series(aboard - connecting), connecting=pl.Series(connecting))


def connect(
    terminal: Terminal, flights: pl.DataFrame, arrivals: pl.DataFrame, can_walk: list[np.ndarray]
) -> Connections:
    """Iterative proportional fitting, up to each flight's connecting passengers, or all if those are unknown.

    `can_walk` is, for each journey, [arrival, departure].
    """
    leaves_min, (soonest_min, latest_min) = (
        _minutes(flights["departure"]),
        _window(arrivals, terminal.transfers),
    )
    in_time = (soonest_min[:, None] <= leaves_min) & (leaves_min < latest_min[:, None])
    journeys = np.full(in_time.shape, -1)
    for number, journey in reversed(list(enumerate(terminal.all_journeys))):
        if journey.direction == "transfer":
            sides = (matches(journey.inbound, arrivals), matches(journey.flights, flights))
            fits = np.outer(*(side.fill_null(False).to_numpy() for side in sides))
            journeys[fits] = np.where(can_walk[number], number, -1)[fits]
    wanted = flights["connecting"].to_numpy()
    offered = arrivals.select(
        pl.col("connecting").fill_null(pl.col("aboard") * _MOST_SHARE) * (pl.col("growth") > 0)
    )
    offered = offered.to_series().to_numpy()
    outbound, inbound = np.nonzero((in_time & (journeys >= 0) & (offered[:, None] > 0) & (wanted > 0)).T)
    people = offered[inbound].astype(float)
    for _ in range(_ROUNDS):
        people *= (wanted / np.maximum(np.bincount(outbound, people, len(wanted)), 1e-12))[outbound]
        people *= np.minimum(offered / np.maximum(np.bincount(inbound, people, len(offered)), 1e-12), 1)[
            inbound
        ]
    starts, totals = np.searchsorted(outbound, np.arange(len(wanted) + 1)), np.append(0, people.cumsum())
    cumulative = (totals[1:] - totals[starts[outbound]]) / wanted[outbound]
    return Connections(starts, inbound.copy(), journeys[inbound, outbound], cumulative)


def _minutes(times: pl.Series) -> np.ndarray:
    return times.dt.epoch("s").to_numpy() // 60


def _window(arrivals: pl.DataFrame, transfers: Transfers) -> np.ndarray:
    """[2, arrival]: the first minute at which a connection may leave, and the one after the last."""
    return _minutes(arrivals["arrival"]) + np.array(
        [[transfers.min_connect_min], [transfers.max_connect_min + 1]]
    )
