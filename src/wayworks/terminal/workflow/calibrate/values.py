"""The table of what was fitted, how surely, and what kept its prior."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.layout.fitted import by_class
from wayworks.terminal.queue_fit.fitting import SPREADS, Fit
from wayworks.terminal.queue_fit.periods import Queue
from wayworks.terminal.workflow.calibrate.places import Subject

_Z_90 = 1.2816
_SCHEMA = {
    **dict.fromkeys(("place", "key", "class"), pl.String),
    **dict.fromkeys(("prior", "value", "p10", "p90"), pl.Float64),
    "source": pl.String,
}
_GROUPS = {  # the group that fits each key, and its place there
    "delay_min": ("delay", 0),
    "server_power": ("load", 0),
    "speed_up": ("load", 1),
    "log_lag_min": ("lag", 0),
}


def values_table(subjects: list[Subject], fits: list[Fit]) -> pl.DataFrame:
    """`source` is `fitted`, `prior`, or `at most` where the log shows only that service takes no longer."""
    rows = [
        {"place": subject.name, **row}
        for subject, fit in zip(subjects, fits, strict=True)
        for row in (*_services(subject.prior, fit), *_others(subject.prior, fit))
    ]
    return pl.DataFrame(rows, schema=_SCHEMA).with_columns(pl.col("prior", "value", "p10", "p90").round(2))


def _services(prior: Queue, fit: Fit) -> Iterator[dict[str, Any]]:
    """That of all passengers, and then each class's."""
    classes = fit.periods.classes if fit.queue.fitted.service_by_class else ()
    for name in (None, *classes):
        before, value = (
            each.service_s * by_class(each.fitted.service_by_class, [name]).item()
            for each in (prior, fit.queue)
        )
        row = {"key": "service_s", "class": name, "prior": before, "value": value, "source": "prior"}
        if fit.service_is_bound:
            row["source"] = "at most"
        elif "service" in fit.told and (name is None or "service_by_class" in fit.told) and fit.posterior:
            parameters = fit.posterior.parameters
            slopes = np.zeros(len(parameters.means))
            slopes[parameters.places["service"]] = 1
            if name:
                shares = parameters.mix * by_class(fit.queue.fitted.service_by_class, classes)
                slopes[parameters.places["service_by_class"]] = (np.array(classes) == name) - shares
            low, high = value * np.exp(_margins(fit, slopes))
            row |= {"source": "fitted", "p10": low, "p90": high}
        yield row


def _others(prior: Queue, fit: Fit) -> Iterator[dict[str, Any]]:
    for key in (*_GROUPS, *SPREADS):
        group, position = _GROUPS.get(key, (key, 0))
        value = getattr(fit.queue.fitted, key)
        row = {"key": key, "prior": getattr(prior.fitted, key), "value": value}
        if fit.posterior and (place := fit.posterior.parameters.places.get(group)):
            parameters, number = fit.posterior.parameters, place.start + position
            band = value + _margins(fit, np.arange(len(parameters.means)) == number)
            row["p10"], row["p90"] = band.clip(parameters.lowest[number], parameters.highest[number])
        if key != "log_lag_min" or fit.periods.by_flight:
            yield row | {"source": "fitted" if group in fit.told else "prior"}


def _margins(fit: Fit, slopes: np.ndarray) -> np.ndarray:
    """Of an 80% range. Errors run on from hour to hour, so the log tells less than its length suggests."""
    assert fit.posterior
    periods, slopes = fit.periods, slopes.astype(float)
    errors = (fit.posterior.waits_min - periods.wait_min)[periods.measured]
    lag = max(round(60 / np.median(periods.length_min)), 1)
    persistence = np.clip(errors[lag:] @ errors[:-lag] / (errors @ errors + 1e-9), 0, 0.9)
    variance = (
        slopes @ np.linalg.solve(fit.posterior.precision, slopes) * (1 + persistence) / (1 - persistence)
    )
    return _Z_90 * np.sqrt(variance) * np.array([-1, 1])
