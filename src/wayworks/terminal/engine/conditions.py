"""The pace and the fixed delay of each process's places, minute by minute."""

import numpy as np

from wayworks.terminal.engine.model import Model
from wayworks.terminal.engine.past import Past

_THURSDAY = 3  # the weekday of 1 January 1970


def hour_of_week(hours: np.ndarray) -> np.ndarray:
    """From hours since 1970 to hours since Monday began."""
    return (hours + 24 * _THURSDAY) % 168


def service_times_s(model: Model, clock: np.ndarray, opened: np.ndarray, past: Past | None) -> np.ndarray:
    """[minute, process]: the mean time for one passenger, with so many open."""
    places = model.places[: model.site.processes]
    service_s = np.tile([float(place.service_s) for place in places], (len(clock), 1))
    if past:
        service_s[clock < np.datetime64(past.end)] = past.service_s[: len(places)]
    for number, place in enumerate(places):
        if place.is_fitted:
            service_s[:, number] *= place.fitted.slowing(opened[:, number])
    return service_s


def fixed_delays_s(model: Model, hours: np.ndarray) -> np.ndarray:
    """[minute, process], for the hour since 1970 that each minute is in."""
    delays_s = np.zeros((len(hours), model.site.processes))
    for number, place in enumerate(model.places[: model.site.processes]):
        if place.is_fitted:
            delays_s[:, number] = 60 * place.fitted.delays_min.ravel()[hour_of_week(hours)]
    return delays_s


def with_luck(model: Model, conditions: np.ndarray, hours: np.ndarray, seed: int) -> np.ndarray:
    """One run's conditions. Its luck depends on the date, so that its days join up at midnight."""
    places = model.places[: model.site.processes]
    varying = [number for number, place in enumerate(places) if place.is_fitted and place.fitted.varies]
    if not varying:
        return conditions
    conditions, first_day = conditions.copy(), hours[0] // 24
    scores = np.concatenate(
        [
            np.random.default_rng([seed, day]).standard_normal((24, len(places), 3))
            for day in range(first_day, hours[-1] // 24 + 1)
        ]
    )
    for number in varying:
        day, hour, delay = scores[:, number].T
        service, delay = places[number].fitted.luck(day[::24].repeat(24), hour, delay)
        conditions["service_s"][:, number] *= service[hours - 24 * first_day]
        conditions["fixed_s"][:, number] *= delay[hours - 24 * first_day]
    return conditions
