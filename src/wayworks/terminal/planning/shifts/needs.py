"""What a queue needs of its servers, as sums over runs of periods. Work is in minutes of one server.

The work that is left at the end of period j is the most, over earlier periods i, of what arrived from i to j
less what was open from i to j. A limit on it for a busy day is therefore a set of linear constraints, with
consecutive ones and with right sides that can be rounded up to whole servers. Their relaxation is tight.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from wayworks.terminal.planning.problem import STEP_MIN, Problem

_LONGEST_RUN_MIN = 180  # beyond that, one busy day's own queue stands in for the draws
_ROUNDING = 1e-6
_LEAST_STEP = 0.02  # of a period's work, by which a limit is tightened
_BOLD_MIN = 10  # and the work by which it is for each step of boldness


@dataclass(frozen=True, kw_only=True)
class Needs:
    """One place on one day."""

    lengths_min: np.ndarray  # [period]
    most: np.ndarray  # servers
    required: np.ndarray  # by the staff file
    fewest: np.ndarray  # those, or as many as keep up
    work: np.ndarray  # [period, periods before it]: what arrives in that run on a busy day
    steady_work: np.ndarray  # [period]: the mean, scaled to a busy day's total
    people_per_min: np.ndarray  # whom one server passes
    limit: np.ndarray  # the work that may be left at its end. Below zero, it is a reserve.
    backlog_limit: np.ndarray  # the same for the queue of `steady_work`

    @cached_property
    def least(self) -> np.ndarray:
        """[period, periods before it]: the server-minutes that the run must have."""
        units = _runs(self.lengths_min, self.work.shape[1], np.gcd)
        wanted = np.maximum(self.work - np.maximum(self.limit, self.left(self.most))[:, None], 0)
        least = np.ceil(wanted / units - _ROUNDING) * units
        least[:, 0] = np.maximum(least[:, 0], self.fewest * self.lengths_min)
        return np.minimum(least, self.offered(self.most))

    def offered(self, servers: np.ndarray) -> np.ndarray:
        """[period, periods before it]: the server-minutes of a plan."""
        return _runs(servers * self.lengths_min, self.work.shape[1], np.add)

    def left(self, servers: np.ndarray) -> np.ndarray:
        """[period]: the work left at its end on a busy day, or below zero what more it could have done."""
        return (self.work - self.offered(servers)).max(axis=1)

    def backlog(self, servers: np.ndarray) -> np.ndarray:
        """[period]: the queue of `steady_work`."""
        return _queue(self.steady_work - servers * self.lengths_min)

    def is_short(self, servers: np.ndarray) -> np.ndarray:
        """[period]: whether a plan fails a run that ends there."""
        in_runs = (self.offered(servers) < self.least - _ROUNDING).any(axis=1)
        return in_runs | (self.backlog(servers) > self.backlog_limit + 1e-3)

    def lacking(self, servers: np.ndarray) -> np.ndarray:
        """[period]: servers that would make a plan enough, each added as late as it can be."""
        enough = servers.copy()
        while (short := np.flatnonzero(self.is_short(enough))).size:
            enough[np.flatnonzero((enough < self.most)[: short[0] + 1])[-1]] += 1
        return enough - servers

    def eased(self, servers: np.ndarray, hours: np.ndarray) -> Self:
        """With needs that this plan meets, in the periods that start in some hours."""
        periods = hours[(self.lengths_min.cumsum() - self.lengths_min) // 60]
        return replace(
            self,
            fewest=np.where(
                periods, np.minimum(self.fewest, np.maximum(servers, self.required)), self.fewest
            ),
            limit=np.where(periods, np.maximum(self.limit, self.left(servers)), self.limit),
            backlog_limit=np.maximum(self.backlog_limit, periods * self.backlog(servers)),
        )

    def tightened(self, servers: np.ndarray, hour: int, boldness: int) -> Self | None:
        """With a limit that this plan fails where it is weakest in an hour, or just after it if it is full.

        None if more servers could not help.
        """
        left, ends_min = self.left(servers), self.lengths_min.cumsum()
        may_gain = (left > self.left(self.most) + _ROUNDING) & (ends_min > 60 * hour)
        for until_min in (60 * hour + 60, 60 * hour + 90):
            if (periods := may_gain & (ends_min - self.lengths_min < until_min)).any():
                step = boldness * _LEAST_STEP * self.work[periods, 0].max() + _BOLD_MIN * (boldness - 1)
                stricter = np.minimum(self.limit, left[periods].max() - step - 0.01)
                return replace(self, limit=np.where(periods, stricter, self.limit))
        return None


def find_needs(problem: Problem, has_target: np.ndarray, quantile: float, required: np.ndarray) -> Needs:
    """A busy day is the `quantile` of the draws. `has_target` and `required` are by period."""
    lengths_min, most = problem.lengths_min, problem.most
    times_min = STEP_MIN * np.arange(problem.arrivals.shape[1] + 1)
    arrived = np.pad(problem.arrivals.cumsum(axis=1), ((0, 0), (1, 0)))
    people = np.diff([np.interp(problem.edges_min, times_min, each) for each in arrived], axis=1)
    rates = problem.people_per_min(np.quantile(people, quantile, axis=0))
    work = people / rates
    width = min(-(-_LONGEST_RUN_MIN // lengths_min.max()), len(lengths_min))
    busy = np.quantile(_runs(work, width, np.add), quantile, axis=0)
    totals = work @ has_target
    steady = has_target * work.mean(axis=0) * np.quantile(totals, quantile) / max(totals.mean(), _ROUNDING)
    waits_min = np.maximum(
        problem.waits_min[np.minimum(problem.edges_min[1:], times_min[-1]) // STEP_MIN - 1], 0
    )
    keeping_up = np.ceil(has_target * busy[:, 0] / (lengths_min + waits_min) - _ROUNDING)
    fewest = np.minimum(np.maximum(keeping_up, required), most).astype(int)
    in_time = _served_after(problem.edges_min, fewest, waits_min)
    return Needs(
        lengths_min=lengths_min,
        most=most,
        required=required,
        fewest=fewest,
        work=busy,
        steady_work=steady,
        people_per_min=rates,
        limit=np.where(has_target, in_time, np.inf),
        backlog_limit=np.maximum(in_time, _queue(steady - most * lengths_min)),
    )


def _served_after(edges_min: np.ndarray, servers: np.ndarray, waits_min: np.ndarray) -> np.ndarray:
    """[period]: the work that is done within so many minutes of its end. The last servers stay."""
    edges_min = np.append(edges_min, edges_min[-1] + waits_min.max() + 1)
    done = np.append(0, (np.append(servers, servers[-1]) * np.diff(edges_min)).cumsum())
    return np.interp(edges_min[1:-1] + waits_min, edges_min, done) - done[1:-1]


def _runs(values: np.ndarray, width: int, join: np.ufunc) -> np.ndarray:
    """[..., period, periods before it]: the values of each run, joined. Runs stop at the first period."""
    padded = np.pad(values, [*[(0, 0)] * (values.ndim - 1), (width - 1, 0)])
    runs = np.lib.stride_tricks.sliding_window_view(padded, width, axis=-1)[..., ::-1]
    return join.accumulate(runs, axis=-1)


def _queue(surplus: np.ndarray) -> np.ndarray:
    total = surplus.cumsum()
    return total - np.minimum.accumulate(np.minimum(total, 0))
