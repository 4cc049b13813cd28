"""The rules by which planners pick one day of many to build for."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wayworks.common.errors import counted

USUAL_RULE = "30th-hour"

_YEAR_DAYS = 365
_WEEK = np.timedelta64(7, "D")


@dataclass(frozen=True)
class Days:
    """Days that have passengers, in order."""

    dates: np.ndarray  # [day]
    hourly: np.ndarray  # [day, hour]: passengers

    @property
    def totals(self) -> np.ndarray:
        return self.hourly.sum(axis=1)

    @property
    def peaks(self) -> np.ndarray:
        return self.hourly.max(axis=1)


def choose_day(days: Days, rule: str) -> tuple[dt.date, str]:
    """The design day, and why it is, in words that follow "It is"."""
    if len(days.dates) == 1:
        return days.dates[0].item(), "the only day there is"
    number, reason = RULES[rule](days)
    return days.dates[number].item(), reason


def ordinal(number: int) -> str:
    """`busiest`, `2nd busiest`, `30th busiest`."""
    ending = "th" if number % 100 // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending} busiest" if number > 1 else "busiest"


def _standard_busy_rate(days: Days) -> tuple[int, str]:
    """The 30th busiest hour of a year, and in proportion for a longer or shorter time."""
    rank = max(round(30 * len(days.dates) / _YEAR_DAYS), 1)
    rate = float(np.sort(days.hourly, axis=None)[-rank])
    scaled = ", which stands for the 30th of a year" * (rank != 30)
    hour = f"the {ordinal(rank)} hour of {counted(len(days.dates), 'day')}{scaled}"
    return _peaking_at(days, rate), f"the day that peaks at {hour}"


def _busy_hour_rate(days: Days) -> tuple[int, str]:
    hours = np.sort(days.hourly, axis=None)[::-1]
    rate = float(hours[np.searchsorted(hours.cumsum(), 0.05 * hours.sum(), side="right")])
    return _peaking_at(
        days, rate
    ), "the day that peaks at the hourly rate above which 5% of passengers travel"


def _peaking_at(days: Days, rate: float) -> int:
    """The day with the lowest peak that reaches the rate, and among equals the busiest.

    The day that holds the hour itself may have a far busier one.
    """
    return int(np.lexsort((-days.totals, days.peaks, days.peaks < rate))[0])


def _average_day(days: Days) -> tuple[int, str]:
    month, name = _peak_month(days)
    return _most_typical(days, month), f"the day nearest the average of the peak month, {name}"


def _busy_day(days: Days) -> tuple[int, str]:
    month, name = _peak_month(days)
    weekdays = (days.dates[month] - days.dates[0]) % _WEEK
    alike = [month[weekdays == each] for each in np.unique(weekdays)]
    alike.sort(key=lambda weekday: days.totals[weekday].mean())
    reason = f"the second busiest day of an average week in the peak month, {name}"
    return _most_typical(days, alike[-2:][0]), reason


def _peak_day(days: Days) -> tuple[int, str]:
    return int(days.totals.argmax()), f"the busiest of {counted(len(days.dates), 'day')}"


def _peak_month(days: Days) -> tuple[np.ndarray, str]:
    """Its days and its name. It has the busiest average day, but a few days at an edge are no month."""
    names = days.dates.astype("datetime64[M]")
    months = [np.flatnonzero(names == each) for each in np.unique(names)]
    whole = [each for each in months if 2 * len(each) >= max(map(len, months))]
    peak = max(whole, key=lambda month: days.totals[month].mean())
    return peak, f"{days.dates[peak[0]].item():%B %Y}"


def _most_typical(days: Days, among: np.ndarray) -> int:
    totals = days.totals[among]
    return int(among[np.abs(totals - totals.mean()).argmin()])


RULES: dict[str, Callable[[Days], tuple[int, str]]] = {
    "30th-hour": _standard_busy_rate,
    "5-percent": _busy_hour_rate,
    "peak-month": _average_day,
    "busy-day": _busy_day,
    "peak-day": _peak_day,
}
