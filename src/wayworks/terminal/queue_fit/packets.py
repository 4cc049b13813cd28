"""When a log's passengers reach the queue. The log gives only their period, so each draw guesses again."""

import numpy as np

from wayworks.terminal.queue_fit.periods import Periods, Queue

PACKET = np.dtype(
    [
        ("start_min", "f8"),
        ("length_min", "f4"),  # its people come evenly over this long
        ("period", "i4"),
        ("share", "f4"),  # of the period's passengers
        ("work", "f4"),  # the same, times their luck in service
    ]
)
_PER_FLIGHT = 3
_LONGEST_MIN = 3  # of a packet that is no flight's


def count_packets(periods: Periods) -> np.ndarray:
    """[period]."""
    each = _PER_FLIGHT * periods.flights if periods.by_flight else -(-periods.length_min // _LONGEST_MIN)
    return np.where(periods.passengers > 0, each, 0).astype(int)


def draw_packets(periods: Periods, queue: Queue, draws: int, random: np.random.Generator) -> np.ndarray:
    """[draw, packet], in order of time. Flights land at random in their period; others come at random."""
    counts = count_packets(periods)
    period = np.repeat(np.arange(len(periods)), counts)
    turn = np.arange(len(period)) - (counts.cumsum() - counts)[period]
    people, packets = (periods.passengers / counts.clip(1))[period], np.empty((draws, len(period)), PACKET)
    if periods.by_flight:
        length_min = people / queue.arrivals.off_per_min
        lands = spread_evenly(draws, len(period) // _PER_FLIGHT, random).repeat(_PER_FLIGHT, axis=1)
        after_min = lands * periods.length_min[period] + queue.arrivals.first_off_min
        after_min += turn % _PER_FLIGHT * length_min
        shares = 1 / counts[period]
    else:
        length_min = (periods.length_min / counts.clip(1))[period]
        after_min = turn * length_min
        shares = (
            random.gamma(people / (queue.fitted.log_bunch or queue.mean_party), size=packets.shape) + 1e-12
        )
        totals = np.add.reduceat(shares, np.flatnonzero(turn == 0), axis=1) if len(period) else shares
        shares /= totals.repeat(counts[counts > 0], axis=1)
    luck = 1 + queue.variation / np.sqrt(people.clip(1)) * random.standard_normal(packets.shape, np.float32)
    packets["start_min"], packets["length_min"] = periods.start_min[period] + after_min, length_min
    packets["period"], packets["share"], packets["work"] = period, shares, shares * luck.clip(0.05)
    return np.array([each.take(each["start_min"].argsort(kind="stable")) for each in packets])


def spread_evenly(draws: int, count: int, random: np.random.Generator) -> np.ndarray:
    """[draw, count]: evenly spaced shares, shuffled among the draws. This is a Latin hypercube."""
    return random.permuted(np.tile((np.arange(draws) + 0.5) / draws, (count, 1)), axis=1).T
