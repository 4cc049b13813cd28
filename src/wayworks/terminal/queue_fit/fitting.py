"""Fit one queue: first everything, then only what the log bears out."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from wayworks.terminal.layout import Fitted
from wayworks.terminal.queue_fit.packets import count_packets
from wayworks.terminal.queue_fit.parameters import Parameters, list_groups
from wayworks.terminal.queue_fit.periods import Periods, Queue
from wayworks.terminal.queue_fit.posterior import LEAST_HALVED, Objective, Posterior, usual_errors_min
from wayworks.terminal.queue_fit.replay import Replay
from wayworks.terminal.queue_fit.spreads import FEWEST_DAYS, FEWEST_HOURS, fit_day_spread, fit_hour_spreads

MOST_DAYS = 112
SPREADS = ("day_spread", "hour_spread", "delay_spread")

_PACKETS = 120_000  # in all the draws of one step of the fit
_BAND_DRAWS = 24
_LITTLE, _CLEAR_GAIN = 0.5, 2.0  # of evidence, in nats
_LEAST_DELAY_MIN, _FELT_MIN = 0.1, 0.5
_BUNCH, _PLAINLY = 16.0, 0.85  # the first is about what the engine gives, ten minutes at a time
_VAGUE_SERVICE = 0.25  # a standard deviation of its logarithm
_OPTIONAL = {  # the key that each sets, and the evidence that it needs
    "service_by_class": ("service_by_class", -1.5),
    "delay_by_class": ("delay_by_class", 1.0),  # it is easily mistaken for the other
    "hours": ("delay_by_hour", -1.5),
    "week": ("delay_by_hour", 0.0),
}


@dataclass(frozen=True)
class Fit:
    """A queue, the groups and spreads that the log told, and how well."""

    queue: Queue
    periods: Periods  # that it was fitted to
    posterior: Posterior | None = None
    told: frozenset[str] = field(default_factory=frozenset)
    service_is_bound: bool = False  # the log shows only that service takes no longer
    servers_propped: bool = False  # `LEAST_HALVED` overruled the log


def fit_queue(periods: Periods, prior: Queue, *, seed: int) -> Fit:
    """From the latest days that have measured waits. With none, the prior stands."""
    periods = _fitted_periods(periods)
    if not len(periods):
        return Fit(prior, periods)
    search = _first_fit(periods, prior, seed)
    search.fit_spreads()
    search.refit()
    search.try_without("load")
    search.drop_unsupported()
    search.refit()
    is_bound = is_propped = False
    if search.service_is_vague():
        is_bound = search.give_up_on_service()
    elif is_propped := search.halving() < LEAST_HALVED:
        search.prop_up_servers()
    search.settle_delay()
    search.fit_spreads()
    told = frozenset({*search.groups, *search.spreads, *["service"] * is_bound})
    return Fit(_rounded(search.queue), periods, search.posterior, told, is_bound, is_propped)


def _fitted_periods(periods: Periods) -> Periods:
    """Nothing on other days, or later, may touch the fit: it must be the same whatever is to be predicted."""
    measured = periods.measured
    if not measured.any():
        return periods.where(measured)
    days = np.unique(periods.days[measured])
    is_recent = np.isin(periods.days, days[-MOST_DAYS:])
    return periods.where(is_recent & (periods.start_min <= periods.start_min[measured][-1]))


class _Search:
    """The groups that are still in, and their best values."""

    posterior: Posterior

    def __init__(self, periods: Periods, prior: Queue, seed: int) -> None:
        self.periods, self.groups, self.seed, self.halves = periods, list_groups(periods, prior), seed, False
        self._start_from(prior)
        measured = periods.measured
        has_days = len(np.unique(periods.days[measured])) >= FEWEST_DAYS
        has_hours = periods.length_min @ measured >= 60 * FEWEST_HOURS
        self.spreads = SPREADS[:1] * has_days + SPREADS[1:] * bool(has_hours)

        # Only a queue has a slope to follow, so start where the servers can just keep up.
        mean_min, per_min = periods.mean(periods.wait_min), periods.passengers / periods.length_min
        full_s = 60 * periods.mean(periods.servers) / periods.mean(per_min)
        self.values = {
            "service": np.log([np.clip(full_s, 1, 3600)]),
            "delay": np.array([min(mean_min / 2, 240)]),
        }
        self.waits_min = np.full(len(periods), mean_min)
        self.refit()

    @property
    def error_min(self) -> float:
        return self.periods.mean(np.abs(self.waits_min - self.periods.wait_min))

    @property
    def queue(self) -> Queue:
        return Parameters(self.groups, self.base, self.periods).queue(self.posterior.best)

    def refit(self) -> None:
        self.errors_min = usual_errors_min(self.periods, self.waits_min)
        self._accept(self._without())

    def fit_spreads(self) -> None:
        queue = self.queue
        by_hour = partial(fit_hour_spreads, self.wide_replay, of_service="hour_spread" in self.spreads)
        if "delay_spread" in self.spreads and not queue.fitted.varies:
            queue = by_hour(queue)
        if "day_spread" in self.spreads:
            queue = fit_day_spread(self.wide_replay, queue)
        if "delay_spread" in self.spreads:
            queue = by_hour(queue)
        self.base = self.base.changed(**{key: getattr(queue.fitted, key) for key in SPREADS})

    def give_up_on_service(self) -> bool:
        """Keep its prior or, if that gives queues that the log lacks, the slowest that does not: a bound."""
        self._start_from(self.prior.changed(log_bunch=0.0))  # bunches are a guess, and can rule nothing out
        self._accept(self._without("service_by_class", "load", "lag"))
        most_min, prior_s = self.error_min + _FELT_MIN, self.prior.service_s
        for service_s in np.geomspace(prior_s, min(self.queue.service_s, prior_s), 12):
            self.base = self.prior.changed(service_s)
            self._accept(self._without("service"))
            if self.error_min <= most_min:
                break
        self.spreads = tuple(key for key in self.spreads if key != "hour_spread")
        return bool(self.base.service_s < 0.999 * prior_s)

    def settle_delay(self) -> None:
        """One of a few seconds is none, and has no pattern. With no service either, nothing has a spread."""
        if self.queue.fitted.delay_min < _LEAST_DELAY_MIN:
            self.groups["delay"] = replace(self.groups["delay"], highest=0)
            self.values["delay"] = np.zeros(1)
            self._accept(self._without("delay_by_class", "hours", "week"))
            self.spreads = self.spreads if "service" in self.groups else ()

    def try_without(self, name: str) -> None:
        """Leave a group as the prior has it, unless that fits clearly worse."""
        simpler = self._without(name)
        if simpler.misfit < self.posterior.misfit + _CLEAR_GAIN:
            self._accept(simpler)

    def drop_unsupported(self) -> None:
        """Factors of which the log tells next to nothing, or for which it has too little evidence.

        Those of an earlier fit would then stay in force, so they are fitted anew if the log tells anything.
        """
        for name in _OPTIONAL.keys() & self.groups.keys():
            key, least = _OPTIONAL[name]
            is_unlikely = self.posterior.evidence(name) < least and not getattr(self.base.fitted, key)
            if is_unlikely or self.posterior.information(name) < _LITTLE:
                del self.groups[name]

    def prop_up_servers(self) -> None:
        self.groups["load"], self.halves = list_groups(self.periods, self.base)["load"], True
        self.refit()

    def halving(self) -> float:
        """The mean wait with half the servers, over that with all."""
        halved_min = self.periods.mean(self.replay.waits_min(self.posterior.queue, 0.5)[0])
        return halved_min / max(self.periods.mean(self.waits_min), 1e-9)

    def service_is_vague(self) -> bool:
        """Where no queue ever stands out from the errors, any quicker service would fit as well."""
        queueing_min = self.replay.queueing_min(self.posterior.queue).mean(axis=0)[self.periods.measured]
        rises_min = queueing_min - queueing_min.min()  # a queue that never changes is as good as a delay
        least_min = _FELT_MIN * (4 if self.prior.fitted.log_bunch else 1)  # guessed bunches make small ones
        stands_out = (rises_min > np.maximum(self.errors_min[self.periods.measured], least_min)).any()
        return not stands_out or self.posterior.covariance("service").item() > _VAGUE_SERVICE**2

    def _start_from(self, prior: Queue) -> None:
        """`base` is the prior with the spreads so far."""
        draws = int(np.clip(_PACKETS // count_packets(self.periods).sum(), 4, 16))
        self.prior = self.base = prior
        self.replay = Replay(self.periods, prior, draws=draws, seed=self.seed)
        self.wide_replay = Replay(self.periods, prior, draws=_BAND_DRAWS, seed=self.seed)

    def _without(self, *names: str) -> Posterior:
        groups = {name: group for name, group in self.groups.items() if name not in names}
        # A robust loss follows the usual day. Slow days raise the mean, and would make service seem quick.
        parameters = Parameters(groups, self.base.changed(day_spread=0.0), self.periods)
        return Objective(self.replay, parameters, self.errors_min, halves=self.halves).minimise(self.values)

    def _accept(self, posterior: Posterior) -> None:
        self.posterior, self.groups = posterior, dict(posterior.parameters.groups)
        self.values, self.waits_min = posterior.values, posterior.waits_min


def _first_fit(periods: Periods, prior: Queue, seed: int) -> _Search:
    """Bunches pass for slow service. So those off aircraft are taken to bunch, unless they plainly do not."""
    if periods.by_flight or not periods.off_aircraft:
        return _Search(periods, prior, seed)
    even, bunched = (_Search(periods, prior.changed(log_bunch=each), seed) for each in (0.0, _BUNCH))
    return even if even.error_min < _PLAINLY * bunched.error_min else bunched


def _rounded(queue: Queue) -> Queue:
    """As the terminal file will have it, so that what is scored is what is written."""

    def short(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: max(round(float(each), 3), 0.01) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return np.clip(value, 0.01, 100).round(2).tolist()
        return round(float(value), 2) if isinstance(value, float) else value

    fitted = Fitted(**{key: short(getattr(queue.fitted, key)) for key in queue.fitted.model_fields_set})
    return replace(queue, service_s=short(queue.service_s), fitted=fitted)
