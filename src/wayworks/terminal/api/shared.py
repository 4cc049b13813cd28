"""What the verbs have in common."""

from collections.abc import Mapping
from typing import Literal, TypedDict


class InputKeywords(TypedDict, total=False):
    """Keywords that every verb with inputs takes.

    Attributes:
        airport: Whose departures to take, where the schedule has several origins.
        timezone: Such as "Europe/Oslo", for times in UTC and for days when the clocks change.
        country: Whose holidays matter, such as "US", "DE-BY" or "none". It is inferred where it can be.
        columns: Headers that are not recognised, as in `{"departure": "Off blocks"}`.
        date_order: "dmy", "mdy" or "ymd", where the dates leave it open.
        encoding: The tables' text encoding, where the detected one is wrong.
        sheet: The schedule's worksheet, where several hold a table.
        counts_sheet: The same for the counts.
        time_labels: Whether a count's time is the "start" of its interval, as is assumed, or the "end".
        seed: The same seed gives the same result, on any number of threads.
        threads: Cores to use. All, unless given.
    """

    airport: str | None
    timezone: str | None
    country: str | None
    columns: Mapping[str, str] | None
    date_order: str | None
    encoding: str | None
    sheet: str | None
    counts_sheet: str | None
    time_labels: Literal["start", "end"] | None
    seed: int
    threads: int | None
