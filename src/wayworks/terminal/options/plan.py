"""The options of `plan`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from wayworks.common.declared import Declared, InputFile, Option
from wayworks.common.errors import quoted
from wayworks.terminal.options.forecast import ForecastOptions
from wayworks.terminal.options.parsers import minutes_among

if TYPE_CHECKING:
    from wayworks.common.files import File
    from wayworks.common.tables import Source
    from wayworks.terminal.planning.staff import Staff

SHIFTS = "Shifts"
BLOCKS_MIN = (10, 15, 20, 30, 40, 45, 60, 90, 120, 180, 240, 360, 480)
_MOST_IN_QUEUE = 20_000


def _parse_queues(given: Any, _earlier: Mapping[str, Any]) -> dict[str, int]:
    """From a mapping, or from the command line's texts like `West=120`."""
    texts = given if isinstance(given, list | tuple) else [given]
    pairs = (
        given.items() if isinstance(given, Mapping) else [str(each).rpartition("=")[::2] for each in texts]
    )
    queues = {}
    for place, people in ((str(place).strip(), str(people).strip()) for place, people in pairs):
        if not (place and people.isdecimal() and int(people) <= _MOST_IN_QUEUE):
            raise ValueError(f"give a place and from 0 to {_MOST_IN_QUEUE:,} people, like --queue West=120.")
        if queues.setdefault(place, int(people)) != int(people):
            raise ValueError(f"{quoted(place)} is given twice. Keep one.")
    return queues


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanTarget(Declared):
    """The service that a plan must give, and the rules for its shifts."""

    wait: Annotated[
        float | None,
        Option(
            "The longest wait at security, in minutes.",
            "MIN",
            unless_given="the terminal's, or 10",
            ge=1,
            le=120,
        ),
    ] = None
    share: Annotated[float, Option("The share of passengers who must wait no longer.", ge=0.7, le=0.999)] = (
        0.95
    )
    per: Annotated[Literal["hour", "day"], Option("That share holds in each of these.")] = "hour"
    block: Annotated[
        int | None,
        Option(
            "Minutes between changes of lanes.",
            "MIN",
            unless_given="60, or the staff file's step",
            check=minutes_among(BLOCKS_MIN),
        ),
    ] = None
    min_open: Annotated[int, Option("Minutes that a lane stays open.", "MIN", ge=0, le=1440)] = 60
    opening_cost: Annotated[
        float, Option("Opening a lane costs this many minutes of running it.", "MIN", ge=0, le=600)
    ] = 5

    @property
    def block_min(self) -> int:
        return self.block or 60


@dataclass(frozen=True, kw_only=True, eq=False)
class ShiftOptions(Declared):
    """Who can work, and who already does."""

    staff: Annotated[
        "File | Staff | Mapping[str, Any] | None",
        InputFile("A staff file, to plan shifts too; init writes one.", panel=SHIFTS),
    ] = None
    shifts: Annotated[
        "Source | None", InputFile("Published shifts, to keep and amend from --as-of.", panel=SHIFTS)
    ] = None
    amend: Annotated[
        bool, Option("Without this, only show the waits that published shifts give.", panel=SHIFTS)
    ] = True
    gap: Annotated[
        float,
        Option(
            "Stop when the shifts' cost is proved within this share of the least.", ge=0, le=0.5, panel=SHIFTS
        ),
    ] = 0.02


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanOptions(PlanTarget, ShiftOptions, ForecastOptions):
    """Those of `plan`."""

    queues: Annotated[
        Mapping[str, int] | None,
        Option(
            "The people in a place's queue at --as-of. Repeatable.",
            "PLACE=N",
            flag="--queue",
            parse=_parse_queues,
        ),
    ] = None
