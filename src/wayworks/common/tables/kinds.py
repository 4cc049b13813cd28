"""What a sample of a column's cells looks like. Most must fit, so that one slip does not hide a column."""

import re
from collections.abc import Callable, Sequence

from wayworks.common.tables.dates import ORDERS, attempt_date, holds_date
from wayworks.common.tables.headers import Kind
from wayworks.common.tables.values import NOTHING, without_number_format
from wayworks.common.tables.weekdays import parse_weekdays

_CLOCK = re.compile(
    r"(?i)(?:\b|t)\d{1,2}(?:[:h]\d\d| ?[ap]m\b)|^\d{1,2}\.[0-5]\d$|^(?:\d{5}|0)[.,]\d+$|[a-z\d][ t]\d{4}z?$"
    r"|^1\d{9}(?:\d{3})?$|^20\d{10}(?:\d\d)?$"
)
_HHMM = re.compile(r"(?i)(?:[012]?\d)?[0-5]?\d ?(?:h|hrs|lt?|z)? ?(?:\(?\+[12]\)?)?")
_MIDNIGHT = re.compile(r"(?i).{6,}[ t](?:0?0:00(?::00(?:\.0+)?)?z?|12:00(?::00)? am)$")


def mostly(fits: Callable[[str], object] | str) -> Kind:
    """The kind whose cells pass a test, or match a pattern in any letter case."""
    test = re.compile(fits, re.IGNORECASE).fullmatch if isinstance(fits, str) else fits

    def kind(cells: Sequence[str]) -> bool:
        telling = [cell for cell in cells if not NOTHING.fullmatch(cell)]
        return 2 * sum(bool(test(cell)) for cell in telling) > len(telling)

    return kind


def are_times(cells: Sequence[str]) -> bool:
    """Times of day, alone or after a date. A column of ones is none, and nor are dates at midnight."""
    if all(_MIDNIGHT.match(cell) for cell in cells):
        return False
    digits = [without_number_format(cell) for cell in cells]
    if mostly(_HHMM.fullmatch)(digits):
        numbers = [int(found[0]) for cell in digits if (found := re.match(r"\d{3,4}\b|\d{4}", cell))]
        return bool(numbers) and all(number % 100 < 60 for number in numbers)
    return mostly(lambda cell: _CLOCK.search(cell) and not _is_bare_date(cell))(cells)


def _is_bare_date(cell: str) -> bool:
    return ":" not in cell and not re.search(r"(?i)[ap]m\b", cell) and _is_whole_date(cell)


def _is_whole_date(cell: str) -> bool:
    return any(attempt_date(cell, order) for order in ORDERS)


def _is_weekdays(cell: str) -> bool:
    try:
        return bool(parse_weekdays(cell))
    except ValueError:
        return False


are_dates = mostly(lambda cell: _is_whole_date(cell) or holds_date(cell))
are_numbers = mostly(r"[-+]?[\d.,' ]*\d(?:e[-+]?\d+)?(?: ?[a-z]{3,10})?")
are_weekdays = mostly(_is_weekdays)
