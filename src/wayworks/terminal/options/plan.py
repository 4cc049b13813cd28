"""The options of `plan`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from wayworks.common.declared import Declared, Option
from wayworks.terminal.options.forecast import ForecastOptions
from wayworks.terminal.options.parsers import minutes_among

BLOCKS_MIN = (10, 15, 20, 30, 40, 45, 60, 90, 120, 180, 240, 360, 480)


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
        int, Option("Minutes between changes of lanes.", "MIN", check=minutes_among(BLOCKS_MIN))
    ] = 60
    min_open: Annotated[int, Option("Minutes that a lane stays open.", "MIN", ge=0, le=1440)] = 60
    opening_cost: Annotated[
        float, Option("Opening a lane costs this many minutes of running it.", "MIN", ge=0, le=600)
    ] = 5


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanOptions(PlanTarget, ForecastOptions):
    """Those of `plan`."""
