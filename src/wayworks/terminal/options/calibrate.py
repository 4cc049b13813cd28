"""The options of `calibrate`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal

from wayworks.common.declared import READING, DateOrder, InputFile, Option, ReadOptions, RunOptions
from wayworks.terminal.options.parsers import check_timezone

if TYPE_CHECKING:
    from wayworks.common.files import File
    from wayworks.common.tables import Source
    from wayworks.terminal.layout import Terminal


@dataclass(frozen=True, kw_only=True, eq=False)
class CalibrateOptions(ReadOptions, RunOptions):
    """Those of `calibrate`."""

    log: Annotated[
        "Source",
        InputFile("Passengers, open servers and the mean wait, by hour or less.", "LOG", position="one"),
    ] = field(kw_only=False)
    terminal: Annotated[
        "File | Terminal | None",
        InputFile("Your terminal file, of which a fitted copy is written.", unless_given="a plain one"),
    ] = None
    place: Annotated[str | None, Option("Only this place of the log.", "NAME", unless_given="all")] = None
    facility: Annotated[
        str | None,
        Option("The terminal file's facility that the log is about.", "NAME", unless_given="by its name"),
    ] = None
    timezone: Annotated[
        str | None, Option("Like Europe/Oslo, for UTC times.", "ZONE", check=check_timezone, panel=READING)
    ] = None
    date_order: DateOrder = None
    time_labels: Annotated[
        Literal["start", "end"] | None, Option("Which edge of its period a row's time is.", panel=READING)
    ] = None
