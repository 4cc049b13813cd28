"""Times of day, as they are typed and shown."""

import re


def typed_clock(text: str) -> str | None:
    """`06:30`, from that or from `6.30` or `0630`."""
    found = re.fullmatch(r"([01]?[0-9]|2[0-3])[:.]?([0-5][0-9])", text)
    return f"{int(found[1]):02}:{found[2]}" if found else None


def clock_of(minute: int) -> str:
    return "{:02}:{:02}".format(*divmod(minute, 60))
