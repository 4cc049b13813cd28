"""The options of every command that reads a schedule."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal

from wayworks.common.declared import READING, Columns, DateOrder, Encoding, InputFile, Option, RunOptions
from wayworks.terminal.options.parsers import check_timezone

if TYPE_CHECKING:
    from wayworks.common.files import File
    from wayworks.common.tables import Source
    from wayworks.terminal.layout import Terminal

MOST_DAYS = 800
COUNTS = InputFile(
    "Past passengers at security or other processes, by hour or less, to which demand is fitted."
)

SpecialDays = Annotated["Source | None", InputFile("Dates, and perhaps names, of unusual days.")]


@dataclass(frozen=True, kw_only=True, eq=False)
class InputOptions(RunOptions):
    """What every command that reads a schedule takes."""

    schedule: Annotated[
        "Source | Sequence[Source]", InputFile("CSV, Excel or SSIM files of flights.", "SCHEDULE...")
    ] = field(kw_only=False)
    terminal: Annotated[
        "File | Terminal | None", InputFile("Your terminal file; init writes one.", unless_given="assumed")
    ] = None
    counts: Annotated["Source | None", COUNTS] = None
    counts_at: Annotated[
        str | None,
        Option("The process of the counts whose place does not tell it.", "PROCESS", unless_given="security"),
    ] = None
    airport: Annotated[str | None, Option("Yours, if the schedule has several origins.", "IATA")] = None
    terminal_code: Annotated[
        str | None, Option("Only the flights of this terminal in the schedule.", "CODE")
    ] = None
    timezone: Annotated[
        str | None, Option("Like Europe/Oslo, for UTC times and clock changes.", "ZONE", check=check_timezone)
    ] = None
    country: Annotated[
        str | None, Option("For holidays: US, DE-BY or none.", "CODE", unless_given="inferred")
    ] = None
    columns: Columns = None
    date_order: DateOrder = None
    encoding: Encoding = None
    sheet: Annotated[
        str | None, Option("The schedule's worksheet, if several hold a table.", panel=READING)
    ] = None
    counts_sheet: Annotated[str | None, Option("The counts' worksheet.", panel=READING)] = None
    time_labels: Annotated[
        Literal["start", "end"] | None,
        Option("Which edge of its interval a count's time is.", panel=READING),
    ] = None
