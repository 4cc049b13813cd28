"""Days of operation in their many spellings: `1.3.5.7`, `135`, `Daily`, `Mon-Fri`, `X67`, `YNYNYNN`."""

import re

from wayworks.common.tables.values import without_number_format

EVERY_DAY = 0b1111111  # Monday is the lowest bit

DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WORDS = {"daily": EVERY_DAY, "dly": EVERY_DAY, "d": EVERY_DAY, "weekdays": 0b0011111, "weekends": 0b1100000}
_UNREADABLE = "is not a list of weekdays. Write it like 1.3.5.7, with Monday as 1."


def parse_weekdays(text: str) -> int:
    """The days as bits, with Monday the lowest."""
    text = (without_number_format(text) if re.search(r"\d[eE]", text) else text).lower()
    if text.rstrip(".") in _WORDS:
        return _WORDS[text.rstrip(".")]
    if exception := re.fullmatch(r"(?:daily )?(?:x|ex\.?|except) ?(\d.*|[a-z]{2}.*)", text):
        return EVERY_DAY & ~_listed_days(exception[1])
    if re.fullmatch(r"[yn]{7}|[01]{7}|[x.\-_]{7}", text):
        return _bits([day for day, mark in enumerate(text) if mark in "y1x"])
    if len(text) == 7 and all(mark in f"{name[0]}.-_ " for mark, name in zip(text, DAY_NAMES, strict=True)):
        return _bits([day for day, mark in enumerate(text) if mark.isalpha()])
    return _listed_days(text)


def _listed_days(text: str) -> int:
    by_position = len(text) == 7 and all(mark in f"{day}.-_0 " for day, mark in enumerate(text, 1))
    days: list[int] = []
    in_range = False
    for word in re.findall(r"\d|[^\W\d_]+|(?<=\w) ?- ?(?=\w)", text):
        if word.strip() in ("-", "to"):
            in_range = not by_position
        elif word not in ("0", "and"):
            day = _day(word)
            days += (
                [(days[-1] + i) % 7 for i in range((day - days[-1]) % 7 + 1)] if in_range and days else [day]
            )
            in_range = False
    return _bits(days)


def _day(word: str) -> int:
    fitting = [day for day, name in enumerate(DAY_NAMES) if name.startswith(word) or word == str(day + 1)]
    if len(fitting) != 1:
        raise ValueError(_UNREADABLE)
    return fitting[0]


def _bits(days: list[int]) -> int:
    if not days:
        raise ValueError(_UNREADABLE)
    return sum(1 << day for day in set(days))
