"""The waits that a queue gives on a log's passengers and servers, in several draws."""

import numpy as np
from scipy.special import ndtri

from wayworks.common.tables.moments import DAY_MIN
from wayworks.terminal.engine.conditions import hour_of_week
from wayworks.terminal.layout.fitted import Fitted, by_class
from wayworks.terminal.queue_fit.fluid import SPEED_STEP_MIN, Pace, serve
from wayworks.terminal.queue_fit.packets import draw_packets, spread_evenly
from wayworks.terminal.queue_fit.periods import Periods, Queue

_WAITS_MIN = SPEED_STEP_MIN * (np.arange(100) + 0.5)
_FEWEST_SERVERS = 0.5  # a log's passengers were all served, so someone did it


class Replay:
    """The draws are made once, so that two queues differ by their values and not by noise."""

    def __init__(self, periods: Periods, queue: Queue, *, draws: int, seed: int) -> None:
        random, first_hour = np.random.default_rng(seed), 24 * periods.days[0]
        self.periods, self.packets = periods, draw_packets(periods, queue, draws, random)
        days = periods.days[-1] - periods.days[0] + 2
        day, hour, delay = (
            ndtri(spread_evenly(draws, each, random)) for each in (days, 24 * days, 24 * days)
        )
        self._scores, self._hour_ends_min = (
            (day.repeat(24, axis=1), hour, delay),
            60.0 * (first_hour + np.arange(1, 24 * days)),
        )
        self._spreads, self._luck = None, (hour, delay)

        hours = periods.start_min // 60 + np.array([[0], [1]])
        self.hours_of_week, self._hours = hour_of_week(hours), hours - first_hour
        joins_min = self.packets["start_min"] + self.packets["length_min"] / 2
        is_later = joins_min >= 60 * hours[1][self.packets["period"]]
        later = np.bincount(self.packets["period"][is_later], self.packets["share"][is_later], len(periods))
        self._by_hour = np.array([1 - later / draws, later / draws])

    def queueing_min(self, queue: Queue, servers: float = 1, draws: int | None = None) -> np.ndarray:
        """[draw, period]: the mean wait in the queue in the first `draws`, with a share of the servers."""
        periods, fitted = self.periods, queue.fitted
        service_min = (
            queue.service_s / 60 * (periods.shares @ by_class(fitted.service_by_class, periods.classes))
        )
        # A flight finds idle servers, who all start at once. That saves it the mean residual service time.
        head_start_min = service_min * (queue.mean_party + queue.variation**2) / 2 * periods.by_flight
        waits_min = np.zeros((draws or len(self.packets), len(periods)))
        serve(
            self.packets[:draws],
            periods.passengers * service_min,
            head_start_min,
            self._pace(fitted, servers),
            waits_min,
        )
        return waits_min

    def delay_parts_min(self, fitted: Fitted) -> np.ndarray:
        """[2, period]: the mean fixed delay, from those who join in the period's hour, and in the next."""
        factors = self.periods.shares @ by_class(fitted.delay_by_class, self.periods.classes)
        return fitted.delays_min.ravel()[self.hours_of_week] * self._by_hour * factors

    def waits_min(self, queue: Queue, servers: float = 1) -> tuple[np.ndarray, np.ndarray]:
        """Each period's mean wait: [period] over all draws, and [draw, period]."""
        queueing_min, parts_min = self.queueing_min(queue, servers), self.delay_parts_min(queue.fitted)
        delays_min = (self._luck_of(queue.fitted)[1][:, self._hours] * parts_min).sum(axis=1)
        return queueing_min.mean(axis=0) + parts_min.sum(axis=0), queueing_min + delays_min

    def _luck_of(self, fitted: Fitted) -> tuple[np.ndarray, np.ndarray]:
        """[draw, hour]: factors on the pace, and on the delay."""
        if self._spreads != (spreads := (fitted.day_spread, fitted.hour_spread, fitted.delay_spread)):
            service, delay = fitted.luck(*self._scores)
            self._spreads, self._luck = spreads, (np.ascontiguousarray(1 / service), delay)
        return self._luck

    def _pace(self, fitted: Fitted, share: float) -> Pace:
        starts_min, servers = open_servers(self.periods, fitted.log_lag_min, share)
        ends_min = np.append(np.sort(np.append(starts_min[1:], self._hour_ends_min), kind="stable"), np.inf)
        return Pace(
            ends_min,
            (servers / fitted.slowing(servers))[np.searchsorted(starts_min[1:], ends_min)],
            np.searchsorted(self._hour_ends_min, ends_min),
            self._luck_of(fitted)[0],
            fitted.speed(_WAITS_MIN if fitted.speed_up else _WAITS_MIN[:1]),
        )


def open_servers(periods: Periods, lag_min: float, share: float = 1) -> tuple[np.ndarray, np.ndarray]:
    """When each number of servers starts. Those of the last period in which anyone came stay to clear up."""
    servers, comes = periods.servers * share, periods.passengers > 0
    latest = np.maximum.accumulate(np.where(comes, np.arange(len(periods)), 0))
    servers = np.where(comes, servers, np.maximum(servers, servers[latest]))
    ends_min = periods.start_min + periods.length_min
    before_gap = ends_min < np.append(periods.start_min[1:], ends_min[-1] + DAY_MIN)
    may_be_closed = comes & ~before_gap & (not periods.by_flight)
    servers = np.where(may_be_closed, servers, servers.clip(_FEWEST_SERVERS))
    return periods.start_min + lag_min * periods.by_flight, servers


def band_min(draws_min: np.ndarray) -> np.ndarray:
    """[2, ...]: the middle 80% of the draws, which lead the axes."""
    return np.quantile(draws_min, [0.1, 0.9], axis=0, method="hazen")
