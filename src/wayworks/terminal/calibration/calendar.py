"""What kind of day each one is: its weekday, its place around a holiday, and any name that recurs."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from wayworks.common.days import DAY
from wayworks.common.errors import InputError, quoted
from wayworks.terminal.calibration.regions import infer_region

if TYPE_CHECKING:
    from holidays import HolidayBase

BEFORE, DURING, AFTER = range(3)

_MONDAY, _FRIDAY = 0, 4
_NEAR_DAYS = 3


@dataclass(frozen=True)
class DayKind:
    """Around a long weekend, days play other weekdays' parts: the last at work acts as a Friday."""

    weekday: int
    plays: int
    phase: int | None = None
    holiday: str | None = None  # the nearest one and the days from it, so that next year's can learn from it
    special: str | None = None


@dataclass(frozen=True)
class Calendar:
    """A country's holidays, and the user's special days."""

    country: str | None
    holidays: "HolidayBase"
    special_days: Mapping[dt.date, str]

    def kind(self, date: dt.date) -> DayKind:
        offsets = sorted(range(-_NEAR_DAYS, _NEAR_DAYS + 1), key=abs)
        nearby = (
            f"{self.holidays[date - offset * DAY]} {offset:+}"
            for offset in offsets
            if date - offset * DAY in self.holidays
        )
        plays, phase = self._part_in_break(date)
        return DayKind(date.weekday(), plays, phase, next(nearby, None), self.special_days.get(date))

    def _part_in_break(self, date: dt.date) -> tuple[int, int | None]:
        """The weekday that a date plays, and its phase."""
        if not (off := self._break_near(date)):
            return self._ordinary_part(date), None
        from_first, from_last = (date - off[0]).days, (date - off[-1]).days
        if len(off) < 3:
            return self._ordinary_part(date), {-2: None, -1: BEFORE, len(off): AFTER}.get(from_first, DURING)
        weekend = self.holidays.weekend
        sunday = max(weekend, key=lambda day: (day + 1) % 7 not in weekend)  # or whichever day ends it here
        if from_first < 0:
            return (sunday + 1 - len(weekend) + from_first) % 7, BEFORE
        if from_last < 0:
            return (sunday - 1) % 7, DURING
        return (sunday + from_last) % 7, AFTER

    def _ordinary_part(self, date: dt.date) -> int:
        """A weekend day that is worked, to make up for a holiday, ends the working week or starts it."""
        if date not in self.holidays.weekend_workdays:
            return date.weekday()
        return _FRIDAY if self._is_off(date + DAY) else _MONDAY

    def _break_near(self, date: dt.date) -> list[dt.date]:
        """Days off in a row, with a holiday among them, that start within two days or ended yesterday."""
        for is_off, days in groupby((date + offset * DAY for offset in range(-8, 9)), self._is_off):
            off = list(days)
            is_near = off[0] - 2 * DAY <= date <= off[-1] + DAY
            if is_off and is_near and any(day in self.holidays for day in off):
                return off
        return []

    def _is_off(self, date: dt.date) -> bool:
        """Many take a lone working day between two days off, unless it makes up for a holiday."""
        before, on, after = (not self.holidays.is_working_day(day) for day in (date - DAY, date, date + DAY))
        return on or (before and after and date not in self.holidays.weekend_workdays)


def make_calendar(
    country: str | None,
    special_days: Mapping[dt.date, str],
    *,
    years: range,
    airport: str | None,
    timezone: str | None,
    destinations: Iterable[str],
) -> Calendar:
    """`country` is a code such as `US` or `DE-BY`, or `none`. Without one, the other facts may tell it."""
    import holidays

    code = country.upper() if country else infer_region(airport, timezone, destinations, years)
    if code in (None, "NONE"):
        return Calendar(None, holidays.HolidayBase(expand=False), special_days)
    nation, _, region = code.partition("-")
    try:
        # Filled now, since filling a year on first use is not safe across threads.
        known = holidays.country_holidays(nation, region or None, years, expand=False, language="en_US")
        return Calendar(code, known, special_days)
    except NotImplementedError:
        if country is None:
            return Calendar(None, holidays.HolidayBase(expand=False), special_days)
        raise InputError(
            f"--country: no holidays are known for {quoted(country)}. Write a code like US, "
            "GB-SCT or DE-BY, or none."
        ) from None
